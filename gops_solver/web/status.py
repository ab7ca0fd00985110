"""The routes that say what the server has and is doing, and that start and stop a solve."""

import secrets
from dataclasses import replace
from itertools import product
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from fastapi import FastAPI, Query, Request
from starlette.concurrency import run_in_threadpool

import gops_solver as gops
from gops_solver.frontend import BUILT_INS, PRIZE_FORMATS, GameName, has_model
from gops_solver.web import limits
from gops_solver.web.engine import Engine
from gops_solver.web.limits import Refusal
from gops_solver.web.queries import RulesQuery
from gops_solver.web.solving import Solve, written_prospect
from gops_solver.web.study import OPENING_FORMATS


def _choices() -> dict[str, Any]:
    """What the page's forms offer, so that a new player, format or rule shows there by itself."""
    options = {rule: get_args(kind) for rule, kind in get_type_hints(gops.Rules).items() if get_origin(kind) is Literal}
    games = {name: gops.Rules.named(name) for name in get_args(GameName)}
    decks = [*map(gops.Rules, range(1, limits.MAX_CARDS + 1)), *(rules for rules in games.values() if rules.prize_deck)]
    variants = [
        replace(rules, objective=aim, ties=ties)
        for rules, aim, ties in product(decks, options["objective"], options["ties"])
    ]
    return {
        "rules": options,
        "games": {name: gops.written_rules(rules) for name, rules in games.items()},
        "max_cards": limits.MAX_CARDS,
        "max_upload_bytes": limits.MAX_UPLOAD_BYTES,
        "players": [
            {"name": name, "summary": entry.summary, "needs_table": entry.needs_table, "only_cards": entry.only_cards}
            for name, entry in BUILT_INS.items()
        ],
        "approximated": [
            {"rules": gops.written_rules(rules), "table": gops.table_name(rules)}
            for rules in filter(has_model, variants)
        ],
        "table_uploads": list(PRIZE_FORMATS),
        "opening_formats": OPENING_FORMATS,
    }


def add_routes(app: FastAPI, engine: Engine) -> None:
    latest: Solve | None = None
    choices = _choices()
    instance = secrets.token_hex(8)  # by which a page sees that the server was started again

    async def foresee(request: Request, rules: gops.Rules) -> dict[str, Any]:
        return await engine.work(request, rules, lambda tablebase, seconds: written_prospect(tablebase, engine.cache))

    @app.get("/api/status")
    async def status() -> dict[str, Any]:
        if latest:
            await run_in_threadpool(latest.notice_table)
        solve = latest and latest.document()  # first, so that a solve that is done is among the tables
        tables = await run_in_threadpool(gops.list_tables, engine.cache)
        return {
            "version": gops.__version__,
            "instance": instance,
            "ready": engine.ready,
            "tables": [table.name for table in tables if table.rules and table.state == "finished"],
            "solve": solve,
            "choices": choices,
        }

    @app.get("/api/solve")
    async def estimate(request: Request, query: Annotated[RulesQuery, Query()]) -> dict[str, Any]:
        return await foresee(request, query.rules())

    @app.post("/api/solve", status_code=202)
    async def start(request: Request, query: Annotated[RulesQuery, Query()]) -> dict[str, Any]:
        nonlocal latest
        foreseen = await foresee(request, query.rules())
        if foreseen["obstacle"]:
            raise gops.InputError(foreseen["obstacle"])
        if latest and latest.state == "running":
            raise Refusal(409, "busy", f"The game of {latest.rules} is being solved. Wait for it, or cancel it.")
        latest = Solve(query.rules(), engine.cache, foreseen["progress"])
        return latest.document()

    @app.delete("/api/solve", status_code=202)
    async def cancel() -> dict[str, Any]:
        if not latest or latest.state != "running":
            raise Refusal(409, "stale", "No solve is running, so there is none to cancel.")
        latest.cancel()
        return latest.document()

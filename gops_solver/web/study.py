"""The routes for studying the game: positions and the opening table."""

import math
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from pydantic_core import to_json

import gops_solver as gops
from gops_solver.formats.table_formats import PRIZE_SUFFIXES
from gops_solver.game.cards import parse_card
from gops_solver.game.position import Position, cards_tell_the_score, with_sure_prize
from gops_solver.game.rules import Rules, can_show, written_rules
from gops_solver.game.scoring import banked
from gops_solver.support.errors import InputError
from gops_solver.tablebase.approximated import is_modelled, why_unreal
from gops_solver.tablebase.manifest import table_name
from gops_solver.web.engine import Engine
from gops_solver.web.limits import Refusal
from gops_solver.web.queries import AdviceQuery, OpeningQuery, StepQuery

OPENING_FORMATS = tuple(suffix[1:] for suffix in PRIZE_SUFFIXES)

_ACCURACY_FIELDS = "error_bound", "source", "typical_error"
_MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "png": "image/png",
    "svg": "image/svg+xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _position_json(
    engine: Engine, position: Position, query: AdviceQuery, tablebase: "gops.Tablebase", seconds: float
) -> bytes:
    rules = tablebase.rules
    if query.approximate and is_modelled(position, rules) and not tablebase.stored:
        ask = partial(gops.approximate_strategy, rules=rules, cache=engine.cache)
        answer = ask(position).as_dict() if position.showing else _between_rounds(position, rules, ask)
    elif position.showing:
        answer = tablebase.strategy(position, max_seconds=seconds).as_dict()
    else:
        value = tablebase.value(position, max_seconds=seconds)  # one solve for all the prizes that can show
        answer = _between_rounds(position, rules, partial(tablebase.strategy, max_seconds=seconds)) | {"value": value}
    context = {
        "value_with_lead": banked(rules, position.lead) + answer["value"],
        "rules": written_rules(rules),
        "position": vars(position),
        "lead_known": query.lead is not None or cards_tell_the_score(position, rules),
        "can_show": can_show(rules, position.prizes),
    }
    return to_json(answer | context)


def _between_rounds(
    position: Position, rules: Rules, ask: Callable[[Position], "gops.Strategy | gops.ApproximateStrategy"]
) -> dict[str, Any]:
    """There are no mixes yet. In their place stands the value with each prize that can show."""
    answers = {prize: ask(position.turn_up(prize)) for prize in can_show(rules, position.prizes)}
    if not answers:
        return {"error_bound": 0, "source": "solved", "prize_values": {}}
    least_sure = max(answers.values(), key=lambda one: math.inf if one.error_bound is None else one.error_bound)
    return {
        "value": fmean(answer.value for answer in answers.values()),
        **{name: field for name, field in least_sure.as_dict().items() if name in _ACCURACY_FIELDS},
        "decided": least_sure.decided,
        "verdict": least_sure.verdict if least_sure.decided else None,
        "prize_values": {prize: answer.value for prize, answer in answers.items()},
    }


def _refuse_if_unreal(position: Position, rules: Rules) -> None:
    """The table is no remedy for such a position, since it too holds only what games come to."""
    if reason := why_unreal(position, rules):
        raise Refusal(409, "unreal", f"{reason} Enter that, or solve this one with `gops strategy` in a terminal.")


def _opening_file(file_format: str, tablebase: "gops.Tablebase", seconds: float) -> bytes:
    from gops_solver.analysis.export.writing import opening_table, table_bytes

    return table_bytes(opening_table(tablebase.opening(max_seconds=seconds)), f".{file_format}")


def add_routes(app: FastAPI, engine: Engine) -> None:
    @app.get("/api/position")
    async def position(request: Request, query: Annotated[AdviceQuery, Query()]) -> Response:
        rules = query.rules()
        asked = query.position(rules)
        try:
            answer = await engine.read(request, rules, partial(_position_json, engine, asked, query))
        except Refusal as refusal:
            if refusal.code == "not-solved" and query.approximate:
                _refuse_if_unreal(asked, rules)
            raise
        return Response(answer, media_type="application/json")

    @app.get("/api/step")
    async def step(query: Annotated[StepQuery, Query()]) -> dict[str, Any]:
        rules = query.rules()
        after = query.position(rules).after_bids(rules, parse_card(query.my_bid), parse_card(query.their_bid))
        return {"position": vars(with_sure_prize(after, rules))}

    @app.get("/api/opening")
    async def opening(request: Request, query: Annotated[OpeningQuery, Query()]) -> Response:
        rules = query.rules()
        file_format = query.format
        if file_format not in OPENING_FORMATS:
            raise InputError(f"That is no format of the opening table. Use one of: {', '.join(OPENING_FORMATS)}.")
        return Response(
            await engine.work(request, rules, partial(_opening_file, file_format)),
            headers={"content-disposition": f'attachment; filename="opening-{table_name(rules)}.{file_format}"'},
            media_type=_MEDIA_TYPES.get(file_format, "text/plain"),
        )

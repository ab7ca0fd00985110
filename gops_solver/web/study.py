"""The routes for studying the game: positions and the opening table."""

import math
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from pydantic_core import to_json

import gops_solver as gops
from gops_solver.analysis.last_hope import last_hope
from gops_solver.formats.table_formats import PRIZE_SUFFIXES
from gops_solver.game.cards import parse_card
from gops_solver.game.position import Position, with_sure_prize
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
    engine: Engine, position: Position, may_approximate: bool, tablebase: "gops.Tablebase", seconds: float
) -> bytes:
    rules = tablebase.rules
    if may_approximate and is_modelled(position, rules) and not tablebase.stored:
        answer = _approximated(position, rules, engine.cache)
    elif position.showing:
        strategy = tablebase.strategy(position, max_seconds=seconds)
        answer = strategy.as_dict() | {"last_hope": last_hope(strategy, rules)}
    else:
        answer = _between_rounds(position, tablebase, seconds)
    context = {
        "value_with_lead": banked(rules, position.lead) + answer["value"],
        "rules": written_rules(rules),
        "position": vars(position),
        "can_show": can_show(rules, position.prizes),
    }
    return to_json(answer | context)


def _between_rounds(position: Position, tablebase: "gops.Tablebase", seconds: float) -> dict[str, Any]:
    """There are no mixes yet. In their place stands the value with each prize that can show."""
    value = tablebase.value(position, max_seconds=seconds)
    prizes = can_show(tablebase.rules, position.prizes)
    strategies = [tablebase.strategy(position.turn_up(prize), max_seconds=seconds / len(prizes)) for prize in prizes]
    return {
        "value": value,
        "error_bound": max((strategy.error_bound for strategy in strategies), default=0),
        "source": strategies[0].source if strategies else "solved",
        "prize_values": {strategy.position.showing: strategy.value for strategy in strategies},
    }


def _approximated(position: Position, rules: Rules, cache: Path) -> dict[str, Any]:
    if position.showing:
        return gops.approximate_strategy(position, rules, cache).as_dict()
    prizes = can_show(rules, position.prizes)
    answers = [gops.approximate_strategy(position.turn_up(prize), rules, cache) for prize in prizes]
    least_sure = max(answers, key=lambda answer: math.inf if answer.error_bound is None else answer.error_bound)
    accuracy = {name: field for name, field in least_sure.as_dict().items() if name in _ACCURACY_FIELDS}
    return {
        "value": fmean(answer.value for answer in answers),
        **accuracy,
        "prize_values": {answer.position.showing: answer.value for answer in answers},
    }


def _refuse_if_unreal(position: Position, rules: Rules) -> None:
    """The table is no remedy for such a position, since it too holds only what games come to."""
    if reason := why_unreal(position, rules):
        raise Refusal(409, "unreal", f"{reason} Enter that, or solve this one with `gops strategy` in a terminal.")


def _opening_file(file_format: str, tablebase: "gops.Tablebase", seconds: float) -> bytes:
    from gops_solver.analysis.export.opening import opening_table
    from gops_solver.analysis.export.writing import table_bytes

    return table_bytes(opening_table(tablebase.opening(max_seconds=seconds)), f".{file_format}")


def add_routes(app: FastAPI, engine: Engine) -> None:
    @app.get("/api/position")
    async def position(request: Request, query: Annotated[AdviceQuery, Query()]) -> Response:
        rules = query.rules()
        asked = query.position(rules)
        try:
            answer = await engine.read(request, rules, partial(_position_json, engine, asked, query.approximate))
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

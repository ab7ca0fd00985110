"""The routes for studying the game: positions, the opening table and reviews."""

import json
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

import gops_solver as gops
from gops_solver.errors import InputError
from gops_solver.formats.records.files import parse_records
from gops_solver.formats.table_formats import PRIZE_SUFFIXES
from gops_solver.game.cards import parse_card
from gops_solver.game.position import Position, with_sure_prize
from gops_solver.game.record import Record
from gops_solver.game.rules import can_show, written_rules
from gops_solver.inputs import decode_text
from gops_solver.tablebase.manifest import table_name
from gops_solver.web.engine import Engine
from gops_solver.web.limits import Refusal
from gops_solver.web.queries import (
    OpeningQuery,
    PositionQuery,
    ReviewQuery,
    StepQuery,
    check_deck,
    upload,
)

OPENING_FORMATS = tuple(suffix[1:] for suffix in PRIZE_SUFFIXES)

_MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "png": "image/png",
    "svg": "image/svg+xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _position_json(position: Position, tablebase: "gops.Tablebase", seconds: float) -> bytes:
    if position.showing:
        answer = tablebase.strategy(position, max_seconds=seconds).as_dict()
    else:
        answer = _between_rounds(position, tablebase, seconds)
    rules = tablebase.rules
    return to_json(
        answer
        | {"rules": written_rules(rules), "position": vars(position), "can_show": can_show(rules, position.prizes)}
    )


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


def _opening_file(file_format: str, tablebase: "gops.Tablebase", seconds: float) -> bytes:
    from gops_solver.analysis.export.opening import opening_table
    from gops_solver.analysis.export.writing import table_bytes

    return table_bytes(opening_table(tablebase.opening(max_seconds=seconds)), f".{file_format}")


def _review(
    engine: Engine, record: Record, query: ReviewQuery, tablebase: "gops.Tablebase", seconds: float
) -> dict[str, Any]:
    found = gops.review(
        record,
        engine.cache,
        objective=query.objective,
        seat=query.seat - 1,
        from_round=query.from_round,
        max_seconds=seconds,
        progress=engine.heed,
    )
    # Only a first move can come from the shipped openings.
    first = found.rounds[0]
    shipped = first.number == 1 and tablebase.strategy(first.position, max_seconds=seconds).source == "precomputed"
    return found.as_dict() | {"precomputed": shipped}


def _records(data: bytes) -> list[Record]:
    return parse_records(decode_text(data, "The record"))


def add_routes(app: FastAPI, engine: Engine) -> None:
    @app.get("/api/position")
    async def position(request: Request, query: Annotated[PositionQuery, Query()]) -> Response:
        rules = query.rules()
        answer = await engine.read(request, rules, partial(_position_json, query.position(rules)))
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

    @app.post("/api/review")
    async def review(request: Request, query: Annotated[ReviewQuery, Query()]) -> Response:
        records = await run_in_threadpool(_records, await upload(request))
        number = len(records) if query.game is None else query.game
        place = {"game": number, "games": len(records)}
        try:
            if not 1 <= number <= len(records):
                raise InputError(f"The record has no such game. Choose from 1 to {len(records)}.")
            record = records[number - 1]
            check_deck(record.rules.cards)
            rules = replace(record.rules, objective=query.objective or record.rules.objective)
            found = await engine.work(request, rules, partial(_review, engine, record, query))
        except InputError as error:
            # One game that cannot be reviewed should not hide the others in the file.
            refusal = Refusal.of(error)
            refusal.details |= place
            raise refusal from None
        return Response(json.dumps(found | place), media_type="application/json")

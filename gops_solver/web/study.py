"""The routes for studying the game: positions, the opening table and reviews."""

import json
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from gops_solver.errors import InputError
from gops_solver.files import decode_text
from gops_solver.formats.records.files import parse_records
from gops_solver.formats.table_formats import PRIZE_SUFFIXES
from gops_solver.game.cards import parse_card
from gops_solver.game.position import Position, turn_up, with_sure_prize
from gops_solver.game.record import Record
from gops_solver.game.rules import can_show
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

if TYPE_CHECKING:
    from gops_solver.tablebase.probe import Tablebase

OPENING_FORMATS = tuple(suffix[1:] for suffix in PRIZE_SUFFIXES)

_MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "png": "image/png",
    "svg": "image/svg+xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _answer(position: Position, tablebase: "Tablebase", seconds: float) -> bytes:
    """As `gops strategy --json`; between rounds, the value of each prize that can show in place of the mixes."""
    rules = tablebase.rules
    prizes = can_show(rules, position.prizes)
    document = {"rules": vars(rules), "position": vars(position), "can_show": prizes}
    if position.showing:
        strategy = tablebase.strategy(position, max_seconds=seconds)
        return to_json(strategy.as_dict() | document)
    value = tablebase.value(position, max_seconds=seconds)
    shown = [tablebase.strategy(turn_up(position, prize), max_seconds=seconds / len(prizes)) for prize in prizes]
    return to_json(
        document
        | {
            "value": value,
            "error_bound": max((strategy.error_bound for strategy in shown), default=0),
            "source": shown[0].source if shown else "solved",
            "prize_values": {strategy.position.showing: strategy.value for strategy in shown},
        }
    )


def _opening_file(file_format: str, tablebase: "Tablebase", seconds: float) -> bytes:
    from gops_solver.analysis.export.exporting import table_bytes
    from gops_solver.analysis.export.opening import opening_table

    return table_bytes(opening_table(tablebase.opening(max_seconds=seconds)), f".{file_format}")


def _review(
    engine: Engine, record: Record, query: ReviewQuery, tablebase: "Tablebase", seconds: float
) -> dict[str, Any]:
    from gops_solver.analysis.review.replay import review

    found = review(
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
        answer = await engine.read(request, rules, partial(_answer, query.position(rules)))
        return Response(answer, media_type="application/json")

    @app.get("/api/step")
    async def step(query: Annotated[StepQuery, Query()]) -> dict[str, Any]:
        rules = query.rules()
        after = query.position(rules).after_bids(rules, parse_card(query.my_bid), parse_card(query.their_bid))
        return {"position": vars(with_sure_prize(after, rules))}

    @app.get("/api/opening")
    async def opening(request: Request, query: Annotated[OpeningQuery, Query()]) -> Response:
        rules, file_format = query.rules(), query.format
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
        place = {"game": len(records) if query.game is None else query.game, "games": len(records)}
        try:
            if not 1 <= place["game"] <= len(records):
                raise InputError(f"The record has no such game. Choose from 1 to {len(records)}.")
            record = records[place["game"] - 1]
            check_deck(record.rules.cards)
            rules = replace(record.rules, objective=query.objective or record.rules.objective)
            found = await engine.work(request, rules, partial(_review, engine, record, query))
        except InputError as error:
            # One game that cannot be reviewed should not hide the others in the file.
            refusal = Refusal.of(error)
            refusal.details |= place
            raise refusal from None
        return Response(json.dumps(found | place), media_type="application/json")

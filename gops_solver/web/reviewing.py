"""The routes for reviewing an uploaded game, and a player's habits over the games beside it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

import gops_solver as gops
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, check_open_bids, written_rules
from gops_solver.support.errors import InputError
from gops_solver.web import limits
from gops_solver.web.engine import Engine
from gops_solver.web.limits import Refusal
from gops_solver.web.queries import ChosenGameQuery, ReviewQuery, check_deck, upload


async def _uploaded_records(request: Request) -> list[Record]:
    data = await upload(request)
    return await run_in_threadpool(gops.GameFile(bytes(data)).records)


def _chosen_number(records: Sequence[Record], query: ChosenGameQuery) -> int:
    return len(records) if query.game is None else query.game


def _chosen(records: Sequence[Record], query: ChosenGameQuery) -> Record:
    number = _chosen_number(records, query)
    if not 1 <= number <= len(records):
        raise InputError(f"The record has no such game. Choose from 1 to {len(records)}.")
    record = records[number - 1]
    check_deck(record.rules.cards)
    check_open_bids(record.rules, "The page", "Choose a game with open bids.")
    return record


def _judged_by(record: Record, query: ChosenGameQuery) -> Rules:
    return replace(record.rules, objective=query.objective or record.rules.objective)


def _reviewed(
    engine: Engine,
    record: Record,
    seat: int,
    query: ChosenGameQuery,
    tablebase: "gops.Tablebase",
    seconds: float,
    from_round: int = 1,
) -> "gops.Review":
    return gops.review(
        record,
        engine.cache,
        objective=query.objective,
        seat=seat,
        from_round=from_round,
        approximate=query.approximate,
        max_seconds=seconds,
        progress=engine.heed,
    )


def _review(
    engine: Engine, record: Record, query: ReviewQuery, tablebase: "gops.Tablebase", seconds: float
) -> dict[str, Any]:
    found = _reviewed(engine, record, query.seat - 1, query, tablebase, seconds, query.from_round)
    if found.typical_error is not None:
        return found.as_dict() | {"source": "approximate", "precomputed": False}
    # The first round has the most cards, so no other is further from being solved here and now.
    source = tablebase.strategy(found.rounds[0].position, max_seconds=seconds).source
    return found.as_dict() | {"source": source, "precomputed": source == "precomputed"}


def _seats_in_like_games(records: Sequence[Record], chosen: Record, seat: int) -> dict[int, int]:
    """By game number, that player's seat in each finished game of two under the same rules. Only those compare."""
    player = chosen.players[seat]
    seats = {}
    for number, record in enumerate(records, 1):
        if record.finished and record.rules == chosen.rules and len(record.players) == 2 and player in record.players:
            seats[number] = seat if record.players[seat] == player else 1 - seat
    return dict(list(seats.items())[-limits.MAX_COMPARED_GAMES :])


async def _habits(
    engine: Engine, request: Request, records: Sequence[Record], query: ChosenGameQuery
) -> dict[str, Any]:
    """Each game takes a turn of its own. Together they may outlast a deadline, and a hint should not wait for all."""
    chosen = _chosen(records, query)
    rules = _judged_by(chosen, query)
    reviews = {}
    for number, seat in _seats_in_like_games(records, chosen, query.seat - 1).items():
        if await request.is_disconnected():
            raise ClientDisconnect
        question = partial(_reviewed, engine, records[number - 1], seat, query)
        reviews[number] = await engine.work(request, rules, question)
    found = gops.habits(reviews.values())
    return {
        "player": chosen.players[query.seat - 1],
        "rules": written_rules(rules),
        "mistakes": {number: review.my_mistakes for number, review in reviews.items()},
        "trend": asdict(found.trend) if found.trend else None,
        "habits": [asdict(habit) for habit in found.costliest],
        "approximate": found.approximate,
    }


def _as_ascii_json(document: dict[str, Any]) -> Response:
    """A player's name may not be valid Unicode."""
    return Response(json.dumps(document), media_type="application/json")


def add_routes(app: FastAPI, engine: Engine) -> None:
    @app.post("/api/review")
    async def review(request: Request, query: Annotated[ReviewQuery, Query()]) -> Response:
        records = await _uploaded_records(request)
        place = {"game": _chosen_number(records, query), "games": len(records)}
        try:
            record = _chosen(records, query)
            place["rounds_played"] = len(record.prizes)
            found = await engine.work(request, _judged_by(record, query), partial(_review, engine, record, query))
        except InputError as error:
            # One game that cannot be reviewed should not hide the others in the file.
            refusal = Refusal.of(error)
            refusal.details |= place
            raise refusal from None
        return _as_ascii_json(found | place)

    @app.post("/api/habits")
    async def habits(request: Request, query: Annotated[ChosenGameQuery, Query()]) -> Response:
        records = await _uploaded_records(request)
        return _as_ascii_json(await _habits(engine, request, records, query))

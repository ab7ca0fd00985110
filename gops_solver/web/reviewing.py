"""The routes for reviewing an uploaded game, and a player's habits over the games beside it."""

import json
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

import gops_solver as gops
from gops_solver.web import limits
from gops_solver.web.engine import Engine
from gops_solver.web.limits import Refusal
from gops_solver.web.queries import ChosenGameQuery, ReviewQuery, check_deck, upload
from gops_solver.web.wording import worded


class _Upload:
    """The games of a file by their numbers, and the one that is asked for: by default the last that is legal."""

    def __init__(self, data: bytes, query: ChosenGameQuery) -> None:
        self._file = query.file(data)
        self.records: dict[int, gops.Record] = {}
        self._faults: dict[int, gops.FaultyGame] = {}
        for number, (_, game) in enumerate(self._file, 1):
            if isinstance(game, gops.Record):
                self.records[number] = game
            else:
                self._faults[number] = game
        self._count = len(self.records) + len(self._faults)
        if not self._count:
            self._file.records()  # its refusal says where to get some
        self._number = max(self.records, default=self._count) if query.game is None else query.game

    def chosen(self) -> gops.Record:
        if self._number in self._faults:
            raise self._faults[self._number]
        if self._number not in self.records:
            raise gops.InputError(f"The record has no such game. Choose from 1 to {self._count}.")
        record = self.records[self._number]
        self._file.check_rules(record)
        check_deck(record.rules.cards)
        if record.rules.hidden_bids:
            raise gops.InputError("The page is for open bids only, and here they are hidden. Choose another game.")
        return record

    def contents(self) -> dict[str, Any]:
        listed = list(self._faults.items())[: limits.MAX_FAULTS_LISTED]
        return {
            "game": self._number,
            "games": self._count,
            "faulty_games": len(self._faults),
            "faults": {number: worded(fault) for number, fault in listed},
            "columns": self._file.columns,
        }


async def _uploaded(request: Request, query: ChosenGameQuery) -> _Upload:
    return await run_in_threadpool(_Upload, await upload(request), query)


def _reviewed(
    engine: Engine,
    record: gops.Record,
    seat: int,
    query: ChosenGameQuery,
    tablebase: "gops.Tablebase",
    seconds: float,
    from_round: int = 1,
) -> "gops.Review":
    return gops.review(
        record,
        engine.cache,
        objective=tablebase.rules.objective,
        seat=seat,
        from_round=from_round,
        approximate=query.approximate,
        max_seconds=seconds,
        progress=engine.heed,
    )


def _review(
    engine: Engine, record: gops.Record, query: ReviewQuery, tablebase: "gops.Tablebase", seconds: float
) -> dict[str, Any]:
    found = _reviewed(engine, record, query.seat - 1, query, tablebase, seconds, query.from_round)
    if found.typical_error is not None:
        return found.as_dict() | {"source": "approximate", "precomputed": False}
    # The first round has the most cards, so no other is further from being solved here and now.
    source = tablebase.strategy(found.rounds[0].position, max_seconds=seconds).source
    return found.as_dict() | {"source": source, "precomputed": source == "precomputed"}


async def _habits(engine: Engine, request: Request, games: _Upload, query: ChosenGameQuery) -> dict[str, Any]:
    """Each game takes a turn of its own. Together they may outlast a deadline, and a hint should not wait for all."""
    chosen = games.chosen()
    rules = query.judged_by(chosen)
    alike = gops.like_games(games.records, chosen, query.seat - 1)
    seats = dict(list(alike.items())[-limits.MAX_COMPARED_GAMES :])
    reviews = {}
    for number, seat in seats.items():
        if await request.is_disconnected():
            raise ClientDisconnect
        question = partial(_reviewed, engine, games.records[number], seat, query)
        reviews[number] = await engine.work(request, rules, question)
    found = gops.habits(reviews.values())
    return {
        "player": chosen.players[query.seat - 1],
        "rules": gops.written_rules(rules),
        "mistakes": {number: review.my_mistakes for number, review in reviews.items()},
        "seats": {number: seat + 1 for number, seat in seats.items()},
        "trend": asdict(found.trend) if found.trend else None,
        "games_for_a_trend": found.GAMES_FOR_A_TREND,
        "habits": [asdict(habit) for habit in found.costliest],
        "approximate": found.approximate,
    }


def _as_ascii_json(document: dict[str, Any]) -> Response:
    """A player's name may not be valid Unicode."""
    return Response(json.dumps(document), media_type="application/json")


def add_routes(app: FastAPI, engine: Engine) -> None:
    @app.post("/api/review")
    async def review(request: Request, query: Annotated[ReviewQuery, Query()]) -> Response:
        games = await _uploaded(request, query)
        place = games.contents()
        try:
            record = games.chosen()
            place["rounds_played"] = len(record.prizes)
            found = await engine.work(request, query.judged_by(record), partial(_review, engine, record, query))
        except gops.InputError as error:
            # One game that cannot be reviewed should not hide the others in the file.
            refusal = Refusal.of(error)
            refusal.details |= place
            raise refusal from None
        return _as_ascii_json(found | place)

    @app.post("/api/habits")
    async def habits(request: Request, query: Annotated[ChosenGameQuery, Query()]) -> Response:
        games = await _uploaded(request, query)
        return _as_ascii_json(await _habits(engine, request, games, query))

"""The route for following a game at a real table. Each request brings the whole game, so the server keeps nothing."""

from itertools import zip_longest
from typing import Annotated, Any

from fastapi import FastAPI, Query

import gops_solver as gops
from gops_solver.formats.records.jsonl import record_line
from gops_solver.game.cards import parse_cards
from gops_solver.game.rules import can_show, written_rules
from gops_solver.support.errors import InputError
from gops_solver.web.games import play_round
from gops_solver.web.queries import FollowQuery


def _followed(query: FollowQuery) -> "gops.FollowedGame":
    prizes = parse_cards(query.prizes)
    mine = parse_cards(query.mine)
    theirs = parse_cards(query.theirs)
    if len(mine) != len(theirs) or len(prizes) > len(mine) + 1:
        raise InputError("Give both bids of every round that is over, and at most one prize more.")
    game = gops.FollowedGame(query.rules())
    for prize, bids in zip_longest(prizes, zip(mine, theirs, strict=True)):
        if prize:
            game.turn_up(prize)
        if bids:
            game.play(*bids)
    return game


def add_routes(app: FastAPI) -> None:
    @app.get("/api/follow")
    async def follow(query: Annotated[FollowQuery, Query()]) -> dict[str, Any]:
        game = _followed(query)
        record = game.record
        replay = gops.Game(game.rules, record.prizes)
        return {
            "rules": written_rules(game.rules),
            "position": None if record.finished else vars(game.position),
            "can_show": can_show(game.rules, game.position.prizes),
            "scores": record.scores,
            "history": [play_round(replay, bids) for bids in zip(*record.bids, strict=True)],
            "record": record_line(record),
        }

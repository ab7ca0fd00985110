"""The route for following a game at a real table. Each request brings the whole game, so the server keeps nothing."""

from itertools import zip_longest
from typing import Annotated, Any

from fastapi import FastAPI, Query

import gops_solver as gops
from gops_solver.web.games import written_game
from gops_solver.web.queries import FollowQuery


def _followed(query: FollowQuery) -> gops.FollowedGame:
    prizes = gops.parse_prizes(query.prizes)
    mine = gops.parse_cards(query.mine)
    theirs = gops.parse_cards(query.theirs)
    if len(mine) != len(theirs) or len(prizes) > len(mine) + 1:
        raise gops.InputError("Give both bids of every round that is over, and at most one prize more.")
    game = gops.FollowedGame(query.rules())
    for prize, bids in zip_longest(prizes, zip(mine, theirs, strict=True)):
        if prize is not None:
            game.turn_up(prize)
        if bids:
            game.play(*bids)
    return game


def add_routes(app: FastAPI) -> None:
    @app.get("/api/follow")
    async def follow(query: Annotated[FollowQuery, Query()]) -> dict[str, Any]:
        game = _followed(query)
        position = None if game.record.finished else game.position
        return written_game(game.record, position) | {"can_show": gops.can_show(game.rules, game.position.prizes)}

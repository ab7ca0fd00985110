"""The routes for playing a game."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from starlette.concurrency import run_in_threadpool

import gops_solver as gops
from gops_solver.frontend import BUILT_INS, SOLVING_GAME, Player, load_built_in, uploaded_table
from gops_solver.web.engine import Answer, Engine
from gops_solver.web.games import Games, Opponent
from gops_solver.web.queries import BidQuery, GameQuery, upload

_KEPT_PLAYERS = 8


def add_routes(app: FastAPI, engine: Engine) -> None:
    games = Games()

    @lru_cache(_KEPT_PLAYERS)  # games share a player, and with it the open files of its table
    def built_in(name: str, rules: gops.Rules) -> Player:
        return load_built_in(name, rules, engine.cache)

    async def built_in_opponent(request: Request, name: str, rules: gops.Rules) -> Opponent:
        entry = BUILT_INS.get(name.partition(":")[0])
        if entry and entry.has_aim:  # loading it imports the solver, which must not hold up other requests
            player = await engine.work(request, rules, lambda tablebase, seconds: built_in(name, rules))
        else:
            player = built_in(name, rules)
        return Opponent(player, await with_its_table(request, player, rules, player.start))

    async def with_its_table(request: Request, player: Player, rules: gops.Rules, act: Callable[[], Answer]) -> Answer:
        """Left to itself, a player would spend minutes on a table that is missing. Heuristics never wait."""

        def when_stored(tablebase: "gops.Tablebase", seconds: float) -> Answer:
            tablebase.require(max_seconds=seconds)
            return act()

        if player.solved_for:
            return await engine.read(request, player.solved_for, when_stored)
        if player.seconds_a_game >= SOLVING_GAME:
            return await engine.work(request, rules, lambda tablebase, seconds: act())
        return act()

    @app.post("/api/games", status_code=201)
    async def start(request: Request, query: Annotated[GameQuery, Query()]) -> dict[str, Any]:
        rules = query.rules()
        if query.table is None:
            opponent = await built_in_opponent(request, query.opponent or "equilibrium", rules)
        elif query.opponent is None:
            player = await run_in_threadpool(uploaded_table, await upload(request), query.table, rules)
            opponent = Opponent(player, player.start())
        else:
            raise gops.InputError("A game has one opponent. Give either `opponent` or `table`.")
        return games.start(rules, opponent).document

    @app.get("/api/games/{game_id}")
    async def show(game_id: str) -> dict[str, Any]:
        return games.find(game_id).document

    @app.post("/api/games/{game_id}/bids")
    async def bid(request: Request, game_id: str, query: Annotated[BidQuery, Query()]) -> dict[str, Any]:
        game = games.find(game_id)
        await with_its_table(request, game.opponent.player, game.rules, lambda: game.bid(query.round, query.card))
        return game.document

    @app.post("/api/games/{game_id}/rematch", status_code=201)
    async def rematch(game_id: str) -> dict[str, Any]:
        earlier = games.find(game_id)
        return games.start(earlier.rules, earlier.opponent, earlier.series).document

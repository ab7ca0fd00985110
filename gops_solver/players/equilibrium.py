"""The player that follows the solved strategy."""

from gops_solver.game.rules import Rules
from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.oracle import Oracle
from gops_solver.players.player import Player
from gops_solver.tablebase.cache import CachePath


def equilibrium(rules: Rules, cache: CachePath) -> Player:
    oracle = Oracle(rules, cache)

    def bid(view: View) -> Bid:
        return oracle.strategy(view).mine if len(view.mine) > 1 else view.mine[0]

    def start() -> Bot:
        oracle.tablebase.require()
        return bid

    return Player("equilibrium", start, oracle=oracle)

"""The player that needs no table. It reads none either, so it plays alike everywhere."""

from gops_solver.approximate.asking import approximating
from gops_solver.game.arrays import Positions
from gops_solver.game.rules import Rules
from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.player import Player
from gops_solver.support.errors import InputError
from gops_solver.tablebase.approximated import has_model
from gops_solver.tablebase.cache import CachePath


def approximate(rules: Rules, cache: CachePath) -> Player:
    if not has_model(rules):
        raise InputError(
            f"No approximation is shipped for {rules}, only for 13 cards in random order with open bids. "
            "Use equilibrium, which solves the game."
        )

    def start() -> Bot:
        exact = approximating(rules, cache, read_tables=False, jobs=1)

        def bid(view: View) -> Bid:
            if len(view.mine) == 1:
                return view.mine[0]
            return dict(zip(view.mine, exact.equilibria(Positions.of(view.position)).mine[0].tolist(), strict=True))

        return bid

    return Player("approximate", start, solves_in_play=True)

"""The player that follows the stored strategy for hidden bids."""

from functools import partial

from gops_solver.game.hidden_view import seen_rounds
from gops_solver.game.rules import Rules
from gops_solver.game.view import Bid, Bot, View
from gops_solver.hidden.solve import equilibrium
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.players.needs import announcing
from gops_solver.players.player import Player
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.solve import UNASKED_SECONDS


def hidden_equilibrium(rules: Rules, cache: CachePath) -> Player:
    strategy = partial(solved_strategy, rules, cache)
    return Player("equilibrium", lambda: follower(strategy()), strategy=strategy, solve=strategy)


def solved_strategy(
    rules: Rules,
    cache: CachePath,
    jobs: int | None = None,
    progress: Progress = silent,
    max_seconds: float = UNASKED_SECONDS,
) -> HiddenStrategy:
    """A missing one is solved and stored first, unless that is estimated to take more than `max_seconds`."""
    return equilibrium(rules, cache, max_seconds=max_seconds, jobs=jobs, progress=announcing(rules, progress))


def follower(strategy: HiddenStrategy) -> Bot:
    def bid(view: View) -> Bid:
        return strategy.mix(seen_rounds(view), view.showing)

    return bid

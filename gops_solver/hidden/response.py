"""The exact best reply to a strategy, and the exact payoff of one strategy against another."""

from typing import NamedTuple

import numpy as np

from gops_solver.game.rules import Rules
from gops_solver.game.scoring import LOST, TIED, WON, result_of
from gops_solver.hidden.public import Floats
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.hidden.sweep import best_against, mean_against
from gops_solver.hidden.tree import Tree
from gops_solver.hidden.workers import Workers
from gops_solver.support.progress import Progress, silent


class Reply(NamedTuple):
    value: float
    """The reply's expected payoff. The game is worth 0, so this is the strategy's exploitability."""
    strategy: HiddenStrategy
    information_sets: int
    """At how many the player was asked."""


def _workers(rules: Rules, jobs: int | None, progress: Progress) -> Workers:
    return Workers(rules, jobs, heartbeat=lambda: progress(1, 1))


def best_bids(tree: Tree, losses: Floats) -> Floats:
    """The mixes that always make the bid which loses least: the lowest card, if there are several."""
    mixes = np.zeros(len(losses))
    for rows, row_losses in zip(tree.by_round(mixes), tree.by_round(losses), strict=True):
        rows[np.arange(len(rows)), row_losses.argmin(axis=1)] = 1.0
    return mixes


def best_reply(theirs: HiddenStrategy, jobs: int | None = None, progress: Progress = silent) -> Reply:
    tree = theirs.tree
    value, losses = best_against(tree, theirs.probabilities, _workers(theirs.rules, jobs, progress))
    return Reply(value, HiddenStrategy(theirs.rules, tree, best_bids(tree, losses)), theirs.asked)


def expected_payoff(
    mine: HiddenStrategy, theirs: HiddenStrategy, jobs: int | None = None, progress: Progress = silent
) -> float:
    """Both must be for the same rules."""
    return mean_against(mine.tree, mine.probabilities, theirs.probabilities, _workers(mine.rules, jobs, progress))


def result_chances(
    mine: HiddenStrategy, theirs: HiddenStrategy, jobs: int | None = None, progress: Progress = silent
) -> dict[int, float]:
    """How likely the game is to be `WON`, `TIED` and `LOST` by me."""
    workers = _workers(mine.rules, jobs, progress)
    won = mean_against(_paying_for(WON, mine.tree), mine.probabilities, theirs.probabilities, workers)
    lost = mean_against(_paying_for(LOST, mine.tree), mine.probabilities, theirs.probabilities, workers)
    return {WON: won, TIED: max(1 - won - lost, 0.0), LOST: lost}


def _paying_for(result: int, tree: Tree) -> Tree:
    """The same tree, with a payoff of 1 for that result and 0 for the others."""
    ending, endgame = (1.0 * (result_of(payoffs) == result) for payoffs in (tree.public.ending, tree.public.endgame))
    return tree._replace(public=tree.public._replace(ending=ending, endgame=endgame))

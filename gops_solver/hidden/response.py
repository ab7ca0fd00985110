"""The exact best reply to a policy, and the exact payoff of one policy against another."""

from typing import NamedTuple

import numpy as np

from gops_solver.game.rules import Rules, solved_as
from gops_solver.game.scoring import LOST, TIED, WON, result_of
from gops_solver.hidden.histories import Policy
from gops_solver.hidden.public import Floats
from gops_solver.hidden.strategy import HiddenStrategy, strategy_of
from gops_solver.hidden.sweep import best_against, mean_against
from gops_solver.hidden.tree import Tree
from gops_solver.hidden.workers import Workers
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, part_of, silent


class Reply(NamedTuple):
    value: float
    """The reply's expected payoff. The game is worth 0, so this is the policy's exploitability."""
    strategy: HiddenStrategy
    information_sets: int
    """At how many the policy was asked."""


def _as_strategy(policy: Policy | HiddenStrategy, rules: Rules, progress: Progress) -> HiddenStrategy:
    if not isinstance(policy, HiddenStrategy):
        return strategy_of(policy, rules, progress)
    if solved_as(policy.rules) != solved_as(rules):
        raise InputError(f"This strategy is for {policy.rules}, not for {rules}. Use the same rules for both.")
    return policy


def _workers(rules: Rules, jobs: int | None, progress: Progress) -> Workers:
    return Workers(rules, jobs, heartbeat=lambda: progress(1, 1))


def best_bids(tree: Tree, losses: Floats) -> Floats:
    """The mixes that always make the bid which loses least: the lowest card, if there are several."""
    mixes = np.zeros(len(losses))
    for rows, row_losses in zip(tree.by_round(mixes), tree.by_round(losses), strict=True):
        rows[np.arange(len(rows)), row_losses.argmin(axis=1)] = 1.0
    return mixes


def best_reply(
    policy: Policy | HiddenStrategy, rules: Rules, jobs: int | None = None, progress: Progress = silent
) -> Reply:
    theirs = _as_strategy(policy, rules, progress)
    tree = theirs.tree
    value, losses = best_against(tree, theirs.probabilities, _workers(rules, jobs, progress))
    return Reply(value, HiddenStrategy(rules, tree, best_bids(tree, losses)), theirs.asked)


def expected_payoff(
    first: Policy | HiddenStrategy,
    second: Policy | HiddenStrategy,
    rules: Rules,
    jobs: int | None = None,
    progress: Progress = silent,
) -> float:
    """For the first of them."""
    mine = _as_strategy(first, rules, part_of(progress, 0, parts=2))
    theirs = _as_strategy(second, rules, part_of(progress, 1, parts=2))
    return mean_against(mine.tree, mine.probabilities, theirs.probabilities, _workers(rules, jobs, progress))


def result_chances(
    first: Policy | HiddenStrategy,
    second: Policy | HiddenStrategy,
    rules: Rules,
    jobs: int | None = None,
    progress: Progress = silent,
) -> dict[int, float]:
    """How likely the game is to be `WON`, `TIED` and `LOST` by the first of them."""
    mine = _as_strategy(first, rules, part_of(progress, 0, parts=2))
    theirs = _as_strategy(second, rules, part_of(progress, 1, parts=2))
    workers = _workers(rules, jobs, progress)
    won = mean_against(_paying_for(WON, mine.tree), mine.probabilities, theirs.probabilities, workers)
    lost = mean_against(_paying_for(LOST, mine.tree), mine.probabilities, theirs.probabilities, workers)
    return {WON: won, TIED: max(1 - won - lost, 0.0), LOST: lost}


def _paying_for(result: int, tree: Tree) -> Tree:
    """The same tree, with a payoff of 1 for that result and 0 for the others."""
    ending, endgame = (1.0 * (result_of(payoffs) == result) for payoffs in (tree.public.ending, tree.public.endgame))
    return tree._replace(public=tree.public._replace(ending=ending, endgame=endgame))

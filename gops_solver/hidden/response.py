"""The exact best reply to a policy, and the exact payoff of one policy against another."""

from typing import NamedTuple

import numpy as np

from gops_solver.errors import InputError
from gops_solver.forks import delays_forks
from gops_solver.game.rules import Rules, solved_as
from gops_solver.game.scoring import LOST, TIED, WON, result_of
from gops_solver.hidden.histories import Policy
from gops_solver.hidden.passes import back_up_mean
from gops_solver.hidden.public import Floats
from gops_solver.hidden.strategy import HiddenStrategy, strategy_of
from gops_solver.hidden.sweep import Sweep
from gops_solver.hidden.tree import Tree
from gops_solver.progress import Progress, part_of, silent
from gops_solver.resources import job_count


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


def best_bids(tree: Tree, losses: Floats) -> Floats:
    """The mixes that always make the bid which loses least: the lowest card, if there are several."""
    mixes = np.zeros(len(losses))
    for rows, row_losses in zip(tree.by_round(mixes), tree.by_round(losses), strict=True):
        rows[np.arange(len(rows)), row_losses.argmin(axis=1)] = 1.0
    return mixes


@delays_forks
def best_reply(
    policy: Policy | HiddenStrategy, rules: Rules, jobs: int | None = None, progress: Progress = silent
) -> Reply:
    theirs = _as_strategy(policy, rules, progress)
    tree = theirs.tree
    value, losses = Sweep(tree, job_count(jobs), lambda: progress(0, 0)).best_reply(theirs.probabilities)
    return Reply(value, HiddenStrategy(rules, tree, best_bids(tree, losses)), theirs.asked)


@delays_forks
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
    return _mean_payoff(mine.tree, mine, theirs, jobs, progress)


@delays_forks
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
    won = _mean_payoff(_paying_for(WON, mine.tree), mine, theirs, jobs, progress)
    lost = _mean_payoff(_paying_for(LOST, mine.tree), mine, theirs, jobs, progress)
    return {WON: won, TIED: max(1 - won - lost, 0.0), LOST: lost}


def _paying_for(result: int, tree: Tree) -> Tree:
    """The same tree, with a payoff of 1 for that result and 0 for the others."""
    ending, endgame = (1.0 * (result_of(payoffs) == result) for payoffs in (tree.public.ending, tree.public.endgame))
    return tree._replace(public=tree.public._replace(ending=ending, endgame=endgame))


def _mean_payoff(
    tree: Tree, mine: HiddenStrategy, theirs: HiddenStrategy, jobs: int | None, progress: Progress
) -> float:
    sweep = Sweep(tree, job_count(jobs), lambda: progress(0, 0))
    sweep.face(theirs.probabilities)
    return sweep.value(mine.probabilities > 0, lambda visits, values: back_up_mean(visits, values, mine.probabilities))

"""One seat against the other's mixes, over the whole tree."""

from collections.abc import Callable

import numpy as np

from gops_solver.game.arrays import Bools
from gops_solver.hidden.earnings import VISIT, Records, Scratch, find_earnings
from gops_solver.hidden.passes import back_up_best, back_up_mean, back_up_values, spread
from gops_solver.hidden.public import Floats
from gops_solver.hidden.tree import START, Tree
from gops_solver.hidden.workers import Workers


def _first_round(tree: Tree) -> Records:
    nodes = tree.first_bids[:: tree.cards]
    return np.array([(node, START, tree.cards, 1 / len(nodes)) for node in nodes], VISIT)


def reach_of(tree: Tree, mixes: Floats, workers: Workers) -> Floats:
    """By sequence: how likely the prizes and these mixes are to make its bids."""
    reach = np.zeros(len(mixes))
    workers.map(lambda first_bid: spread(tree, mixes, reach, first_bid), tree.first_bids)
    return reach


def _sweep(tree: Tree, theirs: Floats, back_up: Callable[[Records, Floats], None], workers: Workers) -> Floats:
    """The values by sequence as `back_up` leaves them, with my payoff at `START`. They are infinite where their mixes
    never lead."""
    reach = reach_of(tree, theirs, workers)
    values = np.full(len(theirs), np.inf)

    def value_branch(first_bid: int) -> None:
        scratch = Scratch.for_branch(tree, first_bid)
        visited = find_earnings(tree, reach, values, scratch, first_bid)
        back_up(scratch.visits[:visited], values)

    workers.map(value_branch, tree.first_bids)
    values[START] = 0.0
    back_up(_first_round(tree), values)
    return values


def best_against(tree: Tree, theirs: Floats, workers: Workers) -> tuple[float, Floats]:
    """What the best reply to these mixes earns, and by sequence what that bid loses beside the best one."""
    losses = _sweep(tree, theirs, back_up_best, workers)
    return float(losses[START]), losses


def sure_wins(tree: Tree, workers: Workers) -> Bools:
    """When playing to win, by sequence: whether that bid can be followed up to win whatever the other player does.

    Every result but a win is made to cost 1, so such a bid costs exactly nothing against one who bids at random.
    """
    public = tree.public
    costs = public._replace(ending=np.minimum(public.ending, 0), endgame=np.where(public.endgame < 1, -1.0, 0.0))
    at_random = tree.normalised(np.zeros(len(tree.card)))
    sure: Bools = _sweep(tree._replace(public=costs), at_random, back_up_values, workers) == 0
    return sure


def mean_against(tree: Tree, mine: Floats, theirs: Floats, workers: Workers) -> float:
    """What my mixes earn."""
    return float(_sweep(tree, theirs, lambda visits, values: back_up_mean(visits, values, mine), workers)[START])

"""One seat against the other's mixes, over the whole tree."""

from collections.abc import Callable

import numpy as np

from gops_solver.hidden.meeting import VISIT, Records, Scratch, meet
from gops_solver.hidden.passes import back_up_best, back_up_mean, spread
from gops_solver.hidden.public import Floats
from gops_solver.hidden.tree import START, Tree
from gops_solver.hidden.workers import Workers


def _first_round(tree: Tree) -> Records:
    nodes = tree.first_bids[:: tree.cards]
    return np.array([(node, START, tree.cards, 1 / len(nodes)) for node in nodes], VISIT)


def _sweep(tree: Tree, theirs: Floats, back_up: Callable[[Records, Floats], None], workers: Workers) -> Floats:
    """The values by sequence as `back_up` leaves them, with my payoff at `START`. They are infinite where their mixes
    never lead."""
    reach = np.zeros(len(theirs))
    values = np.full(len(theirs), np.inf)

    def value_branch(first_bid: int) -> None:
        scratch = Scratch.for_branch(tree, first_bid)
        visited = meet(tree, reach, values, scratch, first_bid)
        back_up(scratch.visits[:visited], values)

    workers.map(lambda first_bid: spread(tree, theirs, reach, first_bid), tree.first_bids)
    workers.map(value_branch, tree.first_bids)
    values[START] = 0.0
    back_up(_first_round(tree), values)
    return values


def best_against(tree: Tree, theirs: Floats, workers: Workers) -> tuple[float, Floats]:
    """What the best reply to these mixes earns, and by sequence what that bid loses beside the best one."""
    losses = _sweep(tree, theirs, back_up_best, workers)
    return float(losses[START]), losses


def mean_against(tree: Tree, mine: Floats, theirs: Floats, workers: Workers) -> float:
    """What my mixes earn."""
    return float(_sweep(tree, theirs, lambda visits, values: back_up_mean(visits, values, mine), workers)[START])

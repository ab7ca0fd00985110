"""The passes over one seat's own tree: down for its reach, and up again from what `meet` has found."""

from typing import NamedTuple

from gops_solver.game.arrays import Bools
from gops_solver.game.scoring import OUTCOMES
from gops_solver.hidden.meeting import Records
from gops_solver.hidden.public import ENDGAME, NONE, Floats
from gops_solver.hidden.tree import Tree
from gops_solver.matrix.jit import lean_kernel


class Spreading(NamedTuple):
    """A seat's mixes, and where their reach goes."""

    mixes: Floats
    reach: Floats
    """By sequence: how likely the prizes and this seat's own bids are to make it. Stale under a bid of reach 0."""
    total: Floats
    """Gains the reach times `weight`, unless that is 0."""
    weight: float


@lean_kernel
def spread(tree: Tree, spreading: Spreading, stack: Records, first: int, last: int) -> None:
    """Find the reach in the branches of the first-round sequences from `first` up to `last`."""
    mixes, reach, total, weight = spreading
    for first_bid in range(first, last):
        reach[first_bid] = mixes[first_bid] / tree.prize_choices[0]
        if weight:
            total[first_bid] += weight * reach[first_bid]
        stack[0].parent = first_bid
        stack[0].played = 1
        waiting = int(reach[first_bid] > 0 and tree.cards > ENDGAME)
        while waiting:
            waiting -= 1
            parent, played = stack[waiting].parent, stack[waiting].played
            hand_size = tree.cards - played
            arriving = reach[parent] / tree.prize_choices[played]
            for outcome in range(len(OUTCOMES)):
                first_node = tree.child[parent, outcome]
                if first_node == NONE:
                    continue
                for sequence in range(first_node, first_node + tree.prize_choices[played] * hand_size):
                    reach[sequence] = arriving * mixes[sequence]
                    if weight:
                        total[sequence] += weight * reach[sequence]
                    if hand_size > ENDGAME:
                        stack[waiting].parent = sequence
                        stack[waiting].played = played + 1
                        waiting += reach[sequence] > 0


@lean_kernel
def back_up_best(visits: Records, values: Floats) -> None:
    """Each node passes on its best bid's value. `values` is left with what each bid loses, once the node is reached."""
    for place in range(len(visits) - 1, -1, -1):
        visit = visits[place]
        bids = range(visit.node, visit.node + visit.hand_size)
        best = values[visit.node]
        for sequence in bids:
            best = max(best, values[sequence])
        values[visit.parent] += best
        for sequence in bids:
            values[sequence] = (best - values[sequence]) / visit.chance if values[sequence] < best else 0.0


@lean_kernel
def back_up_mean(visits: Records, values: Floats, mixes: Floats) -> None:
    """Each node passes on the value of its mix."""
    for place in range(len(visits) - 1, -1, -1):
        visit = visits[place]
        for sequence in range(visit.node, visit.node + visit.hand_size):
            values[visit.parent] += mixes[sequence] * values[sequence]


class Learning(NamedTuple):
    """One seat in one iteration."""

    mixes: Floats
    regrets: Floats
    awake: Bools
    prediction: float
    """The share of this iteration's regret that is expected to come again."""


@lean_kernel
def back_up_regrets(visits: Records, values: Floats, learning: Learning) -> None:
    """Each node passes on the value of its mix, and then shifts the mix to the bids that would have done better."""
    mixes, regrets, awake, prediction = learning
    for place in range(len(visits) - 1, -1, -1):
        visit = visits[place]
        bids = range(visit.node, visit.node + visit.hand_size)
        mean = 0.0
        for sequence in bids:
            mean += mixes[sequence] * values[sequence]
        values[visit.parent] += mean

        total = 0.0
        for sequence in bids:
            regret = (values[sequence] - mean) * awake[sequence]
            regrets[sequence] = max(regrets[sequence] + regret, 0.0)
            values[sequence] = max(regrets[sequence] + prediction * regret, 0.0)
            total += values[sequence]
        if total > 0:  # with no regret at all, the mix is as good as any
            for sequence in bids:
                mixes[sequence] = values[sequence] / total

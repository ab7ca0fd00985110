"""One seat's step of predictive CFR+, on the arrays of an `AwakeGame`."""

from typing import NamedTuple

from gops_solver.hidden.meeting import Records
from gops_solver.hidden.public import Floats
from gops_solver.matrix.jit import lean_kernel


@lean_kernel
def add_reach(choices: Records, mixes: Floats, reach: Floats, total: Floats, weight: float) -> None:
    """How likely a seat's own bids are to make each sequence. `total` gains that, times the weight."""
    for choice in choices:
        arriving = reach[choice.parent]
        for place in range(choice.first, choice.end):
            reach[place] = arriving * mixes[place]
            total[place] += weight * reach[place]


class Seat(NamedTuple):
    mixes: Floats
    regrets: Floats


@lean_kernel
def learn(choices: Records, values: Floats, mixes: Floats, regrets: Floats, prediction: float) -> None:
    """Each node passes on the value of its mix, and then shifts the mix to the bids that would have done better.

    `prediction` is the share of this iteration's regret that is expected to come again. The values are left at 0.
    """
    for number in range(len(choices) - 1, -1, -1):
        choice = choices[number]
        bids = range(choice.first, choice.end)
        mean = 0.0
        for place in bids:
            mean += mixes[place] * values[place]
        values[choice.parent] += mean

        total = 0.0
        for place in bids:
            regret = values[place] - mean
            regrets[place] = max(regrets[place] + regret, 0.0)
            values[place] = max(regrets[place] + prediction * regret, 0.0)
            total += values[place]
        for place in bids:
            if total > 0:  # with no regret at all, the mix is as good as any
                mixes[place] = values[place] / total
            values[place] = 0.0

"""Predictive CFR+ with alternating seats, in which bids that are clearly bad sleep.

Nothing here has to be right for the result to be: the exploitability comes from an exact best reply over the whole
tree. The course of a solve depends on the number of iterations alone, never on the clock or the tolerance.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Bools
from gops_solver.hidden.passes import Learning, back_up_regrets
from gops_solver.hidden.public import Floats
from gops_solver.hidden.response import best_bids
from gops_solver.hidden.sweep import Sweep
from gops_solver.hidden.tree import Tree

# These were chosen by trial at 6 and 7 cards, to win in descending order.
_PREDICTION = 0.5  # the share of an iteration's regret that is expected to come again
_AVERAGING_POWER = 4  # iteration t counts t ** 4 times in the average
_NEARLY_BEST = 0.02  # of the largest payoff: a bid that loses more than this against the average may sleep
_AWAKE_SINCE = 0.3  # but only if it has at every check since this share of the iterations; else the seats cycle
_CHECK_GROWTH = 1 / 12  # the iterations between checks, as a share of those so far
_CHECK_GAPS = 10, 500  # and their least and greatest number


class State(NamedTuple):
    """All that a solve needs in order to go on, by sequence."""

    total: Floats
    """The weighted sum of both seats' reach over all iterations. The strategy is in proportion to it."""
    first_mixes: Floats
    second_mixes: Floats
    first_regrets: Floats
    second_regrets: Floats
    last_good: Floats
    """The iteration at which the bid was last nearly a best reply."""

    @classmethod
    def fresh(cls, tree: Tree, sweep: Sweep) -> "State":
        """Both seats begin as the best reply to random bids: a pure strategy keeps the first iterations short."""
        _, losses = sweep.best_reply(tree.normalised(np.zeros(len(tree.card))))
        mixes = best_bids(tree, losses)
        zeros = partial(np.zeros, len(mixes))
        return cls(zeros(), mixes, mixes.copy(), zeros(), zeros(), zeros())


class Iteration:
    def __init__(self, tree: Tree, sweep: Sweep, state: State, done: int) -> None:
        self.state = state
        self.done = done
        self._tree = tree
        self._sweep = sweep

    def _awake(self) -> Bools:
        state = self.state
        awake = state.last_good >= _AWAKE_SINCE * self.done
        for in_use in (state.first_mixes, state.second_mixes, state.first_regrets, state.second_regrets):
            awake |= in_use > 0
        return awake

    def _improve(self, mine: Learning, their_mixes: Floats) -> None:
        self._sweep.face(their_mixes, self.state.total, weight=float(self.done**_AVERAGING_POWER))
        self._sweep.value(mine.awake, lambda visits, values: back_up_regrets(visits, values, mine))

    def run_to_next_check(self, after_each: Callable[[], None]) -> float:
        """Iterate for a while. Returns the exact exploitability of the strategy then."""
        state = self.state
        awake = self._awake()
        first = Learning(state.first_mixes, state.first_regrets, awake, _PREDICTION)
        second = Learning(state.second_mixes, state.second_regrets, awake, _PREDICTION)
        for _ in range(int(np.clip(self.done * _CHECK_GROWTH, *_CHECK_GAPS))):
            self.done += 1
            self._improve(first, second.mixes)
            self._improve(second, first.mixes)
            after_each()

        gain, losses = self._sweep.best_reply(self._tree.normalised(state.total))
        largest_payoff = self._tree.public.endgame.max()
        state.last_good[losses <= _NEARLY_BEST * largest_payoff] = self.done
        return max(gain, 0.0)  # rounding may leave it just below

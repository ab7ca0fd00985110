"""Predictive CFR+ with alternating seats, in which bids that are clearly bad are left out.

Between two checks, only the game of the active bids is played. A check is an exact best reply over the whole tree: it
gives the exploitability, and takes in every bid that does nearly as well as the best. So nothing else here has to be
right for the result to be. The course of a solve never depends on the clock or the tolerance.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Bools
from gops_solver.hidden.active_game import ActiveGame, Branch, active_game
from gops_solver.hidden.earnings import Records
from gops_solver.hidden.entries import INACTIVE, add_payoffs
from gops_solver.hidden.public import Floats
from gops_solver.hidden.response import best_bids
from gops_solver.hidden.sweep import best_against
from gops_solver.hidden.tree import START, Tree
from gops_solver.hidden.workers import Workers
from gops_solver.matrix.jit import lean_kernel

# These were chosen by trial at 6 and 7 cards, to win in descending order.
_PREDICTION = 0.6
_AVERAGING_POWER = 4  # iteration t counts t ** 4 times in the average
_NEARLY_BEST = 0.02  # of the largest payoff: a bid that loses more than this against the average may be left out
_ACTIVE_SINCE = 0.3  # but only if it has at every check since this share of the iterations; else the seats cycle
_CHECK_GROWTH = 0.1  # the iterations between checks, as a share of those so far
_CHECK_GAPS = 3, 1000  # and their least and greatest number
_WARM_UP = 300  # iterations; the large regrets of their wild play would slow every later step
_KEPT_IN_WARM_UP = 0.7  # so each check until then keeps only this share of them

_NEVER = -1.0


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
    def fresh(cls, tree: Tree, workers: Workers) -> "State":
        """Both seats begin as the best reply to random bids, and no other bid is active."""
        _, losses = best_against(tree, tree.normalised(np.zeros(len(tree.card))), workers)
        mixes = best_bids(tree, losses)
        zeros = partial(np.zeros, len(mixes))
        return cls(zeros(), mixes, mixes.copy(), zeros(), zeros(), last_good=np.full(len(mixes), _NEVER))

    @property
    def seats(self) -> tuple[Seat, Seat]:
        return Seat(self.first_mixes, self.first_regrets), Seat(self.second_mixes, self.second_regrets)


class _SelfPlay:
    """The iterations between two checks, on copies of the state's arrays that hold only the places of this game."""

    def __init__(self, game: ActiveGame, state: State, workers: Workers) -> None:
        self._game = game
        self._workers = workers
        self._seats = [Seat(seat.mixes[game.sequences], seat.regrets[game.sequences]) for seat in state.seats]
        self._reach = np.ones(len(game.sequences))
        self._values = np.zeros(len(game.sequences))
        self._total = np.zeros(len(game.sequences))

    def _face(self, their_mixes: Floats, weight: float) -> None:
        arrays = their_mixes, self._reach, self._total
        add_reach(self._game.first_choices, *arrays, weight)
        self._workers.map(lambda branch: add_reach(branch.choices, *arrays, weight), self._game.branches)

    def _improve(self, seat: Seat) -> None:
        def improve_branch(branch: Branch) -> None:
            add_payoffs(branch.entries, self._reach, self._values)
            learn(branch.choices, self._values, *seat, _PREDICTION)

        self._workers.map(improve_branch, self._game.branches)
        learn(self._game.first_choices, self._values, *seat, _PREDICTION)
        self._values[START] = 0.0

    def iterate(self, weight: float) -> None:
        for mine, theirs in (self._seats, self._seats[::-1]):
            self._face(theirs.mixes, weight)
            self._improve(mine)

    def copy_into(self, state: State) -> None:
        for whole, part in zip(state.seats, self._seats, strict=True):
            whole.mixes[self._game.sequences] = part.mixes
            whole.regrets[self._game.sequences] = part.regrets
        active = np.flatnonzero(self._game.places != INACTIVE)
        state.total[active] += self._total[self._game.places[active]]


class Iteration:
    def __init__(self, tree: Tree, workers: Workers, state: State, done: int) -> None:
        self.state = state
        self.done = done
        self._tree = tree
        self._workers = workers

    def _active(self) -> Bools:
        active = self.state.last_good >= _ACTIVE_SINCE * self.done
        for seat in self.state.seats:
            active |= (seat.mixes > 0) | (seat.regrets > 0)
        return active

    def _play(self, iterations: int, after_each: Callable[[], None]) -> None:
        play = _SelfPlay(active_game(self._tree, self._active(), self._workers), self.state, self._workers)
        for _ in range(iterations):
            self.done += 1
            play.iterate(weight=float(self.done**_AVERAGING_POWER))
            after_each()
        play.copy_into(self.state)

    def run_to_next_check(self, after_each: Callable[[], None]) -> float:
        """Iterate for a while. Returns the exact exploitability of the strategy then."""
        self._play(int(np.clip(self.done * _CHECK_GROWTH, *_CHECK_GAPS)), after_each)
        if self.done < _WARM_UP:
            for seat in self.state.seats:
                seat.regrets[:] *= _KEPT_IN_WARM_UP
        gain, losses = best_against(self._tree, self._tree.normalised(self.state.total), self._workers)
        largest_payoff = self._tree.public.endgame.max()
        self.state.last_good[losses <= _NEARLY_BEST * largest_payoff] = self.done
        return max(gain, 0.0)  # rounding may leave it just below

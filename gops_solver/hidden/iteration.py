"""Predictive CFR+ with alternating seats, in which bids that are clearly bad sleep.

Between two checks, only the game of the bids that are awake is played. A check is an exact best reply over the whole
tree: it gives the exploitability, and wakes every bid that does nearly as well as the best. So nothing else here has
to be right for the result to be. The course of a solve never depends on the clock or the tolerance.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Bools
from gops_solver.hidden.awake import AwakeGame, Branch, awake_game
from gops_solver.hidden.entries import ASLEEP, add_payoffs
from gops_solver.hidden.learning import Seat, add_reach, learn
from gops_solver.hidden.public import Floats
from gops_solver.hidden.response import best_bids
from gops_solver.hidden.sweep import best_against
from gops_solver.hidden.tree import START, Tree
from gops_solver.hidden.workers import Workers

# These were chosen by trial at 6 and 7 cards, to win in descending order.
_PREDICTION = 0.6
_AVERAGING_POWER = 4  # iteration t counts t ** 4 times in the average
_NEARLY_BEST = 0.02  # of the largest payoff: a bid that loses more than this against the average may sleep
_AWAKE_SINCE = 0.3  # but only if it has at every check since this share of the iterations; else the seats cycle
_CHECK_GROWTH = 0.1  # the iterations between checks, as a share of those so far
_CHECK_GAPS = 3, 1000  # and their least and greatest number
_WARM_UP = 300  # iterations; the large regrets of their wild play would slow every later step
_KEPT_IN_WARM_UP = 0.7  # so each check until then keeps only this share of them

_NEVER = -1.0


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
        """Both seats begin as the best reply to random bids, and all other bids sleep."""
        _, losses = best_against(tree, tree.normalised(np.zeros(len(tree.card))), workers)
        mixes = best_bids(tree, losses)
        zeros = partial(np.zeros, len(mixes))
        return cls(zeros(), mixes, mixes.copy(), zeros(), zeros(), last_good=np.full(len(mixes), _NEVER))

    @property
    def seats(self) -> tuple[Seat, Seat]:
        return Seat(self.first_mixes, self.first_regrets), Seat(self.second_mixes, self.second_regrets)


class _SelfPlay:
    """The iterations between two checks, on copies of the state's arrays that hold only the places of this game."""

    def __init__(self, game: AwakeGame, state: State, workers: Workers) -> None:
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
        awake = np.flatnonzero(self._game.places != ASLEEP)
        state.total[awake] += self._total[self._game.places[awake]]


class Iteration:
    def __init__(self, tree: Tree, workers: Workers, state: State, done: int) -> None:
        self.state = state
        self.done = done
        self._tree = tree
        self._workers = workers

    def _awake(self) -> Bools:
        awake = self.state.last_good >= _AWAKE_SINCE * self.done
        for seat in self.state.seats:
            awake |= (seat.mixes > 0) | (seat.regrets > 0)
        return awake

    def _play(self, iterations: int, after_each: Callable[[], None]) -> None:
        play = _SelfPlay(awake_game(self._tree, self._awake(), self._workers), self.state, self._workers)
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

"""Run the passes over a tree, on threads if it is large enough to repay them.

A thread takes the branch under one first bid. Branches share nothing that is written, so the number of threads does
not change a single bit of the result.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Bools
from gops_solver.hidden.meeting import VISIT, Records, Scratch, meet
from gops_solver.hidden.passes import Spreading, back_up_best, spread
from gops_solver.hidden.public import ENDGAME, Floats
from gops_solver.hidden.size import SEQUENCES_FOR_THREADS
from gops_solver.hidden.tree import START, Tree
from gops_solver.solver.threads import run_on_threads

BackUp = Callable[[Records, Floats], None]
"""One of `passes`, given the visits and the values."""


class _Share(NamedTuple):
    """The work of one task."""

    first_bids: range
    scratch: Scratch


def _first_round(tree: Tree) -> Records:
    nodes = tree.first_bids[:: tree.cards]
    return np.array([(node, START, tree.cards, 1 / len(nodes)) for node in nodes], VISIT)


class Sweep:
    """The buffers for setting one seat against the other."""

    def __init__(self, tree: Tree, jobs: int, heartbeat: Callable[[], None]) -> None:
        """`heartbeat` is called now and then during a long pass, and may raise to stop it."""
        self._tree = tree
        self._jobs = jobs
        self._heartbeat = heartbeat
        self._reach = np.zeros(len(tree.card))
        self._values = np.zeros(len(tree.card))
        self._first_round = _first_round(tree)
        parts = [tree.first_bids]
        if len(tree.card) >= SEQUENCES_FOR_THREADS and tree.cards > ENDGAME:
            parts = [range(first_bid, first_bid + 1) for first_bid in tree.first_bids]
        self._shares = [_Share(part, Scratch.for_branches(tree, part)) for part in parts]

    def _for_each_share(self, work: Callable[[_Share], None]) -> None:
        if len(self._shares) == 1:
            work(self._shares[0])
            return
        tasks = [partial(lambda share, tick: work(share), share) for share in self._shares]
        run_on_threads(self._jobs, tasks, report=lambda states: self._heartbeat(), task_done=lambda place: None)

    def face(self, mixes: Floats, total: Floats | None = None, weight: float = 0.0) -> None:
        """Let the other seat play these mixes from now on. `total` gains their reach times `weight`."""
        spreading = Spreading(mixes, self._reach, self._reach if total is None else total, weight)

        def work(share: _Share) -> None:
            spread(self._tree, spreading, share.scratch.stack, share.first_bids.start, share.first_bids.stop)

        self._for_each_share(work)

    def value(self, awake: Bools, back_up: BackUp) -> float:
        """My payoff, with only the bids that are awake, when each node passes on what `back_up` says."""

        def work(share: _Share) -> None:
            first_bids, scratch = share
            visited = meet(self._tree, self._reach, awake, self._values, scratch, first_bids.start, first_bids.stop)
            back_up(scratch.visits[:visited], self._values)

        self._for_each_share(work)
        self._values[START] = 0.0
        back_up(self._first_round, self._values)
        return float(self._values[START])

    def best_reply(self, mixes: Floats) -> tuple[float, Floats]:
        """What the best reply to these mixes earns, and by sequence what that bid loses beside the best one.

        The losses are 0 where the mixes never lead, and last only until the next pass.
        """
        self.face(mixes)
        self._values.fill(0.0)
        return self.value(np.ones(len(mixes), bool), back_up_best), self._values

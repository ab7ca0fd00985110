"""Backward induction: the one loop over layers, whatever runs the shards and wherever they are kept."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Protocol

from gops_solver.solver.blocks import Block
from gops_solver.solver.cost import core_seconds_of_shards, layer_cost
from gops_solver.solver.plan import Plan, shard_purses
from gops_solver.solver.shard import Tick, solve_shard
from gops_solver.solver.threads import Report, Task, TaskDone, run_on_threads
from gops_solver.support.progress import Progress

Cuts = Mapping[int, Sequence[int]]
"""By layer, the prize mask with which each shard begins."""

Layer = dict[tuple[int, int], tuple[Block, float]]
"""By prize mask and pot, a block and its error bound."""

Runner = Callable[[Sequence[Task], Report, TaskDone], None]
"""Runs one layer's tasks to their end: `run_on_threads` or `run_on_cluster`, with its first argument given."""

_BLOCK_OBJECT_BYTES = 1000  # Python's own objects for a block and its arrays


class Destination(Protocol):
    """Where solved shards go, and where the next layer reads them: a table on disk, or memory."""

    cuts: Cuts

    def task(self, k: int, index: int) -> Task:
        """The work of solving and storing a shard. For a cluster it must be small to pickle."""

    def shard_done(self, k: int, index: int) -> None:
        """Follows each finished task, in this process and one call at a time."""


def run_layers(
    plan: Plan, to_solve: Mapping[int, Sequence[int]], destination: Destination, run: Runner, progress: Progress
) -> None:
    """Solve the shards whose indexes `to_solve` gives by layer, the lowest layer first.

    Progress is told in estimated seconds, since a state takes longer in a higher layer.
    """
    costs = {k: layer_cost(plan, k) for k in to_solve}
    seconds = {k: core_seconds_of_shards(plan, k, destination.cuts[k], to_solve[k]) for k in to_solve}
    total_seconds = sum(seconds.values()) or 1.0

    def report(k: int, states_done: int) -> None:
        in_lower_layers = sum(seconds[lower] for lower in to_solve if lower < k)
        in_this_layer = costs[k].core_seconds * states_done / max(costs[k].states, 1)
        progress(in_lower_layers + min(in_this_layer, seconds[k]), total_seconds)

    def task_done(k: int, place: int) -> None:
        destination.shard_done(k, to_solve[k][place])

    for k in sorted(to_solve):
        tasks = [destination.task(k, index) for index in to_solve[k]]
        run(tasks, partial(report, k), partial(task_done, k))


class _InMemory:
    """A `Destination` that drops its lowest layers whenever the finished ones take more than `room` bytes."""

    def __init__(self, plan: Plan, cuts: Cuts, room: int) -> None:
        self.cuts = cuts
        self.layers: dict[int, Layer] = {k: {} for k in cuts}
        self._plan = plan
        self._room = room
        self._shards_left = {k: len(cuts[k]) for k in cuts}
        self._finished_bytes: dict[int, int] = {}

    @property
    def size(self) -> int:
        return sum(self._finished_bytes.values())

    def task(self, k: int, index: int) -> Task:
        return partial(self._solve, k, index)

    def shard_done(self, k: int, index: int) -> None:
        self._shards_left[k] -= 1
        if self._shards_left[k]:
            return
        self._finished_bytes[k] = self._bytes_of(k)
        while self.size > self._room and (lowest := min(self.layers)) < k:  # the next layer reads layer k
            del self.layers[lowest]
            del self._finished_bytes[lowest]

    def _solve(self, k: int, index: int, tick: Tick) -> None:
        purses = shard_purses(self._plan.stakes[k], self.cuts[k], index)
        shard = solve_shard(self._plan, k, purses, lambda prizes, pot: self.layers[k - 1][prizes, pot], tick)
        self.layers[k].update({purse: (block, shard.error_bound) for purse, block in shard.blocks.items()})

    def _bytes_of(self, k: int) -> int:
        layer = self.layers[k]
        array_bytes = sum(array.nbytes for block, _ in layer.values() for array in block)
        return array_bytes + _BLOCK_OBJECT_BYTES * len(layer) + self._plan.matchups[k].numbers.nbytes


def solve_in_memory(plan: Plan, cuts: Cuts, jobs: int, room: int, progress: Progress) -> tuple[dict[int, Layer], int]:
    """The highest of these layers, with as many under it as fit in `room` bytes; and the bytes that they take."""
    memory = _InMemory(plan, cuts, room)
    every_shard = {k: range(len(cuts[k])) for k in cuts}
    run_layers(plan, every_shard, memory, partial(run_on_threads, jobs), progress)
    return memory.layers, memory.size

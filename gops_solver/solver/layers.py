"""Backward induction: the one loop over layers, whatever runs the shards and wherever they are kept."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from gops_solver.progress import Progress
from gops_solver.solver.blocks import Block
from gops_solver.solver.cost import layer_cost
from gops_solver.solver.plan import Plan, shard_purses, states_before
from gops_solver.solver.shard import Tick, solve_shard
from gops_solver.solver.threads import Task, run_on_threads

Cuts = Mapping[int, Sequence[int]]
"""By layer, the prize mask with which each shard begins."""

Layer = dict[tuple[int, int], tuple[Block, float]]
"""By prize mask and pot, a block and its error bound."""

Runner = Callable[[Sequence[Task], Callable[[int], None], Callable[[int], None]], None]
"""Runs tasks. It tells one callback the states finished so far, and the other the place of each finished task."""

_BLOCK_BYTES = 1000  # Python's own objects for a block and its arrays


def share_of_layer(plan: Plan, k: int, cuts: Sequence[int], shards: Sequence[int]) -> float:
    before = states_before(plan, k)
    ranges = (shard_purses(plan.stakes[k], cuts, index) for index in shards)
    return float(sum(before[purses.stop] - before[purses.start] for purses in ranges) / max(before[-1], 1))


def on_threads(jobs: int) -> Runner:
    return lambda tasks, report, task_done: run_on_threads(tasks, jobs, report, task_done)


def run_layers(
    plan: Plan,
    cuts: Cuts,
    wanted: Mapping[int, Sequence[int]],
    work: Callable[[int, int, Tick], None],
    run: Runner,
    progress: Progress,
    shard_done: Callable[[int, int], None],
) -> None:
    """Call `work(layer, index, tick)` for the wanted shards of each layer, the lowest layer first.

    `shard_done(layer, index)` follows each one, in this process and one call at a time.
    """
    costs = {k: layer_cost(plan, k) for k in wanted}
    seconds = {k: costs[k].core_seconds * share_of_layer(plan, k, cuts[k], wanted[k]) for k in wanted}
    total = sum(seconds.values()) or 1.0

    def report(k: int, states: int) -> None:
        here = min(seconds[k], costs[k].core_seconds * states / max(costs[k].states, 1))
        progress(sum(seconds[lower] for lower in wanted if lower < k) + here, total)

    def task_done(k: int, at: int) -> None:
        shard_done(k, wanted[k][at])

    for k in sorted(wanted):
        run([partial(work, k, index) for index in wanted[k]], partial(report, k), partial(task_done, k))


def _size(layer: Layer) -> int:
    return sum(_BLOCK_BYTES + sum(array.nbytes for array in block) for block, _ in layer.values())


def solve_in_memory(plan: Plan, cuts: Cuts, jobs: int, room: int, progress: Progress) -> tuple[dict[int, Layer], int]:
    """The highest of these layers, with as many under it as fit in `room` bytes; and the bytes that they take."""
    layers: dict[int, Layer] = {k: {} for k in cuts}
    shards_left = {k: len(cuts[k]) for k in cuts}
    sizes: dict[int, int] = {}

    def work(k: int, index: int, tick: Tick) -> None:
        purses = shard_purses(plan.stakes[k], cuts[k], index)
        shard = solve_shard(plan, k, purses, lambda prizes, pot: layers[k - 1][prizes, pot], tick)
        layers[k].update({purse: (block, shard.error_bound) for purse, block in shard.blocks.items()})

    def shard_done(k: int, index: int) -> None:
        shards_left[k] -= 1
        if shards_left[k]:
            return
        sizes[k] = _size(layers[k]) + plan.matchups[k].numbers.nbytes
        while len(sizes) > 1 and sum(sizes.values()) > room:
            lowest = min(sizes)
            del layers[lowest], sizes[lowest]

    run_layers(plan, cuts, {k: range(len(cuts[k])) for k in cuts}, work, on_threads(jobs), progress, shard_done)
    return layers, sum(sizes.values())

"""What a solve will take. States and games are counted; time, disk and memory come from models of measured runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gops_solver.errors import InputError
from gops_solver.game.rules import has_pot
from gops_solver.integers import whole_number
from gops_solver.matrix.lanes import Array
from gops_solver.quantities import size_text
from gops_solver.resources import usable_memory
from gops_solver.solver.plan import Plan, matchups_meeting, prizes_showing, shard_purses, states_before, values_held
from gops_solver.solver.stakes import lead_limit

_INDEX_BYTES = 56  # a block's entry and padding
_HEADER_BYTES = 400  # a shard's own
_MEMORY_SHARE = 0.6
_PROCESS_BYTES = 300_000_000  # Python, NumPy and the compiler


@dataclass(frozen=True)
class LayerCost:
    states: int
    matrix_games: int
    disk_bytes: float
    core_seconds: float


def _undecided_share(plan: Plan, k: int) -> Array:
    """For each of the stakes, the share of matchups in which it is neither won nor lost. Fitted to solved tables."""
    stakes = plan.stakes[k]
    stretch = abs(stakes.leads) / np.repeat(lead_limit(plan.rules, stakes.prizes, stakes.pots) + 1, stakes.sizes)
    halfway = k / (17 if has_pot(plan.rules) else 19)
    return 1 / (1 + np.exp((stretch - halfway) / 0.14))


def layer_cost(plan: Plan, k: int) -> LayerCost:
    stakes, showing = plan.stakes[k], prizes_showing(plan, k)
    each, indexes = matchups_meeting(plan, k)[stakes.ties], _INDEX_BYTES * len(stakes.prizes)
    states = int(each.sum())
    if plan.rules.objective == "points":
        disk, nanoseconds = 8.0 * states, states * (30 + 1.9 * k * k)
    else:
        undecided = float(each @ _undecided_share(plan, k))
        rows = float(np.maximum.reduceat(each, stakes.starts[:-1][np.diff(stakes.starts) > 0]).sum()) if states else 0
        disk, nanoseconds = 4 * undecided + 6 * rows, undecided * (30 + 3.5 * k * k) + states * 10
    return LayerCost(states, states * showing, disk + indexes, nanoseconds * showing * 1e-9)


def shard_bytes(plan: Plan, k: int, cuts: Sequence[int]) -> list[int]:
    """The size of each of a layer's shards, taken to go by its share of the states."""
    before = states_before(plan, k)
    bytes_per_state = layer_cost(plan, k).disk_bytes / max(before[-1], 1)
    ranges = (shard_purses(plan.stakes[k], cuts, index) for index in range(len(cuts)))
    return [int((before[purses.stop] - before[purses.start]) * bytes_per_state) + _HEADER_BYTES for purses in ranges]


def fit_in_memory(
    plan: Plan, shards: dict[int, int], jobs: int, budget: int | None, kept: float = 0
) -> tuple[int, int]:
    """How many shards can run at once, and the bytes that they and `kept` take. `shards` counts them by layer."""
    if budget is None:
        budget, source = int(usable_memory() * _MEMORY_SHARE), "a safe share of this machine's"
    else:
        budget, source = whole_number(budget, "The memory budget, in bytes,"), "as given by --memory"
    fixed = _PROCESS_BYTES + kept + sum(matchups_meeting(plan, k)[0] * (4 * k * k + 40) for k in shards)
    each = 1 + max((8 * values_held(plan, k) / count for k, count in shards.items()), default=0)
    if fixed + each > budget:
        raise InputError(
            f"This needs {size_text(fixed + each)} of memory, and the budget is {size_text(max(budget, 0))} "
            f"({source}). Use fewer cards, or more memory: `gops solve` takes a budget as --memory."
        )
    jobs = min(jobs, int((budget - fixed) // each), max(shards.values(), default=1))
    return jobs, int(fixed + jobs * each)

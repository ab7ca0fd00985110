"""What a solve will take. States and games are counted; time, disk and memory come from models of measured runs."""

from dataclasses import dataclass

import numpy as np

from gops_solver.errors import InputError
from gops_solver.game.cards import whole_number
from gops_solver.resources import size_text, usable_memory
from gops_solver.solver.plan import Plan, matchups_meeting, prizes_showing, values_held
from gops_solver.solver.stakes import reach

_MEMORY_SHARE = 0.6
_PROCESS_BYTES = 300_000_000  # Python, NumPy and the compiler


@dataclass(frozen=True)
class LayerCost:
    states: int
    matrix_games: int
    disk_bytes: float
    core_seconds: float


def _undecided_share(k: int, stretch: np.ndarray) -> np.ndarray:
    """The share of states that are neither won nor lost, by their lead as a part of the largest that is in doubt."""
    return np.clip(1 - 1.6 / k, 0.1, 1) * (1 - stretch**2) ** 2  # type: ignore[no-any-return]


def layer_cost(plan: Plan, k: int) -> LayerCost:
    stakes, meeting, showing = plan.stakes[k], matchups_meeting(plan, k), prizes_showing(plan, k)
    each, leads = meeting[stakes.ties], np.diff(stakes.starts)
    states = int(each.sum())
    if plan.rules.objective == "points":
        return LayerCost(states, states * showing, 8 * states, states * showing * (30 + 2.0 * k * k) * 1e-9)
    limits = np.repeat(reach(plan.rules, stakes.prizes, stakes.pots), leads)
    undecided = float(each @ _undecided_share(k, abs(stakes.leads) / (limits + 1)))
    rows = float(np.maximum.reduceat(each, stakes.starts[:-1][leads > 0]).sum()) if states else 0.0
    nanoseconds = showing * (undecided * (40 + 3.5 * k * k) + states * 10)
    return LayerCost(states, states * showing, 4 * undecided + 6 * rows, nanoseconds * 1e-9)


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
            f"({source}). Use fewer cards, or give `gops solve` a larger --memory."
        )
    jobs = min(jobs, int((budget - fixed) // each), max(shards.values(), default=1))
    return jobs, int(fixed + jobs * each)

"""The game under one position, solved on demand: the same sweep as for a table, from another root and in memory."""

import math
from dataclasses import dataclass

import numpy as np

from gops_solver.errors import NotSolved
from gops_solver.game.cards import to_mask, without
from gops_solver.game.position import Position, require_showing
from gops_solver.game.rules import Rules, as_options
from gops_solver.matrix.fallback import Floats
from gops_solver.progress import Progress
from gops_solver.quantities import duration_text
from gops_solver.resources import job_count, usable_memory
from gops_solver.solver.cost import fit_in_memory, layer_cost
from gops_solver.solver.layers import solve_in_memory
from gops_solver.solver.plan import Plan, cut_layer, plan_for
from gops_solver.tablebase.lookup import Values, position_columns, read_matrices

_MOST_KEPT_BYTES = 1_000_000_000
_MOST_KEPT_SHARE = 0.125  # of the machine's memory


@dataclass(frozen=True, eq=False)
class Subgame:
    """It holds the layer under its root, and as many more as fit in the memory for subgames.

    The lowest layers are the ones to go: the game reaches them last, and then a smaller root solves them cheaply.
    """

    values: Values
    size: int
    """In bytes."""


def subgame_memory() -> int:
    """The bytes that all of a process's kept subgames may take together."""
    return min(_MOST_KEPT_BYTES, int(usable_memory() * _MOST_KEPT_SHARE))


def read_matrix(values: Values, rules: Rules, position: Position) -> tuple[Floats, float] | None:
    """A position's payoff matrix and the error bound of its cells, if `values` holds them all."""
    showing, size = require_showing(position), len(position.prizes)
    row = position_columns(
        rules, to_mask(position.mine), to_mask(position.theirs), position.lead, showing, position.pot
    )
    out = np.empty((1, size, size))
    bound = read_matrices(values, rules, to_mask(without(position.prizes, showing)), row, out)
    return None if bound is None or math.isnan(out.sum()) else (out[0], bound)


def _cuts(plan: Plan) -> dict[int, tuple[int, ...]]:
    """The layers under the root's own, which is never needed."""
    return {k: cut_layer(plan, k) for k in range(1, len(plan.root.prizes))}


def seconds_to_solve(root: Position, rules: Rules, jobs: int | None) -> float:
    plan, jobs = plan_for(rules, root), job_count(jobs)
    return sum(layer_cost(plan, k).core_seconds / min(jobs, len(cuts)) for k, cuts in _cuts(plan).items())


def refuse_long_solve(root: Position, rules: Rules, jobs: int | None, max_seconds: float) -> None:
    if len(root.prizes) > 1 and (seconds := seconds_to_solve(root, rules, jobs)) > max_seconds:
        raise NotSolved(
            f"No stored table holds this position, and solving it takes about {duration_text(seconds)}. "
            f"Run `gops strategy` with --max-seconds {seconds * 1.1 + 1:.0f} to solve just this one. "
            f"If a real game can reach it, a whole table (`gops solve{as_options(rules)}`) covers it too."
        )


def can_keep_whole(root: Position, rules: Rules) -> bool:
    plan = plan_for(rules, root)
    return sum(layer_cost(plan, k).disk_bytes for k in range(1, len(root.prizes))) <= subgame_memory()


def solve_subgame(root: Position, rules: Rules, jobs: int | None, progress: Progress) -> Subgame:
    if len(root.prizes) == 1:
        return Subgame(Values(lambda prizes, pot: None, 0), 0)
    plan = plan_for(rules, root)
    cuts = _cuts(plan)
    room = subgame_memory()
    expected = [layer_cost(plan, k).disk_bytes for k in cuts]
    held = min(sum(expected), max(room, max(expected)) + max(expected))
    jobs, _ = fit_in_memory(plan, {k: len(cuts[k]) for k in cuts}, job_count(jobs), None, held)

    layers, size = solve_in_memory(plan, cuts, jobs, room, progress)
    blocks = {purse: found for layer in layers.values() for purse, found in layer.items()}
    numbers = {k: plan.matchups[k].numbers for k in layers}
    return Subgame(Values(lambda prizes, pot: blocks.get((prizes, pot)), plan.length, numbers), size)

"""One position solved on demand: the same sweep as for a table, from another root and kept in memory."""

import math

import numpy as np

from gops_solver.errors import NotSolved
from gops_solver.game.cards import to_mask, without
from gops_solver.game.position import Position, require_showing, turn_up
from gops_solver.game.rules import Rules, as_options, can_show
from gops_solver.matrix.fallback import Floats
from gops_solver.progress import Progress
from gops_solver.resources import duration_text, job_count
from gops_solver.solver.cost import fit_in_memory, layer_cost
from gops_solver.solver.layers import solve_in_memory
from gops_solver.solver.plan import cut_layer, plan_for
from gops_solver.tablebase.lookup import Values, position_columns, read_matrices


def read_matrix(values: Values, rules: Rules, position: Position) -> tuple[Floats, float] | None:
    """A position's payoff matrix and the error bound of its cells, if `values` holds them all."""
    showing, size = require_showing(position), len(position.prizes)
    row = position_columns(
        rules, to_mask(position.mine), to_mask(position.theirs), position.lead, showing, position.pot
    )
    out = np.empty((1, size, size))
    bound = read_matrices(values, rules, to_mask(without(position.prizes, showing)), row, out)
    return None if bound is None or math.isnan(out.sum()) else (out[0], bound)


def _values_under(root: Position, rules: Rules, max_seconds: float, jobs: int | None, progress: Progress) -> Values:
    size = len(root.prizes)
    if size == 1:
        return Values(lambda prizes, pot: None, 0)
    plan = plan_for(rules, root)
    cuts, costs = {k: cut_layer(plan, k) for k in range(1, size)}, [layer_cost(plan, k) for k in range(1, size)]
    jobs = job_count(jobs)
    seconds = sum(cost.core_seconds / min(jobs, len(cuts[k])) for k, cost in enumerate(costs, 1))
    if seconds > max_seconds:
        raise NotSolved(
            f"No stored table holds this position, and solving it takes about {duration_text(seconds)}. "
            f"Run `gops solve{as_options(rules)}` for every position of a real game, "
            f"or `gops strategy` with --max-seconds {seconds * 1.1:.0f} for this one."
        )
    kept = 2 * max(cost.disk_bytes for cost in costs)
    jobs, _ = fit_in_memory(plan, {k: len(cuts[k]) for k in cuts}, jobs, None, kept)
    blocks = solve_in_memory(plan, cuts, jobs, progress)
    return Values(lambda prizes, pot: blocks.get((prizes, pot)), plan.length, plan.matchups[size - 1].numbers)


def solve_position(
    root: Position, rules: Rules, max_seconds: float, jobs: int | None, progress: Progress
) -> dict[Position, tuple[Floats, float]]:
    """The payoff matrix and its cells' error bound for the prize showing, or else for each that can show."""
    values, solved = _values_under(root, rules, max_seconds, jobs, progress), {}
    for prize in (root.showing,) if root.showing else can_show(rules, root.prizes):
        found = read_matrix(values, rules, position := turn_up(root, prize))
        assert found is not None, "a root's own children are always solved"
        solved[position] = found
    return solved

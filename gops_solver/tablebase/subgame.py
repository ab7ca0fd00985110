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
from gops_solver.solver.plan import Plan, cut_layer, plan_for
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


def _cuts(plan: Plan) -> dict[int, tuple[int, ...]]:
    """The layers under the root's own, which is never needed."""
    return {k: cut_layer(plan, k) for k in range(1, len(plan.root.prizes))}


def seconds_to_solve(root: Position, rules: Rules, jobs: int | None) -> float:
    plan, jobs = plan_for(rules, root), job_count(jobs)
    return sum(layer_cost(plan, k).core_seconds / min(jobs, len(cuts)) for k, cuts in _cuts(plan).items())


def _values_under(root: Position, rules: Rules, max_seconds: float, jobs: int | None, progress: Progress) -> Values:
    if len(root.prizes) == 1:
        return Values(lambda prizes, pot: None, 0)
    if (seconds := seconds_to_solve(root, rules, jobs)) > max_seconds:
        raise NotSolved(
            f"No stored table holds this position, and solving it takes about {duration_text(seconds)}. "
            f"Run `gops strategy` with --max-seconds {seconds * 1.1 + 1:.0f} to solve just this one. "
            f"If a real game can reach it, `gops solve{as_options(rules)}` covers it too."
        )
    cuts = _cuts(plan := plan_for(rules, root))
    kept = 2 * max(layer_cost(plan, k).disk_bytes for k in cuts)
    jobs, _ = fit_in_memory(plan, {k: len(cuts[k]) for k in cuts}, job_count(jobs), None, kept)
    blocks = solve_in_memory(plan, cuts, jobs, progress)
    return Values(lambda prizes, pot: blocks.get((prizes, pot)), plan.length, plan.matchups[max(cuts)].numbers)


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

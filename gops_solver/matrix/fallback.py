"""The careful solvers, for the rare game that the kernel cannot certify."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gops_solver.matrix.certificate import MAX_GAP
from gops_solver.matrix.rational import solve_rational
from gops_solver.support.errors import GopsError

Floats = NDArray[np.float64]

Solver = Callable[[Floats], tuple[Floats, Floats] | None]
"""Proposes weights for the rows and for the columns, or gives up."""

_TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def by_highs(matrix: Floats) -> tuple[Floats, Floats] | None:
    from scipy.optimize import linprog

    # HiGHS drops tiny coefficients and its tolerances are absolute, so give it payoffs from 1 to 2.
    scaled = 1 + (matrix - matrix.min()) / (np.ptp(matrix) or 1)
    m, n = matrix.shape
    result = linprog(-np.ones(n), A_ub=scaled, b_ub=np.ones(m), method="highs-ds", options=_TOLERANCES)
    return (-result.ineqlin.marginals, result.x) if result.success else None


def by_fractions(matrix: Floats) -> tuple[Floats, Floats]:
    _, x, y = solve_rational([[Fraction(cell) for cell in row] for row in matrix.tolist()])
    return np.array(x, float), np.array(y, float)


CHAIN: tuple[Solver, ...] = by_highs, by_fractions


def _as_mix(weights: Floats) -> Floats:
    positive: Floats = weights.clip(0)
    return positive / float(positive.sum())


def solve_carefully(matrix: Floats) -> tuple[float, float, Floats, Floats]:
    """The value, the gap and both mixes, from the first solver in the chain whose answer is certified."""
    solvers = CHAIN if np.isfinite(matrix).all() else ()
    for solver in solvers:
        weights = solver(matrix)
        if weights is None:
            continue
        x, y = map(_as_mix, weights)
        lower = float((x @ matrix).min())
        upper = float((matrix @ y).max())
        if upper - lower <= MAX_GAP:
            return (lower + upper) / 2, upper - lower, x, y
    raise GopsError(
        f"No solver could certify this matrix game, so it has no value. Please report it: {matrix.tolist()}"
    )

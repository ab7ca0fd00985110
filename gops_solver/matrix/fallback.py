"""The careful solvers, for the rare game that the kernel cannot certify."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gops_solver.errors import GopsError
from gops_solver.matrix.certificate import MAX_GAP
from gops_solver.matrix.rational import solve_rational

Floats = NDArray[np.float64]
Mixes = tuple[Floats, Floats] | None


def by_highs(matrix: Floats) -> Mixes:
    from scipy.optimize import linprog

    # HiGHS drops tiny coefficients and its tolerances are absolute, so give it payoffs from 1 to 2.
    scaled = 1 + (matrix - matrix.min()) / (np.ptp(matrix) or 1)
    m, n = matrix.shape
    tolerances = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    result = linprog(-np.ones(n), A_ub=scaled, b_ub=np.ones(m), method="highs-ds", options=tolerances)
    return (-result.ineqlin.marginals, result.x) if result.success else None


def by_fractions(matrix: Floats) -> Mixes:
    _, x, y = solve_rational([[Fraction(cell) for cell in row] for row in matrix.tolist()])
    return np.array(x, float), np.array(y, float)


CHAIN: tuple[Callable[[Floats], Mixes], ...] = by_highs, by_fractions


def solve_carefully(matrix: Floats) -> tuple[float, float, Floats, Floats]:
    """The value, the gap and both mixes, from the first solver in the chain whose answer is certified."""
    for solver in CHAIN if np.isfinite(matrix).all() else ():
        if mixes := solver(matrix):
            x, y = (weights / weights.sum() for weights in (mix.clip(0) for mix in mixes))
            lower, upper = float((x @ matrix).min()), float((matrix @ y).max())
            if upper - lower <= MAX_GAP:
                return (lower + upper) / 2, upper - lower, x, y
    raise GopsError(
        f"No solver could certify this matrix game, so it has no value. Please report it: {matrix.tolist()}"
    )

"""A shortcut past the simplex: guess which rows and columns the equilibrium uses, and solve for their weights.

Games that differ only a little mostly share their support, and with one support for all lanes there is nothing to
search for. A wrong guess just fails its certificate, and so does a zero pivot: no rows are swapped to avoid one.
"""

from typing import NamedTuple

from gops_solver.matrix.certificate import PerBid, certify, clear_weights
from gops_solver.matrix.jit import inlined, step
from gops_solver.matrix.lanes import WIDTH, Array, Board, Lanes, board, keep_loops_rolled, line
from gops_solver.matrix.simplex import Simplex


class Support(NamedTuple):
    """Room for the rows and the columns that are played. There are as many of the one as of the other."""

    rows: Array
    columns: Array


@step
def read_support(simplex: Simplex, m: int, n: int, lane: int, support: Support) -> int:
    """List the rows and the columns of one lane's final basis, and count them."""
    rows = 0
    for j in range(n):
        row = simplex.column_labels[j][lane]
        if 0 <= row < m:
            support.rows[rows] = row
            rows += 1
    columns = 0
    for i in range(m):
        column = simplex.row_labels[i][lane] - WIDTH
        if 0 <= column < n:
            support.columns[columns] = column
            columns += 1
    return min(rows, columns)


@inlined
def _set_up(payoffs: Board, support: Support, last: int, system: Board) -> None:
    """Every bid of the support must earn as much as its last one, whose weight is what the others leave of 1.

    So the system holds the payoffs less those of the last row and column. Its own last column and row are the
    right-hand sides, for the two players.
    """
    rows, columns = support
    corner = payoffs[rows[last], columns[last]]
    for j in range(last):
        system[last, j] = corner - payoffs[rows[last], columns[j]]
    system[last, last] = 0
    for i in range(last):
        edge = payoffs[rows[i], columns[last]]
        system[i, last] = corner - edge
        for j in range(last):
            system[i, j] = payoffs[rows[i], columns[j]] - edge + system[last, j]


@inlined
def _weigh(payoffs: Board, support: Support, size: int, weights: PerBid) -> None:
    """One Gaussian elimination serves both players, since each one's system is the other's transposed."""
    last = size - 1
    system = board(payoffs)
    _set_up(payoffs, support, last, system)

    inverses = line(payoffs)
    for t in range(last):
        inverses[t] = 1.0 / system[t, t]
        for i in range(t + 1, size):
            factor = system[i, t] * inverses[t]
            for j in range(t + 1, size):
                system[i, j] -= factor * system[t, j]

    x = line(payoffs)
    y = line(payoffs)
    x[last] = 1
    y[last] = 1
    for t in range(last - 1, -1, -1):
        row_rest = system[last, t]
        column_rest = system[t, last]
        for later in range(t + 1, last):
            row_rest -= system[later, t] * x[later]
            column_rest -= system[t, later] * y[later]
        x[t] = row_rest * inverses[t]
        y[t] = column_rest * inverses[t]
        x[last] -= x[t]
        y[last] -= y[t]

    for t in range(size):
        weights.rows[support.rows[t]] = x[t]
        weights.columns[support.columns[t]] = y[t]


@step
def _weigh_any_size(payoffs: Board, support: Support, size: int, weights: PerBid) -> None:
    keep_loops_rolled()
    if size:  # a simplex that failed at once leaves no support
        _weigh(payoffs, support, size, weights)


@step
def _certify_any_size(payoffs: Board, m: int, n: int, weights: PerBid) -> tuple[Lanes, Lanes]:
    keep_loops_rolled()
    return certify(payoffs, m, n, weights)


@step
def try_support(payoffs: Board, m: int, n: int, support: Support, size: int) -> tuple[Lanes, Lanes]:
    """Each lane's value and gap, if its equilibrium has this support. The common sizes have unrolled code."""
    weights = PerBid(line(payoffs), line(payoffs))
    clear_weights(weights, m, n)
    if size == 3:
        _weigh(payoffs, support, 3, weights)
    elif size == 4:
        _weigh(payoffs, support, 4, weights)
    elif size == 5:
        _weigh(payoffs, support, 5, weights)
    elif size == 6:
        _weigh(payoffs, support, 6, weights)
    else:
        _weigh_any_size(payoffs, support, size, weights)

    if n == 5:
        return certify(payoffs, m, 5, weights)
    if n == 6:
        return certify(payoffs, m, 6, weights)
    if n == 7:
        return certify(payoffs, m, 7, weights)
    if n == 8:
        return certify(payoffs, m, 8, weights)
    return _certify_any_size(payoffs, m, n, weights)

"""From a final tableau to both players' weights in double precision.

The tableau holds the inverse of its basis, so one step of iterative refinement, with the residual in double
precision, about doubles the number of right digits. That is what lets the pivots run in single precision.

A *place* is a row or a column of the tableau, and its label says which of the game's rows or columns is there. The
game's rows that are played stand in the tableau's columns, and the game's columns that are played in its rows.
"""

from gops_solver.matrix.certificate import PerBid, certify, clear_weights, weigh_payoffs
from gops_solver.matrix.jit import inlined, step
from gops_solver.matrix.lanes import WIDTH, Board, Lanes, Line, keep_loops_rolled, like, line, where
from gops_solver.matrix.simplex import Simplex, run_simplex

_Moved = tuple[Lanes, Lanes]  # the scale and the shift that the tableau's payoffs were given


@inlined
def _add_to_weights(simplex: Simplex, m: int, n: int, by_place: PerBid, weights: PerBid) -> None:
    """`by_place.rows` has a change for each column of the tableau, and `by_place.columns` for each of its rows."""
    column_changes = line(simplex.tableau)
    for j in range(n):
        column_changes[j] = 0
    for i in range(m):
        row_change = like(simplex.tableau, 0)
        for j in range(n):
            row_change = where(simplex.column_labels[j] == i, by_place.rows[j], row_change)
            column_changes[j] = where(simplex.row_labels[i] == WIDTH + j, by_place.columns[i], column_changes[j])
        weights.rows[i] += row_change
    for j in range(n):
        weights.columns[j] += column_changes[j]


@inlined
def _total(weights: Line, count: int) -> Lanes:
    total = like(weights, 0)
    for at in range(count):
        total += weights[at]
    return total


@inlined
def _find_residuals(payoffs: Board, m: int, n: int, moved: _Moved, weights: PerBid, residuals: PerBid) -> None:
    """Each row and column that is played should be worth exactly 1 in the moved game. Find by how much each misses."""
    scale, shift = moved
    row_target = 1.0 - _total(weights.columns, n) * shift
    column_target = 1.0 - _total(weights.rows, m) * shift
    earned = PerBid(line(payoffs), line(payoffs))
    weigh_payoffs(payoffs, m, n, weights, earned)
    for i in range(m):
        residuals.rows[i] = row_target - earned.rows[i] * scale
    for j in range(n):
        residuals.columns[j] = column_target - earned.columns[j] * scale


@inlined
def _find_corrections(simplex: Simplex, m: int, n: int, residuals: PerBid, by_place: PerBid) -> None:
    """Multiply the residuals by the inverse of the basis, from the right and from the left."""
    tableau = simplex.tableau
    at_column = line(tableau)
    for j in range(n):
        at_column[j] = 0
        by_place.rows[j] = 0
    for i in range(m):
        for j in range(n):
            at_column[j] = where(simplex.column_labels[j] == i, residuals.rows[i], at_column[j])
    for i in range(m):
        at_row = like(tableau, 0)
        for j in range(n):
            at_row = where(simplex.row_labels[i] == WIDTH + j, residuals.columns[j], at_row)
        correction = like(tableau, 0)
        for j in range(n):
            correction += tableau[i, j] * at_column[j]
            by_place.rows[j] += at_row * tableau[i, j]
        by_place.columns[i] = correction


@inlined
def _solve(payoffs: Board, m: int, n: int, simplex: Simplex, weights: PerBid) -> tuple[Lanes, Lanes]:
    moved = run_simplex(payoffs, m, n, simplex)

    tableau = simplex.tableau
    by_place = PerBid(line(tableau), line(tableau))
    for j in range(n):
        by_place.rows[j] = tableau[m, j]
    for i in range(m):
        by_place.columns[i] = tableau[i, n]
    clear_weights(weights, m, n)
    _add_to_weights(simplex, m, n, by_place, weights)

    residuals = PerBid(line(tableau), line(tableau))
    _find_residuals(payoffs, m, n, moved, weights, residuals)
    _find_corrections(simplex, m, n, residuals, by_place)
    _add_to_weights(simplex, m, n, by_place, weights)
    return certify(payoffs, m, n, weights)


@step
def solve_lanes(payoffs: Board, m: int, n: int, simplex: Simplex, weights: PerBid) -> tuple[Lanes, Lanes]:
    """Solve the m by n game in each lane. Returns its value and its gap, and fills in the weights."""
    keep_loops_rolled()
    return _solve(payoffs, m, n, simplex, weights)


@step
def solve_lanes_unrolled(payoffs: Board, m: int, n: int, simplex: Simplex, weights: PerBid) -> tuple[Lanes, Lanes]:
    """`solve_lanes`, with unrolled code for the widths in which a large solve spends its time."""
    if n == 4:
        return _solve(payoffs, m, 4, simplex, weights)
    if n == 5:
        return _solve(payoffs, m, 5, simplex, weights)
    if n == 6:
        return _solve(payoffs, m, 6, simplex, weights)
    if n == 7:
        return _solve(payoffs, m, 7, simplex, weights)
    if n == 8:
        return _solve(payoffs, m, 8, simplex, weights)
    if n == 9:
        return _solve(payoffs, m, 9, simplex, weights)
    return solve_lanes(payoffs, m, n, simplex, weights)

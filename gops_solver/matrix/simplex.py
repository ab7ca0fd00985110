"""The simplex method on LANES games of one shape at once, in the tableau's precision.

With the payoffs moved so that the value is positive, the column player's mix is the y that maximises sum(y) under
M y <= 1, and the row player's is its dual x. The tableau is condensed: a pivot swaps a row's variable with a column's.

            n columns     n              A label names a variable:
    m rows  [   M     |   1   ]            i           the slack of the game's row i
    m       [  -1     |   0   ]            WIDTH + j   the weight y of the game's column j

Each lane pivots on its own cell, so rows and columns are picked by masks, or by multiplying with 0 and 1.
The loops over columns are the inner ones: where n is fixed they unroll, and a line stays in registers.
Nothing here is trusted, since the certificate judges whatever comes out.
"""

from typing import NamedTuple

import numpy as np

from gops_solver.matrix.jit import inlined
from gops_solver.matrix.lanes import WIDTH, Board, Lanes, Line, any_lane, least, like, line, most, rough_ratio, where

# What rounding may leave of a zero, in a tableau of each precision.
SINGLE_NOISE = 2e-7
DOUBLE_NOISE = 1e-12

_MAX_PIVOTS = 64  # a lane that cycles is left to the fallback
_LEAST_SPREAD = 0.01  # keeps the scale finite for a game with a saddle point
_NONE = -1  # in place of a row or a column


class Simplex(NamedTuple):
    tableau: Board
    row_labels: Line
    column_labels: Line
    noise: float


@inlined
def _set_up(payoffs: Board, m: int, n: int, simplex: Simplex) -> tuple[Lanes, Lanes, Lanes]:
    """Fill the tableau with M = payoffs * scale + shift, whose value lies between 1 and 2.

    Returns the scale, the shift, and the best pure reply, as the first column to enter.
    """
    tableau = simplex.tableau
    maximin = like(tableau, -np.inf)
    highest = line(tableau)
    for j in range(n):
        highest[j] = -np.inf
    for i in range(m):
        lowest = like(tableau, np.inf)
        for j in range(n):
            tableau[i, j] = payoffs[i, j]
            lowest = least(lowest, tableau[i, j])
            highest[j] = most(highest[j], tableau[i, j])
        maximin = most(maximin, lowest)

    minimax = like(tableau, np.inf)
    first = like(np.int32, 0)
    for j in range(n):
        first = where(highest[j] < minimax, j, first)
        minimax = least(highest[j], minimax)

    scale = 1.0 / (minimax - maximin + _LEAST_SPREAD)
    shift = 1.0 - maximin * scale
    for i in range(m):
        for j in range(n):
            tableau[i, j] = tableau[i, j] * scale + shift
        tableau[i, n] = 1
        simplex.row_labels[i] = i
    for j in range(n):
        tableau[m, j] = -1
        simplex.column_labels[j] = WIDTH + j
    tableau[m, n] = 0
    return scale, shift, first


@inlined
def _pick(tableau: Board, i: int, n: int, is_column: Line) -> Lanes:
    """The cell of row i in each lane's own column."""
    cell = is_column[0] * tableau[i, 0]
    for j in range(1, n):
        cell += is_column[j] * tableau[i, j]
    return cell


@inlined
def _ratio_test(simplex: Simplex, m: int, n: int, column: Lanes, u: Line, v: Line) -> Lanes:
    """Find the row that leaves when `column` enters, and swap their labels.

    The pivot's column goes to u. Its row goes to v, with 1 added in the pivot's place, and divided by the pivot.
    In a lane with no such row v is 0, so that nothing changes.
    """
    tableau = simplex.tableau
    row = like(np.int32, _NONE)
    tightest = like(tableau, 0)
    pivot = like(tableau, np.inf)
    is_column = line(tableau)
    for j in range(n + 1):
        is_column[j] = column == j
        v[j] = 0
    for i in range(m):
        u[i] = _pick(tableau, i, n, is_column)
        # The noise terms keep tiny pivots out, and favour the largest among rows that tie.
        ratio = (u[i] - simplex.noise * 10) / (most(tableau[i, n], 0.0) + simplex.noise * 0.1)
        better = tightest < ratio
        tightest = most(ratio, tightest)
        row = where(better, i, row)
        pivot = where(better, u[i], pivot)
        for j in range(n + 1):
            v[j] = where(better, tableau[i, j], v[j])
    u[m] = _pick(tableau, m, n, is_column)

    inverse = 1.0 / pivot
    for j in range(n + 1):
        v[j] = (v[j] + is_column[j]) * inverse
    return row


@inlined
def _pivot(simplex: Simplex, m: int, n: int, column: Lanes) -> Lanes:
    """Bring each lane's `column` into the basis. Returns the next one, or _NONE in the lanes that are optimal."""
    tableau = simplex.tableau
    u = line(tableau)
    v = line(tableau)
    row = _ratio_test(simplex, m, n, column, u, v)

    entering = like(np.int32, 0)
    leaving = like(np.int32, 0)
    squared_lengths = line(tableau)
    for j in range(n):
        entering = where(column == j, simplex.column_labels[j], entering)
        squared_lengths[j] = 1
        tableau[m, j] -= u[m] * v[j]

    # With 1 taken from u in the pivot's place, the whole exchange is T -= u v'.
    for i in range(m):
        factor = where(row == i, u[i] - 1.0, u[i])
        leaving = where(row == i, simplex.row_labels[i], leaving)
        simplex.row_labels[i] = where(row == i, entering, simplex.row_labels[i])
        for j in range(n):
            tableau[i, j] -= factor * v[j]
            squared_lengths[j] += tableau[i, j] * tableau[i, j]
        tableau[i, n] -= factor * v[n]

    for j in range(n):
        simplex.column_labels[j] = where(column == j, leaving, simplex.column_labels[j])
    return _steepest_edge(simplex, m, n, squared_lengths)


@inlined
def _steepest_edge(simplex: Simplex, m: int, n: int, squared_lengths: Line) -> Lanes:
    """The column that gains most for its length. Choosing so takes few pivots, and the choice need not be exact."""
    column = like(np.int32, _NONE)
    steepest = like(simplex.tableau, 0)
    for j in range(n):
        gain = least(simplex.tableau[m, j] + simplex.noise, 0.0)
        slope = rough_ratio(gain * gain, squared_lengths[j])
        column = where(steepest < slope, j, column)
        steepest = most(slope, steepest)
    return column


@inlined
def run_simplex(payoffs: Board, m: int, n: int, simplex: Simplex) -> tuple[Lanes, Lanes]:
    """Pivot until every lane looks optimal. Returns the scale and the shift that the tableau's payoffs were given."""
    scale, shift, column = _set_up(payoffs, m, n, simplex)
    for _ in range(_MAX_PIVOTS):
        column = _pivot(simplex, m, n, column)
        if not any_lane(column > _NONE):
            break
    return like(payoffs, scale), like(payoffs, shift)

"""The simplex method on LANES games of one shape at once, in the tableau's precision.

With the payoffs moved so that the value is positive, the column player's mix is the y that maximises sum(y) under
M y <= 1, and the row player's is its dual x. The tableau is condensed: a pivot swaps a row's variable with a column's.

            n columns     n              A label names a variable:
    m rows  [   M     |   1   ]            i           the slack of the game's row i
    m       [  -1     |   0   ]            WIDTH + j   the weight y of the game's column j

Each lane pivots on its own cell, so rows and columns are picked by multiplying with 0 and 1. Labels are floats for the
same reason. Changing one by a mask would compile to a masked store, which is very slow on AMD's processors.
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
_ROW_NUMBERS = np.arange(WIDTH, dtype=np.float32)  # quicker to load than to convert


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
def _ratio_test(simplex: Simplex, m: int, n: int, is_column: Line, u: Line) -> tuple[Lanes, Lanes]:
    """Copy the entering column to u. Returns the row that leaves and the pivot, or _NONE and infinity."""
    tableau = simplex.tableau
    row = like(tableau, _NONE)
    tightest = like(tableau, 0)
    pivot = like(tableau, np.inf)
    for i in range(m):
        u[i] = _pick(tableau, i, n, is_column)
        # The noise terms keep tiny pivots out, and favour the largest among rows that tie.
        ratio = (u[i] - simplex.noise * 10) / (most(tableau[i, n], 0.0) + simplex.noise * 0.1)
        better = tightest < ratio
        tightest = most(ratio, tightest)
        row = where(better, _ROW_NUMBERS[i], row)
        pivot = where(better, u[i], pivot)
    u[m] = _pick(tableau, m, n, is_column)
    return row, pivot


@inlined
def _take_row(simplex: Simplex, m: int, n: int, row: Lanes, is_column: Line, u: Line, v: Line) -> None:
    """Copy the leaving row to v, and swap its label with that of the entering column.

    In the pivot's place, 1 is added to v and taken from u. The whole exchange is then T -= u v' / pivot.
    """
    tableau = simplex.tableau
    entering = like(tableau, 0)
    for j in range(n):
        entering += is_column[j] * simplex.column_labels[j]
        v[j] = is_column[j]
    v[n] = 0

    label_change = like(tableau, 0)
    for i in range(m):
        is_row = like(tableau, row == _ROW_NUMBERS[i])
        for j in range(n + 1):
            v[j] += is_row * tableau[i, j]
        u[i] -= is_row
        change_here = is_row * (entering - simplex.row_labels[i])
        simplex.row_labels[i] += change_here
        label_change += change_here
    for j in range(n):
        simplex.column_labels[j] -= is_column[j] * label_change


@inlined
def _pivot(simplex: Simplex, m: int, n: int, column: Lanes) -> Lanes:
    """Bring each lane's `column` into the basis. Returns the next one, or _NONE in the lanes that are optimal.

    In a lane where no row leaves, the pivot is infinite, and so nothing changes.
    """
    tableau = simplex.tableau
    is_column = line(tableau)
    for j in range(n):
        is_column[j] = column == j
    u = line(tableau)
    v = line(tableau)
    row, pivot = _ratio_test(simplex, m, n, is_column, u)
    _take_row(simplex, m, n, row, is_column, u, v)

    inverse = 1.0 / pivot
    for j in range(n + 1):
        v[j] = v[j] * inverse
    squared_lengths = line(tableau)
    for j in range(n):
        tableau[m, j] -= u[m] * v[j]
        squared_lengths[j] = 1
    for i in range(m):
        factor = u[i]
        for j in range(n):
            tableau[i, j] -= factor * v[j]
            squared_lengths[j] += tableau[i, j] * tableau[i, j]
        tableau[i, n] -= factor * v[n]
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

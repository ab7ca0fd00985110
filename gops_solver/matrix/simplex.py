"""The simplex method on LANES games of one shape at once, in the tableau's precision.

With the payoffs moved so that the value is positive, the column player's mix is the y that maximises sum(y) under
M y <= 1, and the row player's is its dual x. The tableau is condensed: a pivot swaps a row's variable with a column's.

            n columns     n              A label names a variable:
    m rows  [   M     |   1   ]            i           the slack of the game's row i
    m       [  -1     |   0   ]            WIDTH + j   the weight y of the game's column j

Each lane pivots on its own cell, so a row is picked by multiplying with 0 and 1. Labels are floats for the same
reason. Changing one by a mask would compile to a masked store, which is very slow on AMD's processors.
The loops over columns are the inner ones: where n is fixed they unroll, and a line stays in registers.
Nothing here is trusted, since the certificate judges whatever comes out.
"""

from typing import NamedTuple

import numpy as np

from gops_solver.matrix.jit import inlined
from gops_solver.matrix.lanes import WIDTH, Board, Lanes, Line, count_lanes, least, like, line, most, where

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


class _Pivot(NamedTuple):
    """Each lane's next pivot. The column is _NONE in a lane that is optimal."""

    row: Lanes
    column: Lanes
    cell: Lanes
    tightness: Lanes
    """The cell over the row's right-hand side. The row where that is largest must leave."""


@inlined
def _no_row_yet(tableau: Board, column: Lanes) -> _Pivot:
    """A pivot on an infinite cell changes nothing."""
    return _Pivot(like(tableau, _NONE), column, like(tableau, np.inf), like(tableau, 0))


@inlined
def _ratio_test(simplex: Simplex, i: int, n: int, pivot: _Pivot, u: Line) -> _Pivot:
    """Copy row i's cell of the entering column to u, and move the pivot there if that row is tighter.

    It is done for each row as that is written, while the row is still in registers.
    """
    tableau = simplex.tableau
    cell = like(tableau, 0)
    for j in range(n):
        cell = where(pivot.column == j, tableau[i, j], cell)
    u[i] = cell

    # The noise terms keep tiny pivots out, and favour the largest among rows that tie.
    tightness = (cell - simplex.noise * 10) / (most(tableau[i, n], 0.0) + simplex.noise * 0.1)
    tighter = pivot.tightness < tightness
    row = where(tighter, _ROW_NUMBERS[i], pivot.row)
    return _Pivot(row, pivot.column, where(tighter, cell, pivot.cell), most(tightness, pivot.tightness))


@inlined
def _set_up(payoffs: Board, m: int, n: int, simplex: Simplex, u: Line) -> tuple[Lanes, Lanes, _Pivot]:
    """Fill the tableau with M = payoffs * scale + shift, whose value lies between 1 and 2.

    Returns the scale, the shift, and the first pivot, which is in the column of the best pure reply.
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
    best_reply, minimax = _lowest(highest, 0, n, np.inf)

    scale = 1.0 / (minimax - maximin + _LEAST_SPREAD)
    shift = 1.0 - maximin * scale
    pivot = _no_row_yet(tableau, best_reply)
    for i in range(m):
        for j in range(n):
            tableau[i, j] = tableau[i, j] * scale + shift
        tableau[i, n] = 1
        simplex.row_labels[i] = i
        pivot = _ratio_test(simplex, i, n, pivot, u)
    for j in range(n):
        tableau[m, j] = -1
        simplex.column_labels[j] = WIDTH + j
    tableau[m, n] = 0
    u[m] = -1
    return scale, shift, pivot


@inlined
def _lowest(numbers: Line, start: int, count: int, limit: float) -> tuple[Lanes, Lanes]:
    """Which of so many numbers from `start` on is lowest, and that number. If none is below the limit, it is _NONE."""
    place = like(np.int32, _NONE)
    lowest = like(numbers, limit)
    for at in range(count):
        place = where(numbers[start + at] < lowest, at, place)
        lowest = least(numbers[start + at], lowest)
    return place, lowest


@inlined
def _take_row(simplex: Simplex, m: int, n: int, pivot: _Pivot, v: Line) -> None:
    """Copy the leaving row to v, with 1 added in the pivot's place. Swap its label with that of the entering column."""
    tableau = simplex.tableau
    entering = like(tableau, 0)
    for j in range(n):
        entering = where(pivot.column == j, simplex.column_labels[j], entering)
        v[j] = pivot.column == j
    v[n] = 0

    label_change = like(tableau, 0)
    for i in range(m):
        is_row = like(tableau, pivot.row == _ROW_NUMBERS[i])
        for j in range(n + 1):
            v[j] += is_row * tableau[i, j]
        change_here = is_row * (entering - simplex.row_labels[i])
        simplex.row_labels[i] += change_here
        label_change += change_here
    for j in range(n):
        simplex.column_labels[j] -= like(tableau, pivot.column == j) * label_change


@inlined
def _exchange(simplex: Simplex, m: int, n: int, pivot: _Pivot, u: Line) -> _Pivot:
    """Make a pivot, whose column is in u. Returns the next one, and leaves its column there.

    With 1 added to the row v and taken from the column u in the pivot's place, the whole exchange is T -= u v / cell.
    The column that gains most enters next. That takes a tenth more pivots than the steepest edge, but is known
    before the other rows are written, which saves a pass over them.
    """
    tableau = simplex.tableau
    v = line(tableau)
    _take_row(simplex, m, n, pivot, v)
    inverse = 1.0 / pivot.cell
    for j in range(n + 1):
        v[j] = v[j] * inverse

    for j in range(n):
        tableau[m, j] -= u[m] * v[j]
    column, u[m] = _lowest(tableau, m * WIDTH, n, -simplex.noise)

    following = _no_row_yet(tableau, column)
    for i in range(m):
        factor = u[i] - like(tableau, pivot.row == _ROW_NUMBERS[i])
        for j in range(n + 1):
            tableau[i, j] -= factor * v[j]
        following = _ratio_test(simplex, i, n, following, u)
    return following


@inlined
def run_simplex(payoffs: Board, m: int, n: int, simplex: Simplex) -> tuple[Lanes, Lanes]:
    """Pivot until every lane looks optimal. Returns the scale and the shift that the tableau's payoffs were given."""
    u = line(simplex.tableau)
    scale, shift, pivot = _set_up(payoffs, m, n, simplex, u)
    for _ in range(_MAX_PIVOTS):
        pivot = _exchange(simplex, m, n, pivot, u)
        if not count_lanes(pivot.column > _NONE):
            break
    return like(payoffs, scale), like(payoffs, shift)

"""The simplex method on LANES games of one shape at once, in the tableau's precision.

With the payoffs moved so that the value is positive, the column player's mix is the y that maximises sum(y) under
M y <= 1, and the row player's is its dual x. The tableau is condensed: a pivot swaps a row's variable with a column's.

            n columns     n              A label names a variable:
    m rows  [   M     |   1   ]            i          the slack of the game's row i
    m       [  -1     |   0   ]            SIDE + j   the weight y of the game's column j

Each lane pivots on its own cell, so rows and columns are picked by multiplying with 0 and 1. Nothing here is trusted:
the certificate judges whatever comes out.
"""

from gops_solver.matrix.jit import step
from gops_solver.matrix.lanes import SIDE, Array, Lanes, any_lane, get, least, like, most, put, where

# The lines of the `notes` board.
ROW_LABEL, COLUMN_LABEL, _PIVOT_COLUMN, _IS_ROW, _IS_COLUMN, SPARE = range(6)

_MAX_PIVOTS = 64  # a lane that cycles is left to the fallback
_HUGE = 1e30


@step
def _set_up(payoffs: Array, m: int, n: int, tableau: Array, notes: Array) -> tuple[Lanes, Lanes, Lanes]:
    """Fill the tableau with M = payoffs * scale + shift, whose value lies between 1 and 2.

    Returns the scale, the shift, and the best pure reply, as the first column to enter.
    """
    maximin, minimax, first = like(tableau, -_HUGE), like(tableau, _HUGE), like(tableau, 0)
    for i in range(m):
        worst = like(tableau, _HUGE)
        for j in range(n):
            cell = like(tableau, get(payoffs, i, j))
            put(tableau, i, j, cell)
            worst = least(worst, cell)
        maximin = most(maximin, worst)
    for j in range(n):
        best = like(tableau, -_HUGE)
        for i in range(m):
            best = most(best, get(tableau, i, j))
        first, minimax = where(best < minimax, j, first), least(best, minimax)
    scale = 1.0 / (minimax - maximin + 0.01)
    shift = 1.0 - maximin * scale
    for i in range(m):
        for j in range(n):
            put(tableau, i, j, get(tableau, i, j) * scale + shift)
        put(tableau, i, n, 1.0)
        put(notes, ROW_LABEL, i, i)
    for j in range(n):
        put(tableau, m, j, -1.0)
        put(notes, COLUMN_LABEL, j, SIDE + j)
    put(tableau, m, n, 0.0)
    return scale, shift, first


@step
def _pivot(tableau: Array, m: int, n: int, notes: Array, column: Lanes, noise: float) -> Lanes:
    """Bring each lane's `column` into the basis. Returns the next one, or -1 in the lanes that are optimal."""
    zero, none = like(tableau, 0), like(tableau, -1)
    entering, cost = zero, zero
    for j in range(n):
        chosen = like(tableau, column == j)
        put(notes, _IS_COLUMN, j, chosen)
        entering, cost = entering + chosen * get(notes, COLUMN_LABEL, j), cost + chosen * get(tableau, m, j)
    put(notes, _IS_COLUMN, n, 0.0)

    row, tightest, pivot = none, zero, zero
    for i in range(m):
        cell = zero
        for j in range(n):
            cell = cell + get(notes, _IS_COLUMN, j) * get(tableau, i, j)
        put(notes, _PIVOT_COLUMN, i, cell)
        # The noise terms keep tiny pivots out, and favour the largest among rows that tie.
        ratio = (cell - noise * 10) / (most(get(tableau, i, n), zero) + noise * 0.1)
        better = tightest < ratio
        row, pivot, tightest = where(better, i, row), where(better, cell, pivot), most(ratio, tightest)
    inverse = where(none < row, 1.0 / pivot, zero)

    # With u = column - e_row and v = (row + e_column) / pivot, the whole exchange is T -= u v'.
    # Labels change by arithmetic: `where` would compile to a masked store, which is slow.
    leaving = zero
    for i in range(m):
        chosen, label = like(tableau, row == i), get(notes, ROW_LABEL, i)
        put(notes, _IS_ROW, i, chosen)
        put(notes, _PIVOT_COLUMN, i, get(notes, _PIVOT_COLUMN, i) - chosen)
        put(notes, ROW_LABEL, i, label + chosen * (entering - label))
        leaving = leaving + chosen * label
    for j in range(n + 1):
        v = get(notes, _IS_COLUMN, j)
        put(notes, COLUMN_LABEL, j, get(notes, COLUMN_LABEL, j) + v * (leaving - entering))
        for i in range(m):
            v = v + get(notes, _IS_ROW, i) * get(tableau, i, j)
        put(notes, SPARE, j, v * inverse)

    steepest, following = zero, none
    for j in range(n + 1):
        v, length = get(notes, SPARE, j), like(tableau, 1)
        for i in range(m):
            cell = get(tableau, i, j) - get(notes, _PIVOT_COLUMN, i) * v
            put(tableau, i, j, cell)
            length = length + cell * cell
        gain = get(tableau, m, j) - cost * v
        put(tableau, m, j, gain)
        gain = least(gain + noise, zero)
        slope = gain * gain / length
        following, steepest = where(steepest < slope, j, following), most(slope, steepest)
    return following


@step
def run_simplex(payoffs: Array, m: int, n: int, tableau: Array, notes: Array) -> tuple[Lanes, Lanes]:
    """Pivot until every lane looks optimal. Returns the scale and the shift that the tableau's payoffs were given."""
    noise = 2e-7 if tableau.itemsize == 4 else 1e-12
    scale, shift, column = _set_up(payoffs, m, n, tableau, notes)
    for _ in range(_MAX_PIVOTS):
        column = _pivot(tableau, m, n, notes, column, noise)
        if not any_lane(like(tableau, -1) < column):
            break
    return like(payoffs, scale), like(payoffs, shift)

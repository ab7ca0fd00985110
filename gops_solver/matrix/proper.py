"""The proper one among a player's equilibrium mixes, by Dresher's procedure.

Raise the worst column's payoff as far as it goes, fix the columns that hold it back, and do the same with the rest.
That settles what the mix earns against every column. If several mixes earn just that, the first row gets as much
weight as it can, then the second, and so on.

It is all one run of the simplex method, whose goal changes as it goes. A variable is the *weight* of one of the game's
rows, or the *surplus* of one of its columns over the worst. The tableau gives each basic variable, one a row, as a
constant plus multiples of the free ones. When a goal is at its highest, each free variable that would lower it is
dropped, and so stays 0 for good.

The same code runs compiled on floats, and as plain Python on fractions. Bland's rule keeps it from cycling.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from gops_solver.matrix.jit import either_way
from gops_solver.matrix.lanes import Array

Number = Any  # a float or a `Fraction`

# A variable's label. A weight has the number of its row, and a surplus `_SURPLUS` plus the number of its column.
_SURPLUS = 100
_RISE = -1  # of the worst column that is not fixed yet
_NONE = -2

_CONSTANT = 0  # the tableau's first column
_MAX_PIVOTS = 10_000  # for one goal. Only rounding can use them up, and then the certificate fails.


class Tableau(NamedTuple):
    cells: Array
    basic: Array
    """The label of each row."""
    free: Array
    """The label of each column after the constant."""


def new_tableau(size: int, kind: type) -> Tableau:
    """With room for a game of up to `size` rows and columns."""
    return Tableau(np.empty((size + 1, size + 1), kind), np.empty(size + 1, np.int64), np.empty(size + 1, np.int64))


@either_way
def _set_up(game: Array, tableau: Tableau, one: Number) -> None:
    """Start from the safest single row. Its weight is what the others leave."""
    cells, basic, free = tableau
    m, n = game.shape
    start = 0
    floor = game[0, 0]
    for i in range(m):
        worst = game[i, 0]
        for j in range(n):
            worst = game[i, j] if game[i, j] < worst else worst
        if i == 0 or worst > floor:
            start = i
            floor = worst

    for j in range(n):
        basic[j] = _SURPLUS + j
        cells[j, _CONSTANT] = game[start, j] - floor
    basic[n] = start
    cells[n, _CONSTANT] = one
    for column in range(1, m):
        other = column - 1 if column <= start else column
        free[column] = other
        for j in range(n):
            cells[j, column] = game[other, j] - game[start, j]
        cells[n, column] = -one


@either_way
def _add_rise(tableau: Tableau, height: int, width: int, one: Number) -> bool:
    """Add a column for a rise that comes out of every surplus. False if no surplus is left."""
    cells, basic, free = tableau
    any_surplus = False
    for row in range(height):
        is_surplus = basic[row] >= _SURPLUS
        cells[row, width] = -one * is_surplus
        any_surplus |= is_surplus
    for column in range(1, width):
        if free[column] >= _SURPLUS:
            any_surplus = True
            for row in range(height):
                cells[row, width] += cells[row, column]
    free[width] = _RISE
    return any_surplus


@either_way
def _leaving_row(tableau: Tableau, height: int, column: int, tie: Number) -> int:
    """The basic variable that falls to 0 first as this free one grows."""
    cells, basic, _ = tableau
    leaving = _NONE
    soonest = tie
    for row in range(height):
        fall = -cells[row, column]
        if fall > tie:
            room = cells[row, _CONSTANT] if cells[row, _CONSTANT] > 0 else 0 * tie
            when = (room + tie / 100) / fall  # among rows that tie, the steepest fall is the safest pivot
            if leaving == _NONE or when < soonest or (when == soonest and basic[row] < basic[leaving]):
                leaving = row
                soonest = when
    return leaving


@either_way
def _pivot(tableau: Tableau, height: int, width: int, row: int, column: int) -> None:
    cells, basic, free = tableau
    inverse = 1 / cells[row, column]
    cells[row, column] = -1
    for j in range(width):
        cells[row, j] *= -inverse
    for i in range(height):
        factor = cells[i, column]
        if i != row and factor != 0:
            cells[i, column] = 0
            for j in range(width):
                cells[i, j] += factor * cells[row, j]
    basic[row], free[column] = free[column], basic[row]


@either_way
def _maximise(tableau: Tableau, height: int, width: int, goal: int, tie: Number) -> int:
    """Raise one variable as far as it goes. Returns its row, or `_NONE` if it has been dropped."""
    cells, basic, free = tableau
    goal_row = _NONE
    for row in range(height):
        if basic[row] == goal:
            goal_row = row
    for _ in range(_MAX_PIVOTS):
        entering = _NONE
        for column in range(1, width):
            helps = free[column] == goal if goal_row == _NONE else cells[goal_row, column] > tie
            if helps and (entering == _NONE or free[column] < free[entering]):
                entering = column
        leaving = _NONE if entering == _NONE else _leaving_row(tableau, height, entering, tie)
        if leaving == _NONE:
            break
        _pivot(tableau, height, width, leaving, entering)
        if goal_row == _NONE:
            goal_row = leaving
    return goal_row


@either_way
def _drop_harmful(tableau: Tableau, height: int, width: int, goal_row: int, tie: Number) -> int:
    """Drop the free variables that would lower the goal. Returns the new width."""
    cells, _, free = tableau
    kept = 1
    for column in range(1, width):
        if cells[goal_row, column] >= -tie:
            free[kept] = free[column]
            for row in range(height):
                cells[row, kept] = cells[row, column]
            kept += 1
    return kept


@either_way
def find_proper_mix(game: Array, tie: Number, tableau: Tableau, mix: Array) -> None:
    """Fill in the row player's `mix`. Numbers within `tie` of each other count as equal, and 0 makes it exact."""
    cells, basic, free = tableau
    m, n = game.shape
    one = 0 * tie + 1  # a float or a fraction, as `tie` is
    _set_up(game, tableau, one)
    height = n + 1
    width = m

    while width > 1 and _add_rise(tableau, height, width, one):
        rise_row = _maximise(tableau, height, width + 1, free[width], tie)
        if rise_row == _NONE:  # only by rounding
            break
        width = _drop_harmful(tableau, height, width + 1, rise_row, tie)
        height -= 1
        basic[rise_row] = basic[height]
        for column in range(width):
            cells[rise_row, column] = cells[height, column]

    for weight in range(m):
        weight_row = _maximise(tableau, height, width, weight, tie) if width > 1 else _NONE
        if weight_row != _NONE:
            width = _drop_harmful(tableau, height, width, weight_row, tie)
        mix[weight] = 0 * one

    total = 0 * one
    for row in range(height):
        if basic[row] < _SURPLUS and cells[row, _CONSTANT] > tie:
            mix[basic[row]] = cells[row, _CONSTANT]
            total += cells[row, _CONSTANT]
    for weight in range(m):
        mix[weight] /= total


def proper_fractions(matrix: Sequence[Sequence[Fraction]]) -> tuple[list[Fraction], list[Fraction]]:
    """Both players' proper mixes, exactly."""
    game = np.array(matrix, object)
    m, n = game.shape
    tableau = new_tableau(max(m, n), object)
    row_mix = np.empty(m, object)
    column_mix = np.empty(n, object)
    find_proper_mix(game, Fraction(0), tableau, row_mix)
    find_proper_mix(-game.T, Fraction(0), tableau, column_mix)
    return list(row_mix), list(column_mix)

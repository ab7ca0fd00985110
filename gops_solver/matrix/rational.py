"""Matrix games in rational arithmetic: slow, exact, and sure to finish.

The tableau is the one in `simplex`, kept in integers over one common divisor. Bland's rule cannot cycle.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

_Tableau = list[list[int]]


def _leaving_row(tableau: _Tableau, column: int, row_labels: list[int]) -> int:
    """The row with the tightest ratio, and among equals the one with the lowest label."""
    candidates = [i for i in range(len(row_labels)) if tableau[i][column] > 0]
    return min(candidates, key=lambda i: (Fraction(tableau[i][-1], tableau[i][column]), row_labels[i]))


def _pivot(tableau: _Tableau, row: int, column: int, divisor: int) -> int:
    """Exchange a row's variable with a column's. Every division is exact. Returns the new common divisor."""
    pivot_row = tableau[row]
    pivot = pivot_row[column]
    for i, cells in enumerate(tableau):
        if i != row:
            factor = cells[column]
            pairs = zip(cells, pivot_row, strict=True)
            tableau[i] = [(cell * pivot - factor * above) // divisor for cell, above in pairs]
            tableau[i][column] = -factor
    pivot_row[column] = divisor
    return pivot


def solve_rational(matrix: Sequence[Sequence[Fraction]]) -> tuple[Fraction, list[Fraction], list[Fraction]]:
    """The value and both mixes."""
    m = len(matrix)
    n = len(matrix[0])
    unit = lcm(*(cell.denominator for row in matrix for cell in row))
    shift = 1 - min(map(min, matrix)) // 1
    tableau = [[int((cell + shift) * unit) for cell in row] + [1] for row in matrix]
    tableau.append([-1] * n + [0])

    row_labels = list(range(m))
    column_labels = list(range(m, m + n))
    divisor = 1
    while improving := [j for j in range(n) if tableau[m][j] < 0]:
        column = min(improving, key=column_labels.__getitem__)
        row = _leaving_row(tableau, column, row_labels)
        divisor = _pivot(tableau, row, column, divisor)
        row_labels[row], column_labels[column] = column_labels[column], row_labels[row]

    total = tableau[m][n]
    dual = {label: tableau[m][j] for j, label in enumerate(column_labels)}
    primal = {label: tableau[i][n] for i, label in enumerate(row_labels)}
    x = [Fraction(dual.get(i, 0), total) for i in range(m)]
    y = [Fraction(primal.get(m + j, 0), total) for j in range(n)]
    return Fraction(divisor, total * unit) - shift, x, y

"""Matrix games in rational arithmetic: slow, exact, and sure to finish."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm


def solve_rational(matrix: Sequence[Sequence[Fraction]]) -> tuple[Fraction, list[Fraction], list[Fraction]]:
    """The value and both mixes.

    The tableau is the one in `simplex`, kept in integers over one common divisor. Bland's rule cannot cycle.
    """
    m, n = len(matrix), len(matrix[0])
    unit, shift = lcm(*(cell.denominator for row in matrix for cell in row)), 1 - min(map(min, matrix)) // 1
    tableau = [[int((cell + shift) * unit) for cell in row] + [1] for row in matrix] + [[-1] * n + [0]]
    row_label, column_label, divisor = list(range(m)), list(range(m, m + n)), 1
    while improving := [j for j in range(n) if tableau[m][j] < 0]:
        c = min(improving, key=column_label.__getitem__)
        r = min((Fraction(row[n], row[c]), row_label[i], i) for i, row in enumerate(tableau[:m]) if row[c] > 0)[2]
        pivot_row, pivot = tableau[r], tableau[r][c]
        for i, row in enumerate(tableau):
            if i != r:
                tableau[i] = [
                    (cell * pivot - row[c] * other) // divisor for cell, other in zip(row, pivot_row, strict=True)
                ]
                tableau[i][c] = -row[c]
        pivot_row[c], divisor = divisor, pivot
        row_label[r], column_label[c] = column_label[c], row_label[r]

    total = tableau[m][n]
    dual = {label: tableau[m][j] for j, label in enumerate(column_label)}
    primal = {label: tableau[i][n] for i, label in enumerate(row_label)}
    x = [Fraction(dual.get(i, 0), total) for i in range(m)]
    y = [Fraction(primal.get(m + j, 0), total) for j in range(n)]
    return Fraction(divisor, total * unit) - shift, x, y

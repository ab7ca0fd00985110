"""The proof that comes with every solved game.

For any mixes x and y, min(x A) <= value <= max(A y). That holds however they were found, so this is the only part of
the kernel that has to be right. It works in double precision on the original payoffs.
"""

from typing import NamedTuple

import numpy as np

from gops_solver.matrix.jit import inlined
from gops_solver.matrix.lanes import Board, Lanes, Line, least, like, line, most

MAX_GAP = 1e-8
"""A game is certified when its two bounds are this close. Their middle is then off by half of it at most."""

ROUNDING = 2e-12
"""Covers the rounding in a game's cells, its bounds and the mean over prizes: under 60 operations on numbers up to
272, each off by 2**-53 of that."""


class PerBid(NamedTuple):
    """A number for each row and each column of a game, in each lane. Weights need not add up to 1."""

    rows: Line
    columns: Line


@inlined
def clear_weights(weights: PerBid, m: int, n: int) -> None:
    for i in range(m):
        weights.rows[i] = 0
    for j in range(n):
        weights.columns[j] = 0


@inlined
def weigh_payoffs(payoffs: Board, m: int, n: int, weights: PerBid, earned: PerBid) -> None:
    """What each row earns against the columns' weights, A y, and each column against the rows' weights, x A."""
    for j in range(n):
        earned.columns[j] = 0
    for i in range(m):
        with_row = like(payoffs, 0)
        for j in range(n):
            with_row += payoffs[i, j] * weights.columns[j]
            earned.columns[j] += weights.rows[i] * payoffs[i, j]
        earned.rows[i] = with_row


@inlined
def _drop_negatives(weights: Line, count: int, mix: Line) -> Lanes:
    """Copy the weights to `mix`, with 0 for a negative one. Returns their sum."""
    total = like(weights, 0)
    for at in range(count):
        mix[at] = most(0.0, weights[at])
        total += mix[at]
    return total


@inlined
def certify(payoffs: Board, m: int, n: int, weights: PerBid) -> tuple[Lanes, Lanes]:
    """The middle of the bounds that the weights prove, and their gap. Negative weights count as 0.

    Both are NaN if a weight is NaN or infinite, or if all of one player's are zero. The payoffs must be finite.
    """
    mixes = PerBid(line(payoffs), line(payoffs))
    row_total = _drop_negatives(weights.rows, m, mixes.rows)
    column_total = _drop_negatives(weights.columns, n, mixes.columns)
    earned = PerBid(line(payoffs), line(payoffs))
    weigh_payoffs(payoffs, m, n, mixes, earned)

    best_row = like(payoffs, -np.inf)
    for i in range(m):
        best_row = most(best_row, earned.rows[i])
    best_column = like(payoffs, np.inf)
    for j in range(n):
        best_column = least(best_column, earned.columns[j])

    lower = best_column / row_total
    upper = best_row / column_total
    return (lower + upper) * 0.5, upper - lower

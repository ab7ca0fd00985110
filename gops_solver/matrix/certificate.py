"""The proof that comes with every solved game.

For any mixes x and y, min(x A) <= value <= max(A y). That holds however they were found, so this is the only part of
the kernel that has to be right. It works in double precision on the original payoffs.
"""

from gops_solver.matrix.jit import step
from gops_solver.matrix.lanes import Array, Lanes, get, least, like, most, put

MAX_GAP = 1e-8
"""A game is certified when its two bounds are this close. Their middle is then off by half of it at most."""

ROUNDING = 2e-12
"""Covers the rounding in a game's cells, its bounds and the mean over prizes: under 60 operations on numbers up to
272, each off by 2**-53 of that."""

# The lines of a `mixes` board: the two sides' weights, and one for the caller to read results from, lane by lane.
ROWS, COLUMNS, RESULTS = range(3)


@step
def cell(matrix: Array, side: int, own: int, reply: int) -> Lanes:
    return get(matrix, own, reply) if side == ROWS else get(matrix, reply, own)


@step
def earnings(payoffs: Array, mixes: Array, side: int, count: int, reply: int) -> Lanes:
    """The payoffs against a pure reply, summed with one side's weights."""
    total = like(payoffs, 0)
    for own in range(count):
        total = total + get(mixes, side, own) * cell(payoffs, side, own, reply)
    return total


@step
def _guarantee(payoffs: Array, mixes: Array, side: int, count: int, replies: int) -> Lanes:
    total = like(payoffs, 0)
    for own in range(count):
        weight = most(0.0, get(mixes, side, own))
        put(mixes, side, own, weight)
        total = total + weight
    bound = earnings(payoffs, mixes, side, count, 0)
    for reply in range(1, replies):
        earned = earnings(payoffs, mixes, side, count, reply)
        bound = least(bound, earned) if side == ROWS else most(bound, earned)
    return bound / total  # NaN if a weight is NaN or infinite, or if all are zero


@step
def certify(payoffs: Array, m: int, n: int, mixes: Array) -> tuple[Lanes, Lanes]:
    """The middle of the bounds that the weights on `mixes` prove, and their gap. Negative weights become 0."""
    lower, upper = _guarantee(payoffs, mixes, ROWS, m, n), _guarantee(payoffs, mixes, COLUMNS, n, m)
    return (lower + upper) * 0.5, upper - lower

"""Solve a stack of matrix games, with both players' proper mixes.

The simplex in lanes finds an equilibrium of each game. Most often it is the only one. Where a player may have other
mixes, `proper` finds the proper one.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gops_solver.matrix.certificate import MAX_GAP, PerBid, weigh_payoffs
from gops_solver.matrix.fallback import Floats, solve_carefully
from gops_solver.matrix.jit import inlined, lean_kernel, step
from gops_solver.matrix.lanes import LANES, Array, Board, Lanes, Line, board, gather, like, line, most, read, where
from gops_solver.matrix.proper import Tableau, find_proper_mix, new_tableau, proper_fractions
from gops_solver.matrix.refine import solve_lanes
from gops_solver.matrix.simplex import DOUBLE_NOISE, Simplex

TIE = 1e-7
"""Payoffs this close count as equal. It is over the error bound of any solved cell. It is one number for every game,
so that a mix depends neither on where the matrix came from, nor on the other games in its stack."""

_CLEAR = 10 * TIE  # a weight or a cost above this is surely not 0
_MAX_INVERSE = 1e5  # a basis whose inverse has larger cells may hang on the payoffs' last digits
_DUST = 1e-14  # a probability below this is rounding, and is far inside ROUNDING when dropped


class Solved(NamedTuple):
    values: Floats
    gaps: Floats
    row_mixes: Floats
    column_mixes: Floats


@step
def _read_mix(weights: Line, lane: int, mix: Array) -> None:
    total = 0.0
    for bid in range(len(mix)):
        total += max(weights[bid][lane], 0.0)
    for bid in range(len(mix)):
        share = weights[bid][lane] / total
        mix[bid] = share if share > _DUST else 0.0


@inlined
def _spoil_repeats(payoffs: Board, m: int, n: int) -> None:
    """Make a row or a column that repeats the one before it worse, so that only the first is played.

    That changes neither the value nor what the mixes prove. It saves most games from `proper`.
    """
    row_repeats = line(payoffs)
    column_repeats = line(payoffs)
    for j in range(n):
        column_repeats[j] = min(j, 1)
    for i in range(m):
        row_repeats[i] = min(i, 1)
        for j in range(n):
            row_repeats[i] = where(payoffs[i, j] == payoffs[max(i - 1, 0), j], row_repeats[i], 0.0)
            column_repeats[j] = where(payoffs[i, j] == payoffs[i, max(j - 1, 0)], column_repeats[j], 0.0)
    for i in range(m):
        for j in range(n):
            payoffs[i, j] += column_repeats[j] - row_repeats[i]


@inlined
def _doubts(payoffs: Board, m: int, n: int, value: Lanes, simplex: Simplex, weights: PerBid) -> Lanes:
    """A count that is 0 only if the simplex found the one equilibrium.

    That is so when every best reply is played, and the basis is far from singular.
    """
    earned = PerBid(line(payoffs), line(payoffs))
    weigh_payoffs(payoffs, m, n, weights, earned)
    total = like(payoffs, 0)  # of either player's weights
    largest = like(payoffs, 0)
    for i in range(m):
        total += weights.rows[i]
        for j in range(n):
            largest = most(largest, simplex.tableau[i, j] * simplex.tableau[i, j])

    doubts = like(payoffs, largest > _MAX_INVERSE**2)
    for i in range(m):
        is_best_reply = like(payoffs, earned.rows[i] > (value - _CLEAR) * total)
        doubts += where(weights.rows[i] > _CLEAR * total, 0.0, is_best_reply)
    for j in range(n):
        is_best_reply = like(payoffs, earned.columns[j] < (value + _CLEAR) * total)
        doubts += where(weights.columns[j] > _CLEAR * total, 0.0, is_best_reply)
    return doubts


@lean_kernel
def _solve_stack(
    matrices: Array, values: Array, gaps: Array, row_mixes: Array, column_mixes: Array, unsettled: Array, offsets: Array
) -> tuple[int, int]:
    """Returns the counts of uncertified games, and of those marked `unsettled`: they may have more mixes."""
    count, m, n = matrices.shape
    payoffs = board(np.float64)
    simplex = Simplex(board(np.float64), line(np.float64), line(np.float64), DOUBLE_NOISE)
    weights = PerBid(line(np.float64), line(np.float64))
    uncertified = 0
    marked = 0
    for start in range(0, count, LANES):
        used = min(LANES, count - start)
        for lane in range(LANES):
            offsets[lane] = min(lane, used - 1) * m * n  # spare lanes repeat the last game
        for i in range(m):
            for j in range(n):
                payoffs[i, j] = gather(matrices, (start * m + i) * n + j, read(offsets, 0))

        _spoil_repeats(payoffs, m, n)
        value, gap = solve_lanes(payoffs, m, n, simplex, weights)
        doubts = _doubts(payoffs, m, n, value, simplex, weights)
        for lane in range(used):
            game = start + lane
            values[game] = value[lane]
            gaps[game] = gap[lane]
            _read_mix(weights.rows, lane, row_mixes[game])
            _read_mix(weights.columns, lane, column_mixes[game])
            failed = not gaps[game] <= MAX_GAP
            unsettled[game] = failed or doubts[lane] > 0
            uncertified += failed
            marked += unsettled[game]
    return uncertified, marked


def _first_equilibria(matrices: Floats) -> tuple[Solved, Array | None]:
    """An equilibrium of each game, and which games may have others, if any do."""
    count, m, n = matrices.shape
    solved = Solved(np.empty(count), np.empty(count), np.empty((count, m)), np.empty((count, n)))
    unsettled = np.empty(count, np.bool_)
    uncertified, marked = _solve_stack(matrices, *solved, unsettled, np.empty(LANES, np.int32))
    if uncertified:
        values, gaps, row_mixes, column_mixes = solved
        for game in np.flatnonzero(~(gaps <= MAX_GAP)):  # written so that NaN fails too
            values[game], gaps[game], row_mixes[game], column_mixes[game] = solve_carefully(matrices[game])
    return solved, unsettled if marked else None


def any_equilibria(matrices: Floats) -> Solved:
    """`solve_games` for those who need only the values. It spares the search for the proper mixes."""
    solved, _ = _first_equilibria(np.ascontiguousarray(matrices, np.float64))
    return solved


@step
def _proper_guarantee(game: Array, tie: float, tableau: Tableau, mix: Array) -> float:
    """Fill in the row player's proper mix. Returns what it earns against the best column, or NaN if it has one."""
    find_proper_mix(game, tie, tableau, mix)
    worst = np.inf
    for j in range(game.shape[1]):
        earned = 0.0
        for i in range(game.shape[0]):
            earned += mix[i] * game[i, j]
        if not earned >= worst:
            worst = earned
    return worst


@lean_kernel
def _settle(
    matrices: Array,
    values: Array,
    gaps: Array,
    row_mixes: Array,
    column_mixes: Array,
    unsettled: Array,
    tableau: Tableau,
    turned: Array,
) -> int:
    """Make the marked games' mixes proper, and clear their marks. Returns the count of those that are not certified.

    `turned` is room for a game as the column player sees it.
    """
    count, m, n = matrices.shape
    uncertified = 0
    for game in range(count):
        # Where taking near payoffs as equal costs the certificate, fewer are taken so.
        tie = TIE
        while unsettled[game] and tie > DOUBLE_NOISE:
            for i in range(m):
                for j in range(n):
                    turned[j, i] = -matrices[game, i, j]
            lower = _proper_guarantee(matrices[game], tie, tableau, row_mixes[game])
            upper = -_proper_guarantee(turned, tie, tableau, column_mixes[game])
            if upper - lower <= MAX_GAP:
                values[game] = min(max(values[game], lower), upper)
                gaps[game] = max(gaps[game], upper - lower)
                unsettled[game] = False
            tie /= 4
        uncertified += unsettled[game]
    return uncertified


def solve_games(matrices: Floats) -> Solved:
    """Solve finite `matrices[game, row, column]`. Each answer is certified, and does not depend on the other games."""
    matrices = np.ascontiguousarray(matrices, np.float64)
    solved, unsettled = _first_equilibria(matrices)
    if unsettled is None:
        return solved
    _, m, n = matrices.shape
    if _settle(matrices, *solved, unsettled, new_tableau(max(m, n), float), np.empty((n, m))):
        for game in np.flatnonzero(unsettled):
            exact = [[Fraction(cell) for cell in row] for row in matrices[game].tolist()]
            solved.row_mixes[game], solved.column_mixes[game] = proper_fractions(exact)
    return solved

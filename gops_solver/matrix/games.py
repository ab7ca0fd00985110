"""Solve a stack of matrix games, with both mixes."""

from typing import NamedTuple

import numpy as np

from gops_solver.matrix.certificate import MAX_GAP, PerBid
from gops_solver.matrix.fallback import Floats, solve_carefully
from gops_solver.matrix.jit import kernel, step
from gops_solver.matrix.lanes import LANES, Array, Line, board, gather, line, read
from gops_solver.matrix.refine import solve_lanes
from gops_solver.matrix.simplex import DOUBLE_NOISE, Simplex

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


@kernel
def _solve_stack(matrices: Array, values: Array, gaps: Array, row_mixes: Array, column_mixes: Array) -> int:
    """Returns the count of games that are not certified."""
    count, m, n = matrices.shape
    payoffs = board(np.float64)
    simplex = Simplex(board(np.float64), line(np.float64), line(np.float64), DOUBLE_NOISE)
    weights = PerBid(line(np.float64), line(np.float64))
    offsets = np.empty(LANES, np.int32)
    uncertified = 0
    for start in range(0, count, LANES):
        used = min(LANES, count - start)
        for lane in range(LANES):
            offsets[lane] = min(lane, used - 1) * m * n  # spare lanes repeat the last game
        for i in range(m):
            for j in range(n):
                payoffs[i, j] = gather(matrices, (start * m + i) * n + j, read(offsets, 0))

        value, gap = solve_lanes(payoffs, m, n, simplex, weights)
        for lane in range(used):
            game = start + lane
            values[game] = value[lane]
            gaps[game] = gap[lane]
            _read_mix(weights.rows, lane, row_mixes[game])
            _read_mix(weights.columns, lane, column_mixes[game])
            uncertified += not gaps[game] <= MAX_GAP
    return uncertified


def solve_games(matrices: Floats) -> Solved:
    """Solve finite `matrices[game, row, column]`. Each answer is certified, and does not depend on the other games."""
    count, m, n = matrices.shape
    values = np.empty(count)
    gaps = np.empty(count)
    row_mixes = np.empty((count, m))
    column_mixes = np.empty((count, n))
    if _solve_stack(np.ascontiguousarray(matrices, np.float64), values, gaps, row_mixes, column_mixes):
        for game in np.flatnonzero(~(gaps <= MAX_GAP)):  # written so that NaN fails too
            values[game], gaps[game], row_mixes[game], column_mixes[game] = solve_carefully(matrices[game])
    return Solved(values, gaps, row_mixes, column_mixes)

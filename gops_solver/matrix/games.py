"""Solve a stack of matrix games, with both mixes."""

import threading
from typing import NamedTuple

import numpy as np

from gops_solver.matrix.certificate import COLUMNS, MAX_GAP, RESULTS, ROWS
from gops_solver.matrix.fallback import Floats, solve_carefully
from gops_solver.matrix.jit import kernel, step
from gops_solver.matrix.lanes import LANES, SIDE, Array, board, put
from gops_solver.matrix.refine import solve_lanes

_DUST = 1e-14  # a probability below this is rounding, and is far inside ROUNDING when dropped


class Solved(NamedTuple):
    values: Floats
    gaps: Floats
    row_mixes: Floats
    column_mixes: Floats


class _Scratch(threading.local):
    """Kept for each thread, since making it would take longer than solving one game."""

    def __init__(self) -> None:
        self.boards = board(np.float64, 4 * SIDE).reshape(4, SIDE, SIDE, LANES)


_SCRATCH = _Scratch()


@step
def _read_mix(weights: Array, lane: int, mix: Array) -> None:
    total = 0.0
    for own in range(len(mix)):
        total += weights[own, lane]
    for own in range(len(mix)):
        share = weights[own, lane] / total
        mix[own] = share if share > _DUST else 0.0


@kernel
def _solve_stack(
    matrices: Array, values: Array, gaps: Array, row_mixes: Array, column_mixes: Array, boards: Array
) -> int:
    count, m, n = matrices.shape
    payoffs, tableau, notes, mixes = boards[0], boards[1], boards[2], boards[3]
    uncertified = 0
    for start in range(0, count, LANES):
        for lane in range(LANES):
            matrix = matrices[min(start + lane, count - 1)]
            for i in range(m):
                for j in range(n):
                    payoffs[i, j, lane] = matrix[i, j]
        value, gap = solve_lanes(payoffs, m, n, tableau, notes, mixes)
        put(mixes, RESULTS, 0, value)
        put(mixes, RESULTS, 1, gap)
        for lane in range(min(LANES, count - start)):
            game = start + lane
            values[game], gaps[game] = mixes[RESULTS, 0, lane], mixes[RESULTS, 1, lane]
            _read_mix(mixes[ROWS], lane, row_mixes[game])
            _read_mix(mixes[COLUMNS], lane, column_mixes[game])
            uncertified += not gaps[game] <= MAX_GAP
    return uncertified


def solve_games(matrices: Floats) -> Solved:
    """Solve finite `matrices[game, row, column]`. Each answer is certified, and does not depend on the other games."""
    count, m, n = matrices.shape
    values, gaps, row_mixes, column_mixes = np.empty(count), np.empty(count), np.empty((count, m)), np.empty((count, n))
    if _solve_stack(matrices, values, gaps, row_mixes, column_mixes, _SCRATCH.boards):
        for game in np.flatnonzero(~(gaps <= MAX_GAP)):  # written so that NaN fails too
            values[game], gaps[game], row_mixes[game], column_mixes[game] = solve_carefully(matrices[game])
    return Solved(values, gaps, row_mixes, column_mixes)

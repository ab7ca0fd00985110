"""Put the payoffs of a matchup's games on the lanes, from the values of the layer below.

Gathering every cell of every game number by number would be a third of the kernel's time. For points, a game's cells
(ties apart) all come from one column of the layer below, so that part is first copied out with each column's cells
side by side, and then read four at a time.
"""

from typing import NamedTuple

import numpy as np

from gops_solver.matrix.jit import step
from gops_solver.matrix.lanes import LANES, SIDE, Array, Lanes, board, gather, gather_four, get, put
from gops_solver.solver.below import Below
from gops_solver.solver.blocks import UNIT
from gops_solver.solver.matchups import MOVES, SWAPPED
from gops_solver.solver.rounds import Rounds

_SIDE_OF, _WON_BY = np.repeat([1.0, -1.0], SWAPPED), np.tile([-1.0, 0.0, 1.0], 2)  # by move
_LOST, _TIED = 0, 1  # two of the moves
_SPARE = SIDE - 1  # a payoff board's last line, which no matrix reaches


class Stage(NamedTuple):
    """One matchup's part of the layer below, by column and then by cell. The cells are counted row by row."""

    values: Array
    row_starts: Array
    slots: Array
    """Where each cell goes on the payoff board."""
    factors: Array
    """For each cell, the sign of the value below and that of the reward."""
    ties_differ: bool
    """Whether a tie leads to another column than a win or a loss does."""


def new_stage(rounds: Rounds) -> Stage:
    decisive, tied, cells = rounds.columns[:, _LOST], rounds.columns[:, _TIED], SIDE * SIDE
    per_cell = np.zeros(cells, np.uint32), np.zeros(cells, np.int64), np.zeros((cells, 2))
    return Stage(board(np.float64, int(decisive.max()) + 4), *per_cell, bool((decisive != tied).any()))


@step
def set_stage(cells: Array, m: int, n: int, below: Below, stage: Stage) -> None:
    for i in range(m):
        for j in range(n):
            at, move = i * n + j, cells[i, j] & 7
            stage.row_starts[at], stage.slots[at] = below.row_starts[cells[i, j] >> 3], i * SIDE + j
            stage.factors[at, 0], stage.factors[at, 1] = _SIDE_OF[move], _WON_BY[move]
    for at in range(m * n, m * n + 3):
        stage.slots[at] = _SPARE * SIDE + 1
    for part in range((m * n + LANES - 1) // LANES):
        for column in range(0, len(stage.values) - 3, 4):
            a, b, c, d = gather_four(below.values, column, stage.row_starts, part)
            put(stage.values, column, part, a)
            put(stage.values, column + 1, part, b)
            put(stage.values, column + 2, part, c)
            put(stage.values, column + 3, part, d)


@step
def _place(payoffs: Array, stage: Stage, at: int, rest: Lanes, reward: Lanes) -> None:
    cell = np.uint64(at)
    put(payoffs, 0, stage.slots[cell], rest * stage.factors[cell, 0] + reward * stage.factors[cell, 1])


@step
def load_payoffs(
    cells: Array,
    m: int,
    n: int,
    rounds: Rounds,
    below: Below,
    stage: Stage | None,
    games: Array,
    payoffs: Array,
    offsets: Array,
) -> None:
    """Load up to LANES games; spare lanes repeat the last. There is a stage for points, and none to win."""
    for lane in range(LANES):
        game = games[np.uint64(min(lane, len(games) - 1))]
        payoffs[_SPARE, 0, lane] = rounds.rewards[game]
        for move in range(MOVES):
            offsets[move, lane] = rounds.columns[game, move]
    if stage is None:
        for i in range(m):
            for j in range(n):
                move = cells[i, j] & 7
                rest = gather(below.values, below.row_starts[cells[i, j] >> 3], offsets, move)
                put(payoffs, i, j, rest * (_SIDE_OF[move] / UNIT))
    else:
        reward = get(payoffs, _SPARE, 0)
        for lane in range(LANES):
            offsets[_LOST, lane] *= SIDE * LANES
        for at in range(0, m * n, 4):
            a, b, c, d = gather_four(stage.values, at, offsets, _LOST)
            _place(payoffs, stage, at, a, reward)
            _place(payoffs, stage, at + 1, b, reward)
            _place(payoffs, stage, at + 2, c, reward)
            _place(payoffs, stage, at + 3, d, reward)
        for at in range(m * n if stage.ties_differ else 0):
            if stage.factors[at, 1] == 0:
                _place(payoffs, stage, at, gather(below.values, stage.row_starts[at], offsets, _TIED), reward)

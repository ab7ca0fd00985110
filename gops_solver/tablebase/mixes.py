"""From payoff matrices to the answers that users get."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, can_show
from gops_solver.matrix.certificate import ROUNDING
from gops_solver.matrix.games import solve_games
from gops_solver.tablebase.answers import Opening, Source, Strategy


def solved_strategy(position: Position, matrix: NDArray[np.float64], cell_error: float, source: Source) -> Strategy:
    values, gaps, row_mixes, column_mixes = solve_games(matrix[None])
    return Strategy(
        position,
        value=values.item() + 0.0,  # never -0.0
        error_bound=cell_error + gaps.item() + ROUNDING,
        mine=dict(zip(position.mine, row_mixes[0].tolist(), strict=True)),
        theirs=dict(zip(position.theirs, column_mixes[0].tolist(), strict=True)),
        bid_values=dict(zip(position.mine, (matrix @ column_mixes[0]).tolist(), strict=True)),
        matrix=matrix,
        source=source,
    )


def opening_of(rules: Rules, first_moves: Sequence[Strategy]) -> Opening:
    return Opening(
        rules,
        prizes=can_show(rules, rules.deck),
        mixes=np.array([list(move.mine.values()) for move in first_moves]),
        matrices=np.array([move.matrix for move in first_moves]),
        error_bound=max(move.error_bound for move in first_moves),
        source=first_moves[-1].source,
    )

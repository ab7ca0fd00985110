"""From payoff matrices to the answers that users get."""

from collections.abc import Sequence

import numpy as np

from gops_solver.game.cards import Cards
from gops_solver.game.position import Position, first_position
from gops_solver.game.rules import Rules, can_show
from gops_solver.matrix.certificate import ROUNDING
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import solve_games
from gops_solver.tablebase.answers import Opening, PayoffMatrix, Source, Strategy


def _by_card(hand: Cards, figures: Floats) -> dict[int, float]:
    return dict(zip(hand, figures.tolist(), strict=True))


def solved_strategy(position: Position, rules: Rules, payoffs: PayoffMatrix, source: Source) -> Strategy:
    matrix, cell_error = payoffs
    solved = solve_games(matrix[np.newaxis])
    their_mix = solved.column_mixes[0]
    return Strategy(
        position,
        rules,
        value=solved.values.item() + 0.0,  # never -0.0
        error_bound=cell_error + solved.gaps.item() + ROUNDING,
        mine=_by_card(position.mine, solved.row_mixes[0]),
        theirs=_by_card(position.theirs, their_mix),
        bid_values=_by_card(position.mine, matrix @ their_mix),
        matrix=matrix,
        source=source,
    )


def first_moves(rules: Rules) -> list[Position]:
    """The first position, with each prize that can show in it."""
    return [first_position(rules, prize) for prize in can_show(rules, rules.deck)]


def opening_of(rules: Rules, strategies: Sequence[Strategy]) -> Opening:
    """The opening, from a strategy for each of `first_moves`."""
    return Opening(
        rules,
        prizes=can_show(rules, rules.deck),
        mixes=np.array([list(strategy.mine.values()) for strategy in strategies]),
        matrices=np.array([strategy.matrix for strategy in strategies]),
        error_bound=max(strategy.error_bound for strategy in strategies),
        source=strategies[-1].source,
    )

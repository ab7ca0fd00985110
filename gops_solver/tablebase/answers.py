"""What a tablebase answers.

Values are from the side of `mine`. For points they are the expected margin from the prizes and pot still to be
won, without the lead; to win they are P(win) - P(loss).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.cards import Cards
from gops_solver.game.position import Position, first_position
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.verdict import Verdict
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import solve_games
from gops_solver.solver.stakes import rounding_in

Source = Literal["table", "memo", "solved", "precomputed"]


class PayoffMatrix(NamedTuple):
    """What each pair of bids is worth in one position, before it is solved."""

    cells: NDArray[np.float64]
    error_bound: float


@dataclass(frozen=True, eq=False)
class Strategy(Verdict):
    """The proper equilibrium of one position. Each mix maps every card in that hand to its probability."""

    position: Position
    rules: Rules
    value: float
    error_bound: float
    mine: dict[int, float]
    theirs: dict[int, float]
    bid_values: dict[int, float]
    """What each of my bids is worth against their mix."""
    matrix: NDArray[np.float64]
    """What each pair of bids is worth: a row for each of my cards, a column for each of theirs."""
    source: Source

    def as_dict(self) -> dict[str, Any]:
        """The answer as `gops strategy --json` prints it."""
        return written_answer(self)

    def game(self) -> Any:
        """The position's matrix game as a `nashpy.Game`."""
        import nashpy

        return nashpy.Game(self.matrix)


def written_answer(answer: Any) -> dict[str, Any]:
    """The JSON fields that a `Strategy` and an approximate answer share."""
    return {
        "value": answer.value,
        "mine": dict(answer.mine),
        "theirs": dict(answer.theirs),
        "bid_values": dict(answer.bid_values),
        "matrix": answer.matrix.tolist(),
        "error_bound": answer.error_bound,
        "source": answer.source,
        **answer.written_verdict(),
    }


@dataclass(frozen=True, eq=False)
class Opening:
    """The first move: for each prize that can show first, the mix over all bids and the matrix that it solves."""

    rules: Rules
    prizes: Cards
    mixes: NDArray[np.float64]
    matrices: NDArray[np.float64]
    error_bound: float
    source: Source


@dataclass(frozen=True, eq=False)
class Probes:
    """The equilibria of many positions, one a row. Column c is for card c + 1.

    A card that is not in the hand has probability 0, and NaN in `bid_values`.
    """

    values: NDArray[np.float64]
    mine: NDArray[np.float64]
    theirs: NDArray[np.float64]
    bid_values: NDArray[np.float64]
    error_bound: float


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
        error_bound=cell_error + solved.gaps.item() + rounding_in(rules),
        mine=_by_card(position.mine, solved.row_mixes[0]),
        theirs=_by_card(position.theirs, their_mix),
        bid_values=_by_card(position.mine, matrix @ their_mix),
        matrix=matrix,
        source=source,
    )


def _first_prizes(rules: Rules) -> Cards:
    return tuple(dict.fromkeys(can_show(rules, rules.prizes)))


def first_moves(rules: Rules) -> list[Position]:
    """The first position, with each prize that can show in it."""
    return [first_position(rules, prize) for prize in _first_prizes(rules)]


def opening_of(rules: Rules, strategies: Sequence[Strategy]) -> Opening:
    """The opening, from a strategy for each of `first_moves`."""
    return Opening(
        rules,
        prizes=_first_prizes(rules),
        mixes=np.array([list(strategy.mine.values()) for strategy in strategies]),
        matrices=np.array([strategy.matrix for strategy in strategies]),
        error_bound=max(strategy.error_bound for strategy in strategies),
        source=strategies[-1].source,
    )

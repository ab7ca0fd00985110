"""Positions solved in rational arithmetic. The fractions grow so fast that this suits small positions only."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from gops_solver.errors import InputError
from gops_solver.game.cards import to_mask
from gops_solver.game.position import Position, after_bids, check_position, require_showing, turn_up
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import payoff
from gops_solver.matrix.rational import solve_rational
from gops_solver.progress import Progress, silent

MAX_EXACT_CARDS = 6

_Memo = dict[tuple[object, ...], Fraction]


@dataclass(frozen=True)
class ExactStrategy:
    """A `Strategy` in fractions, with no error at all."""

    position: Position
    value: Fraction
    mine: dict[int, Fraction]
    theirs: dict[int, Fraction]
    bid_values: dict[int, Fraction]
    matrix: tuple[tuple[Fraction, ...], ...]

    def as_dict(self) -> dict[str, Any]:
        """The answer as `gops strategy --exact --json` prints it, with fractions as text."""
        return {
            "value": _as_text(self.value),
            "mine": {card: _as_text(share) for card, share in self.mine.items()},
            "theirs": {card: _as_text(share) for card, share in self.theirs.items()},
            "bid_values": {card: _as_text(value) for card, value in self.bid_values.items()},
            "matrix": [[_as_text(cell) for cell in row] for row in self.matrix],
            "error_bound": 0,
            "source": "solved",
        }


def _as_text(fraction: Fraction) -> str:
    """As `str` writes it, but through `Decimal`, which has no limit on the number of digits."""
    numerator = str(Decimal(fraction.numerator))
    return numerator if fraction.denominator == 1 else f"{numerator}/{Decimal(fraction.denominator)}"


def _value(position: Position, rules: Rules, memo: _Memo) -> Fraction:
    """The expected payoff of the whole game, the lead included, from a position between rounds."""
    banked = position.lead if rules.objective == "points" else 0
    if abs(position.lead - banked) > sum(position.prizes) + position.pot or not position.prizes:
        return Fraction(payoff(rules, position.lead))
    cards = sorted({*position.mine, *position.theirs})
    mine, theirs = (to_mask(cards.index(card) + 1 for card in hand) for hand in (position.mine, position.theirs))
    side = 1 if mine <= theirs else -1
    key = min(mine, theirs), max(mine, theirs), position.prizes, position.pot, side * (position.lead - banked)
    if key not in memo:
        games = [_matrix(turn_up(position, prize), rules, memo) for prize in can_show(rules, position.prizes)]
        memo[key] = side * sum((_game_value(matrix) for matrix in games), Fraction()) / len(games)
    return banked + side * memo[key]


def _matrix(position: Position, rules: Rules, memo: _Memo, progress: Progress = silent) -> list[list[Fraction]]:
    banked, matrix = position.lead if rules.objective == "points" else 0, list[list[Fraction]]()
    for bid in position.mine:
        progress(len(matrix), len(position.mine))
        children = (after_bids(position, rules, bid, reply) for reply in position.theirs)
        matrix.append([_value(child, rules, memo) - banked for child in children])
    return matrix


def _game_value(matrix: list[list[Fraction]]) -> Fraction:
    maximin = max(map(min, matrix))
    return maximin if maximin == min(map(max, zip(*matrix, strict=True))) else solve_rational(matrix)[0]


def exact_strategy(position: Position, rules: Rules = Rules(), *, progress: Progress = silent) -> ExactStrategy:
    """The equilibrium of a position with up to six cards a hand, as fractions."""
    check_position(position, rules)
    require_showing(position)
    if len(position.prizes) > MAX_EXACT_CARDS:
        raise InputError(
            f"Fractions are limited to {MAX_EXACT_CARDS} cards a hand, and this position has {len(position.prizes)}. "
            "Leave out --exact for an answer with an error bound."
        )
    matrix = _matrix(position, rules, {}, progress)
    value, x, y = solve_rational(matrix)
    earned = [sum((cell * weight for cell, weight in zip(row, y, strict=True)), Fraction()) for row in matrix]
    return ExactStrategy(
        position,
        value,
        mine=dict(zip(position.mine, x, strict=True)),
        theirs=dict(zip(position.theirs, y, strict=True)),
        bid_values=dict(zip(position.mine, earned, strict=True)),
        matrix=tuple(map(tuple, matrix)),
    )

"""Positions solved in rational arithmetic. The fractions grow so fast that this suits small positions only."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from gops_solver.game.cards import to_mask
from gops_solver.game.position import Position, after_bids, check_position, decided_value, require_showing, turn_up
from gops_solver.game.rules import Rules, can_show, check_open_bids
from gops_solver.game.scoring import banked, counted_lead
from gops_solver.game.verdict import Verdict
from gops_solver.matrix.proper import proper_fractions
from gops_solver.matrix.rational import solve_rational
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, silent
from gops_solver.support.remedies import Option, Phrase

MAX_EXACT_CARDS = 6

_Matrix = list[list[Fraction]]


@dataclass(frozen=True)
class ExactStrategy(Verdict):
    """A `Strategy` in fractions, with no error at all."""

    position: Position
    rules: Rules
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
            **self.written_verdict(),
        }


def _as_text(fraction: Fraction) -> str:
    """As `str` writes it, but through `Decimal`, which has no limit on the number of digits."""
    numerator = str(Decimal(fraction.numerator))
    return numerator if fraction.denominator == 1 else f"{numerator}/{Decimal(fraction.denominator)}"


def _hands_by_order(position: Position) -> tuple[int, int]:
    """Both hands as bit masks of their cards' places among all cards held, since only the order of bids matters."""
    cards = sorted({*position.mine, *position.theirs})
    mine = to_mask(cards.index(card) + 1 for card in position.mine)
    theirs = to_mask(cards.index(card) + 1 for card in position.theirs)
    return mine, theirs


def _game_value(matrix: _Matrix) -> Fraction:
    maximin = max(map(min, matrix))
    minimax = min(map(max, zip(*matrix, strict=True)))
    if maximin == minimax:
        return maximin
    value, _, _ = solve_rational(matrix)
    return value


class _Recursion:
    """Backward induction from one position, which solves each state once for both seats."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._values: dict[tuple[object, ...], Fraction] = {}

    def matrix(self, position: Position, progress: Progress = silent) -> _Matrix:
        rows = []
        for done, bid in enumerate(position.mine):
            progress(done, len(position.mine))
            rows.append([self._payoff(position, bid, reply) for reply in position.theirs])
        return rows

    def _payoff(self, position: Position, bid: int, reply: int) -> Fraction:
        child = after_bids(position, self._rules, bid, reply)
        banked_swing: int = banked(self._rules, child.lead - position.lead)
        return self._value(child) + banked_swing

    def _value(self, position: Position) -> Fraction:
        """The value of a position between rounds."""
        if (decided := decided_value(position, self._rules)) is not None:
            return Fraction(decided)
        mine, theirs = _hands_by_order(position)
        side = 1 if mine <= theirs else -1
        lead = side * counted_lead(self._rules, position.lead)
        state = min(mine, theirs), max(mine, theirs), position.prizes, position.pot, lead
        if state not in self._values:
            prizes = can_show(self._rules, position.prizes)
            values = [_game_value(self.matrix(turn_up(position, prize))) for prize in prizes]
            self._values[state] = side * sum(values, Fraction()) / len(values)
        return side * self._values[state]


def _expected(payoffs: list[Fraction], mix: list[Fraction]) -> Fraction:
    return sum((payoff * share for payoff, share in zip(payoffs, mix, strict=True)), Fraction())


def exact_matrix(position: Position, rules: Rules, progress: Progress = silent) -> _Matrix:
    """The payoffs of a small position with a prize showing."""
    return _Recursion(rules).matrix(position, progress)


def exact_strategy(position: Position, rules: Rules = Rules(), *, progress: Progress = silent) -> ExactStrategy:
    """The equilibrium of a position with up to six cards a hand, as fractions."""
    check_open_bids(rules, "An answer in fractions")
    check_position(position, rules)
    require_showing(position)
    if len(position.prizes) > MAX_EXACT_CARDS:
        raise InputError(
            f"Fractions are limited to {MAX_EXACT_CARDS} cards a hand, and this position has {len(position.prizes)}.",
            Phrase(
                "Leave out {} for an answer with an error bound.",
                Option("exact"),
                python="Use `Tablebase.strategy` for an answer with an error bound.",
            ),
        )
    matrix = exact_matrix(position, rules, progress)
    my_mix, their_mix = proper_fractions(matrix)
    bid_values = {bid: _expected(row, their_mix) for bid, row in zip(position.mine, matrix, strict=True)}
    return ExactStrategy(
        position,
        rules,
        value=max(bid_values.values()),
        mine=dict(zip(position.mine, my_mix, strict=True)),
        theirs=dict(zip(position.theirs, their_mix, strict=True)),
        bid_values=bid_values,
        matrix=tuple(map(tuple, matrix)),
    )

"""The rows that a format finds in a file, and the checks that they pass, whatever the format, to become a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, get_args

from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.weights import Weights
from gops_solver.game.cards import Cards, card_name
from gops_solver.game.rules import Order, Rules, can_show
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase, RuleOption

Direction = Literal["row", "column"]


class Row(NamedTuple):
    """A prize's weights as read from a file. `where` says where they stand, such as `row 7` or `column 3`."""

    where: str
    prize: int
    weights: Weights


@dataclass(frozen=True)
class Reading:
    """What a format found in a file, before the checks that all formats share."""

    rows: Iterable[Row]
    warnings: list[str] = field(default_factory=list)
    prize_has: Direction = "row"
    """What each prize has in the file."""


def card_label(card: int) -> str:
    """A card for a message, both ways that a file may spell it."""
    return str(card) if card_name(card) == str(card) else f"{card} ({card_name(card)})"


def or_change_deck(advice: str) -> Phrase:
    """The remedy for a table that may simply be for another deck."""
    return Phrase("{}, or change {}.", advice, RuleOption("cards"))


def checked_table(reading: Reading, rules: Rules) -> PrizeTable:
    """The table that these rows make. A row may stand twice if it says the same."""
    by_prize: dict[int, Row] = {}
    for row in reading.rows:
        _check_fits_deck(row, rules, reading.prize_has)
        first = by_prize.setdefault(row.prize, row)
        _check_same(first, row, reading.prize_has)
    prizes = tuple(sorted(by_prize))
    _check_complete(prizes, rules, reading.prize_has)
    rows = [by_prize[prize] for prize in prizes]
    warnings = (*reading.warnings, *_zero_warnings(rows))
    return PrizeTable({row.prize: row.weights for row in rows}, warnings=warnings)


def _check_fits_deck(row: Row, rules: Rules, prize_has: Direction) -> None:
    deck_size = f"the game has {rules.cards} cards"
    if len(row.weights) != rules.cards:
        raise InputError(
            f"{row.where} (prize {row.prize}) has weights for {len(row.weights)} bids, but {deck_size}.",
            or_change_deck("Give a weight for each bid"),
        )
    if row.prize > rules.cards:
        raise InputError(
            f"{row.where} is for prize {card_label(row.prize)}, but {deck_size}.",
            or_change_deck(f"Remove the {prize_has}"),
        )


def _check_same(first: Row, repeat: Row, prize_has: Direction) -> None:
    bid_has = "column" if prize_has == "row" else "row"
    for bid, (one, other) in enumerate(zip(first.weights, repeat.weights, strict=True), 1):
        if one != other:
            raise InputError(
                f"{first.where} and {repeat.where} are both for prize {card_label(first.prize)}, "
                f"and differ in the {bid_has} for bid {card_label(bid)}: {one} and {other}. Keep one of them."
            )


def _check_complete(prizes: Cards, rules: Rules, prize_has: Direction) -> None:
    if prizes == rules.deck or _is_opening(prizes, rules):
        return
    missing = ", ".join(card_label(prize) for prize in rules.deck if prize not in prizes)
    cause = f"there is no {prize_has} for prize {missing}."
    advice = f"Add a {prize_has} for each prize"
    for order in get_args(Order):
        if _is_opening(prizes, replace(rules, order=order)):
            remedy = Phrase("{}, or use {} if this is the opening for that order.", advice, RuleOption("order", order))
            raise InputError(cause, remedy)
    raise InputError(cause, f"{advice}.")


def _is_opening(prizes: Cards, rules: Rules) -> bool:
    """In a fixed order only one prize can show first, so that one row is a whole opening table."""
    return prizes == can_show(rules, rules.deck)


def _zero_warnings(rows: list[Row]) -> list[str]:
    zeros = [row for row in rows if not any(row.weights)]
    if len(zeros) == len(rows) > 1:
        places = ", ".join(row.where for row in zeros)
        return [f"the table is blank: there is no weight in {places}, so it bids at random. Fill in the weights."]
    return [
        f"{row.where} (prize {row.prize}) has no weight above zero, so that prize gets a random bid. Give it weights."
        for row in zeros
    ]

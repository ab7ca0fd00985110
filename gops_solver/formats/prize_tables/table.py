"""A per-prize table: for each prize, a weight for each bid. Every format's rows pass the same checks here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, get_args

from gops_solver.errors import InputError
from gops_solver.game.cards import Cards, card_name
from gops_solver.game.rules import Order, Rules, can_show

Weights = tuple[float, ...]
"""A weight for each card of the deck, the ace first."""


@dataclass(frozen=True)
class PrizeTable:
    """For each prize, a weight for each bid.

    An export has a `title` and `notes` for people, and `facts` that say the same to programs.
    A table that was read has `warnings`: what it plays, though its author may have meant something else.
    """

    rows: Mapping[int, Weights]
    title: str = ""
    notes: tuple[str, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @property
    def bids(self) -> range:
        return range(1, 1 + max(map(len, self.rows.values())))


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
    line: Literal["row", "column"] = "row"
    """What a prize has in the file."""


def named(card: int) -> str:
    """A card for a message, both ways that a file may spell it."""
    return str(card) if card_name(card) == str(card) else f"{card} ({card_name(card)})"


def checked_table(reading: Reading, rules: Rules) -> PrizeTable:
    """The table that these rows make. A row may stand twice if it says the same."""
    found: dict[int, Row] = {}
    across = "column" if reading.line == "row" else "row"
    for row in reading.rows:
        if len(row.weights) != rules.cards:
            raise InputError(
                f"{row.where} (prize {row.prize}) has weights for {len(row.weights)} bids, but the game has "
                f"{rules.cards} cards. Give a weight for each bid, or change --cards."
            )
        if row.prize > rules.cards:
            raise InputError(
                f"{row.where} is for prize {named(row.prize)}, but the game has {rules.cards} cards. "
                f"Remove the {reading.line}, or change --cards."
            )
        first = found.setdefault(row.prize, row)
        for bid, one, other in zip(rules.deck, first.weights, row.weights, strict=True):
            if one != other:
                raise InputError(
                    f"{first.where} and {row.where} are both for prize {named(row.prize)}, and differ in the {across} "
                    f"for bid {named(bid)}: {one} and {other}. Keep one of them."
                )
    _check_complete(tuple(sorted(found)), rules, reading.line)
    rows = [found[prize] for prize in sorted(found)]
    warnings = (*reading.warnings, *_zero_warnings(rows))
    return PrizeTable({row.prize: row.weights for row in rows}, warnings=warnings)


def _zero_warnings(rows: list[Row]) -> list[str]:
    zeros = [row for row in rows if not any(row.weights)]
    if len(zeros) == len(rows) > 1:
        places = ", ".join(row.where for row in zeros)
        return [f"the table is blank: there is no weight in {places}, so it bids at random. Fill in the weights."]
    return [
        f"{row.where} (prize {row.prize}) has no weight above zero, so that prize gets a random bid. Give it weights."
        for row in zeros
    ]


def _check_complete(prizes: Cards, rules: Rules, line: str) -> None:
    # In a fixed order only one prize can show first, so that one row is a whole opening table.
    if prizes in (rules.deck, can_show(rules, rules.deck)):
        return
    missing = ", ".join(named(prize) for prize in rules.deck if prize not in prizes)
    orders = (order for order in get_args(Order) if can_show(replace(rules, order=order), rules.deck) == prizes)
    order = next(orders, None)
    other_remedy = f", or use --order {order} if this is the opening for that order" if order else ""
    raise InputError(f"there is no {line} for prize {missing}. Add a {line} for each prize{other_remedy}.")

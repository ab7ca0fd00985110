"""A per-prize table: for each prize, a weight for each bid. Every format's rows pass the same checks here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, get_args

from gops_solver.errors import InputError
from gops_solver.game.cards import Cards, card_name
from gops_solver.game.rules import Order, Rules, can_show
from gops_solver.game.view import View

Weights = tuple[float, ...]
"""A weight for each card of the deck, the ace first."""


@dataclass(frozen=True)
class PrizeTable:
    """A bot that draws among its cards in proportion to the prize's weights, and uniformly when they are all zero.

    An export has a `title` and `notes` for people, and `facts` that say the same to programs.
    """

    rows: Mapping[int, Weights]
    title: str = ""
    notes: tuple[str, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)

    @property
    def bids(self) -> range:
        return range(1, 1 + max(map(len, self.rows.values())))

    def __call__(self, view: View) -> dict[int, float]:
        row = self.rows.get(view.showing)
        weights = {card: row[card - 1] for card in view.mine if row[card - 1]} if row else {}
        if not weights:
            return dict.fromkeys(view.mine, 1.0)
        top = max(weights.values())  # scaled so that no sum of them overflows
        return {card: weight / top for card, weight in weights.items()}


class Row(NamedTuple):
    """A row as read from a file. `where` says where it stands, such as `row 7`."""

    where: str
    prize: int
    weights: Weights


def named(card: int) -> str:
    """A card for a message, both ways that a file may spell it."""
    return str(card) if card_name(card) == str(card) else f"{card} ({card_name(card)})"


def checked_table(rows: Iterable[Row], rules: Rules) -> PrizeTable:
    """The table that these rows make. A row may stand twice if it says the same."""
    found: dict[int, Row] = {}
    for row in rows:
        if len(row.weights) != rules.cards:
            raise InputError(
                f"{row.where} (prize {row.prize}) has weights for {len(row.weights)} bids, but the game has "
                f"{rules.cards} cards. Give a weight for each bid, or change --cards."
            )
        if row.prize > rules.cards:
            raise InputError(
                f"{row.where} is for prize {named(row.prize)}, but the game has {rules.cards} cards. "
                "Remove the row, or change --cards."
            )
        first = found.setdefault(row.prize, row)
        for bid, one, other in zip(rules.deck, first.weights, row.weights, strict=True):
            if one != other:
                raise InputError(
                    f"{first.where} and {row.where} are both for prize {named(row.prize)}, and differ in the column "
                    f"for bid {named(bid)}: {one} and {other}. Keep one of them."
                )
    _check_complete(tuple(sorted(found)), rules)
    return PrizeTable({prize: found[prize].weights for prize in sorted(found)})


def _check_complete(prizes: Cards, rules: Rules) -> None:
    # In a fixed order only one prize can show first, so that one row is a whole opening table.
    if prizes in (rules.deck, can_show(rules, rules.deck)):
        return
    missing = ", ".join(named(prize) for prize in rules.deck if prize not in prizes)
    orders = (order for order in get_args(Order) if can_show(replace(rules, order=order), rules.deck) == prizes)
    order = next(orders, None)
    other_remedy = f", or use --order {order} if this is the opening for that order" if order else ""
    raise InputError(f"there is no row for prize {missing}. Add a row for each prize{other_remedy}.")

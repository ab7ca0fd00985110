"""The columns of a full table in CSV, in whatever order they were saved, and how each one's cells are read."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from gops_solver.formats.cells import card_in, is_remark, tidy
from gops_solver.formats.full_tables.table import POSITION_COLUMNS
from gops_solver.formats.weights import Weights, weight_in
from gops_solver.game.cards import Cards, parse_cards
from gops_solver.game.rules import Rules, Ties
from gops_solver.support.errors import InputError, quoted

RULE_COLUMNS = "objective", "ties", "order"
NAMED_COLUMNS = RULE_COLUMNS + POSITION_COLUMNS

_TIE_RULES = get_args(Ties)

# Millions of rows are made of a few thousand different cells.
_remembered = lru_cache(maxsize=2**14)
_rules = _remembered(Rules)
_word = _remembered(tidy)


@_remembered
def _hand(cell: str) -> Cards:
    only_card = card_in(cell)  # a spreadsheet may have made 3.0 of it
    return (only_card,) if only_card else tuple(sorted(parse_cards(cell)))


@_remembered
def card_cell(cell: str) -> int:
    card = card_in(cell)
    if not card:
        raise InputError(f"{quoted(cell)} is not a card. Give the prize that is showing.")
    return card


@_remembered
def _whole(cell: str) -> int:
    try:
        number = float(tidy(cell).replace(",", ".") or 0)
        if number.is_integer():
            return int(number)
    except ValueError:
        pass
    raise InputError(f"{quoted(cell)} is not a whole number. Give the lead and the pot in points.")


@_remembered
def _weight(cell: str) -> float:
    return weight_in(cell, None)


Readers = Mapping[str, Callable[[str], Any]]
"""The columns that say when a mix is played, each with the reader of its cells."""

POSITION_READERS: Readers = {
    "mine": _hand,
    "theirs": _hand,
    "prizes": _hand,
    "showing": card_cell,
    "lead": _whole,
    "pot": _whole,
}


class ReadRow(NamedTuple):
    where: str
    rules: Rules
    moment: list[Any]
    """A value from each of the `Readers`."""
    weights: Weights


class Columns:
    """Where a header puts the rules, the columns of `readers` and the bids. The highest bid is the deck size."""

    def __init__(
        self, header: Sequence[str], where: str, readers: Readers = POSITION_READERS, hidden_bids: bool = False
    ) -> None:
        self._hidden_bids = hidden_bids
        headings = [str(card_in(cell) or tidy(cell)) for cell in header]
        self._cards = max(card_in(cell) or 1 for cell in header)
        bids = [str(bid) for bid in range(1, self._cards + 1)]
        needed: Readers = {**dict.fromkeys(RULE_COLUMNS, _word), **readers, **dict.fromkeys(bids, _weight)}
        for name in needed:
            count = headings.count(name)
            if count != 1:
                raise InputError(f"{where} has {count} columns headed `{name}`. Give it exactly one.")
        self._readers = [(headings.index(name), reader) for name, reader in needed.items()]
        self._ties_column = headings.index("ties")
        self._bid_columns = [headings.index(bid) for bid in bids]

    def holds_position(self, cells: Sequence[str]) -> bool:
        """A row that states a tie rule is never passed over as a remark, even if it has a cell such as #DIV/0!."""
        return _word(cells[self._ties_column]) in _TIE_RULES or not is_remark(cells, self._bid_columns)

    def read(self, cells: Sequence[str], where: str) -> ReadRow:
        values = []
        for column, reader in self._readers:
            try:  # `located` is too slow for millions of rows
                values.append(reader(cells[column]))
            except InputError as error:
                raise error.within(f"{where}, column {column + 1}: ") from None
        objective, ties, order, *moment = values[: -self._cards]
        try:
            rules = _rules(self._cards, objective, ties, order, self._hidden_bids)
        except InputError as error:
            raise error.within(f"{where}: ") from None
        return ReadRow(where, rules, moment, tuple(values[-self._cards :]))

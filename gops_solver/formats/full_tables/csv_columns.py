"""The columns of a full table in CSV, in whatever order they were saved, and how each one's cells are read."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, get_args

from gops_solver.errors import InputError, quoted
from gops_solver.formats.cells import card_in, is_remark, tidy
from gops_solver.formats.full_tables.index import StatedRow
from gops_solver.formats.full_tables.table import POSITION_COLUMNS, Entry
from gops_solver.formats.weights import weight_in
from gops_solver.game.cards import Cards, parse_cards
from gops_solver.game.rules import Rules, Ties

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
def _card(cell: str) -> int:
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


_READERS: dict[str, Callable[[str], Any]] = {
    "objective": _word,
    "ties": _word,
    "order": _word,
    "mine": _hand,
    "theirs": _hand,
    "prizes": _hand,
    "showing": _card,
    "lead": _whole,
    "pot": _whole,
}


class Columns:
    """Where a header puts the `NAMED_COLUMNS` and the bids. The highest bid gives the size of the deck."""

    def __init__(self, header: Sequence[str], where: str) -> None:
        headings = [str(card_in(cell) or tidy(cell)) for cell in header]
        self._cards = max(card_in(cell) or 1 for cell in header)
        bids = [str(bid) for bid in range(1, self._cards + 1)]
        needed = [*NAMED_COLUMNS, *bids]
        for name in needed:
            count = headings.count(name)
            if count != 1:
                raise InputError(f"{where} has {count} columns headed `{name}`. Give it exactly one.")
        self._readers = [(headings.index(name), _READERS.get(name, _weight)) for name in needed]
        self._ties_column = headings.index("ties")
        self._bid_columns = [headings.index(bid) for bid in bids]

    def holds_position(self, cells: Sequence[str]) -> bool:
        """A row that states a tie rule is never passed over as a remark, even if it has a cell such as #DIV/0!."""
        return _word(cells[self._ties_column]) in _TIE_RULES or not is_remark(cells, self._bid_columns)

    def read(self, cells: Sequence[str], where: str) -> StatedRow:
        values = []
        for column, reader in self._readers:
            try:  # `located` is too slow for millions of rows
                values.append(reader(cells[column]))
            except InputError as error:
                raise error.within(f"{where}, column {column + 1}: ") from None
        objective, ties, order, mine, theirs, prizes, showing, lead, pot, *weights = values
        try:
            rules = _rules(self._cards, objective, ties, order)
        except InputError as error:
            raise error.within(f"{where}: ") from None
        return StatedRow(where, rules, Entry(mine, theirs, prizes, showing, lead, pot, tuple(weights)))

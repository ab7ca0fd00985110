"""Full tables as CSV. Each row also carries the rules, since CSV has no other place for them.

    objective,ties,order,mine,theirs,prizes,showing,lead,pot,1,2,3
    points,split,random,1 3,2 3,1 2,2,0,0,0.25,0,0.75

For hidden bids a row has a history instead of a position: the prize, my bid and the outcome of each round.

    objective,ties,order,history,showing,1,2,3,4
    win,split,descending,4:1:lost 3:4:won,2,0,0.25,0.75,0

A game with other prizes than 1 to n has `prize_order` and `prize_deck` in the place of `order`. Release 1.0 passes over
a column that it does not know, and must refuse such a table.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

from gops_solver.formats.cells import Row, card_in, csv_header, csv_rows, is_remark, prize_in, tidy
from gops_solver.formats.full_tables.mixes import Key, KeyColumns, StatedRow
from gops_solver.formats.full_tables.table import (
    HISTORY_COLUMNS,
    POSITION_COLUMNS,
    Entry,
    FullTable,
    HiddenEntry,
    HiddenTable,
    position_key,
)
from gops_solver.formats.weights import weight_in, weight_text
from gops_solver.game.cards import Cards, parse_cards
from gops_solver.game.hidden_history import history_text, parse_history
from gops_solver.game.prizes import Prizes, parse_prizes
from gops_solver.game.rules import Rules, Ties
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import read_lines

_RULE_COLUMNS = "objective", "ties", "order"
_DECK_COLUMNS = "objective", "ties", "prize_order", "prize_deck"
_TIE_RULES = get_args(Ties)


def write(path: Path, rules: Rules, entries: Iterable[Entry], facts: dict[str, Any]) -> None:
    _write(path, rules, POSITION_COLUMNS, ((position_key(entry), entry.weights) for entry in entries))


def write_hidden(path: Path, rules: Rules, entries: Iterable[HiddenEntry]) -> None:
    _write(path, rules, HISTORY_COLUMNS, (((history_text(seen), showing), mix) for seen, showing, mix in entries))


def _write(path: Path, rules: Rules, key_columns: KeyColumns, rows: Iterable[tuple[Key, Sequence[float]]]) -> None:
    rule_cells = ",".join(getattr(rules, name) for name in _RULE_COLUMNS)
    if rules.prize_deck:
        rule_cells += "," + " ".join(map(str, rules.prize_deck))
    rule_columns = _DECK_COLUMNS if rules.prize_deck else _RULE_COLUMNS
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([*rule_columns, *key_columns, *map(str, rules.deck)]) + "\n")
        for key, weights in rows:
            weight_cells = [weight_text(weight) if weight else "0" for weight in weights]
            file.write(",".join([rule_cells, *map(str, key), *weight_cells]) + "\n")


def is_full_table(path: Path) -> bool:
    header, _ = csv_header(read_lines(path), _is_header)
    return _is_header(header.cells)


def _is_header(cells: Sequence[str]) -> bool:
    """Some headings may be missing, so that an error can name them. A per-prize table may happen to have a few."""
    return _heads_positions(cells) or len(set(map(tidy, cells)) & {*_RULE_COLUMNS, *HISTORY_COLUMNS}) >= 4


def _heads_positions(cells: Sequence[str]) -> bool:
    return len(set(map(tidy, cells)) & POSITION_COLUMNS.keys()) >= 3


def read(path: Path, rules: Rules) -> FullTable | HiddenTable:
    header, separator = csv_header(read_lines(path), _is_header)
    hidden_bids = not _heads_positions(header.cells)
    rows = _stated_rows(header, csv_rows(read_lines(path), separator, header.line), hidden_bids)
    return HiddenTable(rows, rules) if hidden_bids else FullTable.of_rows(rows, rules)


def _stated_rows(header_row: Row, rows: Iterable[Row], hidden_bids: bool) -> Iterator[StatedRow]:
    """Without the remarks between them."""
    header = header_row.cells
    columns = _Columns(header, f"row {header_row.line} (the header)", hidden_bids)
    for line, cells in rows:
        where = f"row {line}"
        if any(map(str.strip, cells[len(header) :])):
            raise InputError(f"{where} has more cells than the header. With decimal commas, use semicolons.")
        width = len(cells)
        cells += [""] * (len(header) - width)
        if cells != header and columns.holds_position(cells):
            if width < columns.width:
                raise InputError(f"{where} ends before column {columns.width}. Fill in the cell that was left out.")
            yield columns.read(cells, where)


class _Columns:
    """Where a header puts the rules, the position or history, and the bids. The highest bid is the deck size."""

    def __init__(self, header: Sequence[str], where: str, hidden_bids: bool) -> None:
        self._hidden_bids = hidden_bids
        headings = [str(card_in(cell) or tidy(cell)) for cell in header]
        self._cards = max(card_in(cell) or 1 for cell in header)
        bids = [str(bid) for bid in range(1, self._cards + 1)]
        self._rule_columns = _DECK_COLUMNS if {"prize_order", "prize_deck"} & set(headings) else _RULE_COLUMNS
        needed = [*self._rule_columns, *(HISTORY_COLUMNS if hidden_bids else POSITION_COLUMNS), *bids]
        for name in needed:
            count = headings.count(name)
            if count != 1:
                raise InputError(f"{where} has {count} columns headed `{name}`. Give it exactly one.")
        self._readers = [(headings.index(name), _READERS.get(name, _weight)) for name in needed]
        self.width = 1 + max(column for column, _ in self._readers)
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
        objective, ties, order, *deck = values[: len(self._rule_columns)]
        moment = values[len(self._rule_columns) : -self._cards]
        try:
            rules = _rules(self._cards, objective, ties, order, self._hidden_bids, *deck)
        except InputError as error:
            raise error.within(f"{where}: ") from None
        return StatedRow(where, rules, moment, tuple(values[-self._cards :]))


# Millions of rows are made of a few thousand different cells.
_remembered = lru_cache(maxsize=2**14)
_rules = _remembered(Rules)
_word = _remembered(tidy)


@_remembered
def _hand(cell: str) -> Cards:
    only_card = card_in(cell)  # a spreadsheet may have made 3.0 of it
    return (only_card,) if only_card else tuple(sorted(parse_cards(cell)))


@_remembered
def _prizes(cell: str) -> Prizes:
    only_prize = prize_in(cell)
    return parse_prizes(cell) if only_prize is None else (only_prize,)


@_remembered
def _prize(cell: str) -> int:
    prize = prize_in(cell)
    if prize is None:
        raise InputError(f"{quoted(cell)} is not a card. Give the prize that is showing.")
    return prize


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
    **dict.fromkeys([*_RULE_COLUMNS, "prize_order"], _word),
    **dict.fromkeys(["mine", "theirs"], _hand),
    **dict.fromkeys(["prizes", "prize_deck"], _prizes),
    **dict.fromkeys(["lead", "pot"], _whole),
    "showing": _prize,
    "history": parse_history,
}

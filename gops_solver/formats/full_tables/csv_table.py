"""Full tables as CSV: a row for each position, which also carries the rules, since CSV has no other place for them.

objective,ties,order,mine,theirs,prizes,showing,lead,pot,1,2,3
points,split,random,1 3,2 3,1 2,2,0,0,0.25,0,0.75
"""

import csv
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, get_args

from gops_solver.errors import InputError, quoted
from gops_solver.formats.cells import card_in, tidy, weight_in, weight_text
from gops_solver.formats.full_tables.table import POSITION_COLUMNS, Entry, FullTable, indexed, position_key
from gops_solver.formats.lines import read_lines
from gops_solver.formats.prize_tables.delimited import SEPARATORS
from gops_solver.formats.prize_tables.grid import is_remark
from gops_solver.game.cards import Cards, parse_cards
from gops_solver.game.rules import Rules, Ties

_RULE_COLUMNS = "objective", "ties", "order"
_COLUMNS = _RULE_COLUMNS + POSITION_COLUMNS
_TIES = get_args(Ties)
_HEADER_WITHIN = 100


def write(path: Path, rules: Rules, entries: Iterable[Entry], facts: dict[str, Any]) -> None:
    lead_in = ",".join(getattr(rules, name) for name in _RULE_COLUMNS)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([*_COLUMNS, *map(str, rules.deck)]) + "\n")
        for entry in entries:
            weights = [weight_text(weight) if weight else "0" for weight in entry.weights]
            file.write(",".join([lead_in, *map(str, position_key(entry)), *weights]) + "\n")


def holds_positions(path: Path) -> bool:
    """Whether a CSV file is a full table rather than a per-prize one."""
    return _find_header(path) is not None


def _find_header(path: Path) -> tuple[int, str] | None:
    """The header's row and the separator."""
    for number, line in enumerate(islice(read_lines(path), _HEADER_WITHIN), 1):
        for separator in SEPARATORS:
            if len({tidy(cell).strip('"') for cell in line.split(separator)} & set(POSITION_COLUMNS)) > 2:
                return number, separator
    return None


def read(path: Path, rules: Rules) -> FullTable:
    return indexed(_entries(path), rules)


def _entries(path: Path) -> Iterator[tuple[str, Rules, Entry]]:
    top, separator = _find_header(path) or (1, ",")
    reader = csv.reader(islice(read_lines(path), top - 1, None), delimiter=separator, skipinitialspace=True)
    try:
        header = next(reader, [])
        named_columns, bid_columns = _columns(header, f"row {top} (the header)")
        for number, cells in enumerate(reader, top + 1):
            where = f"row {number}"
            if any(map(str.strip, cells[len(header) :])):
                raise InputError(f"{where} has more cells than the header. With decimal commas, use semicolons.")
            cells += [""] * (len(header) - len(cells))
            states_rules = _word(cells[named_columns[1]]) in _TIES
            if states_rules or not (cells == header or is_remark(cells, bid_columns)):
                yield where, *_entry(cells, named_columns, bid_columns, where)
    except csv.Error as error:
        raise InputError(f"row {top + reader.line_num - 1} cannot be read as CSV ({error}). Save it again.") from None


def _columns(header: Sequence[str], where: str) -> tuple[list[int], list[int]]:
    """Where the named columns stand, and where the bids' do."""
    headings = [str(card_in(cell) or tidy(cell)) for cell in header]
    bids = [str(bid) for bid in range(1, 1 + max(card_in(cell) or 1 for cell in header))]
    for name in (*_COLUMNS, *bids):
        if (count := headings.count(name)) != 1:
            raise InputError(f"{where} has {count} columns headed `{name}`. Give it exactly one.")
    return list(map(headings.index, _COLUMNS)), list(map(headings.index, bids))


def _entry(cells: Sequence[str], named_columns: list[int], bid_columns: list[int], where: str) -> tuple[Rules, Entry]:
    readers = [_word] * 3 + [_hand] * 3 + [_card, _whole, _whole] + [_weight] * len(bid_columns)
    values: list[Any] = []
    for reader, at in zip(readers, named_columns + bid_columns, strict=True):
        try:
            values.append(reader(cells[at]))
        except InputError as error:
            raise InputError(f"{where}, column {at + 1}: {error}") from None
    objective, ties, order, mine, theirs, prizes, showing, lead, pot, *weights = values
    try:
        rules = _rules(len(bid_columns), objective, ties, order)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return rules, Entry(mine, theirs, prizes, showing, lead, pot, tuple(weights))


# Millions of rows are made of a few thousand different cells.
_remembered = lru_cache(maxsize=2**14)
_rules = _remembered(Rules)
_word = _remembered(tidy)


@_remembered
def _hand(cell: str) -> Cards:
    return (card,) if (card := card_in(cell)) else tuple(sorted(parse_cards(cell)))


@_remembered
def _card(cell: str) -> int:
    if not (card := card_in(cell)):
        raise InputError(f"{quoted(cell)} is not a card. Give the prize that is showing.")
    return card


@_remembered
def _whole(cell: str) -> int:
    try:
        if (number := float(tidy(cell).replace(",", ".") or 0)).is_integer():
            return int(number)
    except ValueError:
        pass
    raise InputError(f"{quoted(cell)} is not a whole number. Give the lead and the pot in points.")


@_remembered
def _weight(cell: str) -> float:
    return weight_in(cell, None)

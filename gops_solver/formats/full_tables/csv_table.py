"""Full tables as CSV: a row for each position, which also carries the rules, since CSV has no other place for them.

objective,ties,order,mine,theirs,prizes,showing,lead,pot,1,2,3
points,split,random,1 3,2 3,1 2,2,0,0,0.25,0,0.75
"""

import csv
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from gops_solver.formats.cells import SEPARATORS, tidy
from gops_solver.formats.full_tables.csv_columns import NAMED_COLUMNS, RULE_COLUMNS, Columns, ReadRow
from gops_solver.formats.full_tables.index import StatedRow, indexed
from gops_solver.formats.full_tables.table import POSITION_COLUMNS, Entry, FullTable, position_key
from gops_solver.formats.weights import weight_text
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError
from gops_solver.support.inputs import read_lines

_HEADER_WITHIN = 100  # rows
_TELLING_HEADINGS = 3  # a per-prize table may happen to have fewer of a full table's headings

# The usual size of a row, for the estimate of an export.
_POSITION_BYTES = 30
_BYTES_A_CARD = 10


def row_bytes(cards: int) -> int:
    return _POSITION_BYTES + _BYTES_A_CARD * cards


def write(path: Path, rules: Rules, entries: Iterable[Entry], facts: dict[str, Any]) -> None:
    rule_cells = ",".join(getattr(rules, name) for name in RULE_COLUMNS)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([*NAMED_COLUMNS, *map(str, rules.deck)]) + "\n")
        for entry in entries:
            weights = [weight_text(weight) if weight else "0" for weight in entry.weights]
            file.write(",".join([rule_cells, *map(str, position_key(entry)), *weights]) + "\n")


def holds_positions(path: Path) -> bool:
    """Whether a CSV file is a full table rather than a per-prize one."""
    return find_header(path) is not None


def find_header(
    path: Path, names: Iterable[str] = POSITION_COLUMNS, at_least: int = _TELLING_HEADINGS
) -> tuple[int, str] | None:
    """The first row with so many of these headings, counted from 1, and its separator."""
    for number, line in enumerate(islice(read_lines(path), _HEADER_WITHIN), 1):
        for separator in SEPARATORS:
            headings = {tidy(cell).strip('"') for cell in line.split(separator)}
            if len(headings.intersection(names)) >= at_least:
                return number, separator
    return None


def read(path: Path, rules: Rules) -> FullTable:
    return indexed(_rows(path), rules)


def _rows(path: Path) -> Iterator[StatedRow]:
    for where, rules, position, weights in data_rows(path, find_header(path), Columns):
        yield StatedRow(where, rules, Entry._make([*position, weights]))


def data_rows(
    path: Path, header_at: tuple[int, str] | None, columns_of: Callable[[list[str], str], Columns]
) -> Iterator[ReadRow]:
    """The rows under the header that `find_header` found, without the remarks between them."""
    header_row, separator = header_at or (1, ",")
    lines = islice(read_lines(path), header_row - 1, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        header = next(reader, [])
        columns = columns_of(header, f"row {header_row} (the header)")
        for number, cells in enumerate(reader, header_row + 1):
            where = f"row {number}"
            if any(map(str.strip, cells[len(header) :])):
                raise InputError(f"{where} has more cells than the header. With decimal commas, use semicolons.")
            cells += [""] * (len(header) - len(cells))
            if cells != header and columns.holds_position(cells):
                yield columns.read(cells, where)
    except csv.Error as error:
        number = header_row + reader.line_num - 1
        raise InputError(f"row {number} cannot be read as CSV ({error}). Save it again.") from None

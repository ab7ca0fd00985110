"""Reading a per-prize table from a grid of cells, among titles, notes, totals and blank rows.

Messages number rows and columns from 1, as a spreadsheet shows them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gops_solver.formats.cells import Sheet, card_in, is_number, is_remark, tidy
from gops_solver.formats.prize_tables.header import (
    MAX_COLUMNS,
    bid_columns,
    card_columns,
    find_header,
    find_label_column,
)
from gops_solver.formats.prize_tables.orientation import Axis, Corner, find_orientation
from gops_solver.formats.prize_tables.reading import Reading, Row, card_label, or_change_deck
from gops_solver.formats.weights import Weights, decimal_mark, weight_in
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located

MAX_ROWS = 2000
_TOTAL = re.compile(r"(total|sum)\b")
_WRITTEN_ZERO = re.compile(r"0([.,]0*)? ?%?")


class _BodyRow(NamedTuple):
    """A row below the header, with the card that labels it."""

    number: int
    card: int
    cells: Sequence[str]


def read_grid(grid: Sheet, rules: Rules, *, usual_mark: str | None = ".") -> Reading:
    """`usual_mark` is the decimal mark to assume if the weights do not show theirs."""
    sheet = _trimmed(grid)
    header_row = find_header(sheet, rules)
    header = sheet[header_row]
    corner = Corner(header_row, find_label_column(header, sheet[header_row + 1 :]))
    rows_are, warnings = find_orientation(sheet, corner)
    with located(f"row {header_row + 1} (the header)"):
        columns = bid_columns(header, rules) if rows_are == "prize" else card_columns(header)
    body = list(_body_rows(sheet, corner, rows_are, rules))
    warnings += _short_row_warnings(body, grid, header)
    mark = decimal_mark([row.cells[column] for row in body for column in columns], usual_mark)
    if rows_are == "prize":
        return Reading(_prizes_from_rows(body, columns, mark), warnings)
    return Reading(_prizes_from_columns(header, _row_of_each_bid(body, rules), mark), warnings, "column")


def check_size(height: int, width: int) -> None:
    if height > MAX_ROWS or width > MAX_COLUMNS:
        raise InputError(
            f"it has {height} rows and {width} columns, past the limit of {MAX_ROWS} and {MAX_COLUMNS}. "
            "Save the table on its own."
        )


def _trimmed(grid: Sheet) -> list[list[str]]:
    """The grid as a rectangle, without the empty margin that spreadsheets save below and beside a table."""
    used = [(row, column) for row, cells in enumerate(grid) for column, cell in enumerate(cells) if cell.strip()]
    height = 1 + max((row for row, _ in used), default=0)
    width = 1 + max((column for _, column in used), default=0)
    check_size(height, width)
    return [[*cells[:width], *[""] * (width - len(cells))] for cells in grid[:height]]


def _body_rows(sheet: Sheet, corner: Corner, rows_are: Axis, rules: Rules) -> Iterator[_BodyRow]:
    """The rows that a card labels. Remarks and repeats of the header are passed over."""
    header = sheet[corner.row]
    columns = card_columns(header)
    for number, cells in enumerate(sheet[corner.row + 1 :], corner.row + 2):
        label = cells[corner.column]
        if card := card_in(label):
            _check_headed(cells, header, corner.column, f"row {number}")
            yield _BodyRow(number, card, cells)
        elif cells != header and not is_remark(cells, columns):
            raise InputError(
                f"row {number}, column {corner.column + 1}: {quoted(label)} is not a {rows_are}. "
                f"Give a card from 1 to {rules.cards}, or remove the row."
            )


def _check_headed(cells: Sequence[str], header: Sequence[str], label_column: int, where: str) -> None:
    """Cells that have slipped show up on the right. Numbers on the left are only an index, as pandas writes."""
    for column, (cell, heading) in enumerate(zip(cells, header, strict=True)):
        if column > label_column and not heading.strip() and is_number(cell):
            raise InputError(
                f"{where}, column {column + 1}: {quoted(cell)} stands under no heading. Remove it or head the column; "
                "if the weights have decimal commas, separate the cells with semicolons."
            )


def _short_row_warnings(body: Sequence[_BodyRow], as_saved: Sheet, header: Sequence[str]) -> Iterator[str]:
    """A cell that was left out moves the weights after it to other cards."""
    columns = card_columns(header)
    total_columns = [column for column, heading in enumerate(header) if _TOTAL.match(tidy(heading))]
    full_width = 1 + max(columns + total_columns)
    typed = [_without_blank_end([row.cells[column] for column in columns]) for row in body]
    blanks_stand_out = _blanks_stand_out(typed)
    for row, weights in zip(body, typed, strict=True):
        not_saved = full_width - len(as_saved[row.number - 1])
        saved_blank = len(columns) - len(weights) if blanks_stand_out else 0
        missing = max(not_saved, saved_blank)
        if weights and missing > 0:
            cells = "1 cell" if missing == 1 else f"{missing} cells"
            yield (
                f"row {row.number} ends {cells} too early, so its weights may stand under the wrong cards. "
                "A missing weight plays as zero. Give the row a cell for each column."
            )


def _blanks_stand_out(typed: Sheet) -> bool:
    """A spreadsheet fills a short row up with blanks. They stand out if the table has no others, and writes zeros."""
    cells = [tidy(cell) for weights in typed for cell in weights]
    return all(cells) and any(map(_WRITTEN_ZERO.fullmatch, cells))


def _without_blank_end(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells = cells[:-1]
    return cells


def _prizes_from_rows(body: Sequence[_BodyRow], columns: Sequence[int], mark: str | None) -> list[Row]:
    found = []
    for row in body:
        where = f"row {row.number}"
        cells = {f"column {column + 1}": row.cells[column] for column in columns}
        found.append(Row(where, row.card, _weights(cells, mark, f"{where} (prize {row.card})")))
    return found


def _prizes_from_columns(header: Sequence[str], bid_rows: Sequence[_BodyRow], mark: str | None) -> list[Row]:
    found = []
    for column, prize in enumerate(map(card_in, header)):
        if prize:
            where = f"column {column + 1}"
            cells = {f"row {row.number}": row.cells[column] for row in bid_rows}
            found.append(Row(where, prize, _weights(cells, mark, f"{where} (prize {prize})")))
    return found


def _row_of_each_bid(body: Sequence[_BodyRow], rules: Rules) -> list[_BodyRow]:
    """The ace's first. A row may stand twice if it says the same."""
    by_bid: dict[int, _BodyRow] = {}
    for row in body:
        bid = card_label(row.card)
        if row.card > rules.cards:
            raise InputError(
                f"row {row.number} is for bid {bid}, but the game has {rules.cards} cards.",
                or_change_deck("Remove the row"),
            )
        first = by_bid.setdefault(row.card, row)
        if first.cells != row.cells:
            raise InputError(f"rows {first.number} and {row.number} are both for bid {bid}. Keep one of them.")
    missing = [card_label(card) for card in rules.deck if card not in by_bid]
    if missing:
        raise InputError(
            f"by its headings the rows are bids, and there is no row for bid {', '.join(missing)}.",
            or_change_deck(f"Give a row for each bid from 1 to {rules.cards}"),
        )
    return [by_bid[card] for card in rules.deck]


def _weights(cells: Mapping[str, str], mark: str | None, where: str) -> Weights:
    """One prize's weights from its cells, each under the name of its place, the ace's first."""
    in_percent = any(tidy(cell).endswith("%") for cell in cells.values())
    weights = []
    for bid, (place, cell) in enumerate(cells.items(), 1):
        with located(f"{where}, {place} (bid {bid})"):
            weight = weight_in(cell, mark)
            if weight > 1 and in_percent and not tidy(cell).endswith("%"):
                raise InputError(
                    f"{quoted(cell)} has no percent sign, though others for its prize do. Give it to all or none."
                )
        weights.append(weight)
    return tuple(weights)

"""Reading a per-prize table from a grid of cells, among titles, notes, totals and blank rows.

Messages number rows and columns from 1, as a spreadsheet shows them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gops_solver.formats.cells import HEADER_WITHIN, Sheet, card_in, is_number, is_remark, label_in, tidy
from gops_solver.formats.prize_tables.table import OTHER_AXIS, Axis, Line, Reading, axis_before, deck_columns
from gops_solver.formats.weights import Weights, decimal_mark, weight_in
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located
from gops_solver.support.remedies import Phrase, RuleOption

MAX_ROWS = 2000
MAX_COLUMNS = 100

_AXIS = r"(?:my[ _]?)?(prize|bid)s?(?:[ _]?(?:card|value)s?)?"
_CORNER = re.compile(rf"{_AXIS}(?: *[\\/]+ *(?!(?:my[ _]?)?\1){_AXIS})?")  # prize, or prize \ bid
_TITLE = re.compile(r"\b(rows|columns) are (prize|bid)s\b")
_TOTAL = re.compile(r"(total|sum)\b")
_WRITTEN_ZERO = re.compile(r"0([.,]0*)? ?%?")


class Likeness(NamedTuple):
    """How much a row looks like the header. The earlier fields count for more."""

    has_corner: bool = False
    has_whole_deck: bool = False
    heads_sure_bids: bool = False
    cards: int = 0


class _BodyRow(NamedTuple):
    """A row below the header, with the card that labels it. `width` is how many of its `cells` the file holds."""

    where: str
    card: int
    cells: Sequence[str]
    width: int


def find_header(grid: Sheet, rules: Rules) -> tuple[Likeness, int]:
    """The likeliest header and its index. Of equally likely rows it is the first."""
    top = [(index, cells[:MAX_COLUMNS]) for index, cells in enumerate(grid[:HEADER_WITHIN]) if any(cells)]
    best = Likeness(), 0
    for (index, cells), (_, below) in pairwise([*top, (0, [])]):
        likeness = _likeness(cells, below, rules)
        if likeness > best[0]:
            best = likeness, index
        if likeness.heads_sure_bids:
            break  # the rows below it hold cards, as a header does
    return best


def _likeness(cells: Sequence[str], below: Sequence[str], rules: Rules) -> Likeness:
    cards = {label_in(cell, rules) for cell in cells} - {None}
    if not cards:
        names_both = {"prize", "bid"} <= set(map(_axis_in, cells))
        is_above_header = set(map(card_in, below)) >= set(rules.deck) and not card_in(below[0])
        return Likeness(heads_sure_bids=names_both and not is_above_header)
    labels = [cell for cell in cells if label_in(cell, rules) is None and not is_number(cell)]
    if not labels:
        return Likeness()
    several_cards = len(cards) >= min(2, len(set(rules.prizes)))  # a title may have the word and one number
    has_corner = several_cards and any(map(_axis_in, labels))
    has_whole_deck = cards in (set(rules.deck), set(rules.prizes))
    return Likeness(has_corner=has_corner, has_whole_deck=has_whole_deck, cards=len(cards))


def _axis_in(corner: str) -> Axis | None:
    """What a corner says that the rows are."""
    found = _CORNER.fullmatch(tidy(corner))
    return axis_before(found[1]) if found else None


def read_grid(grid: Sheet, rules: Rules, usual_mark: str | None = ".") -> Reading:
    """`usual_mark` is the decimal mark to assume if the weights do not show theirs."""
    likeness, header_row = find_header(grid, rules)
    if not any(likeness):
        raise InputError(f"no header row was found. Begin the table with: prize,{','.join(map(str, rules.deck))}")
    sheet = _rectangle(grid)
    header = sheet[header_row]
    if likeness.heads_sure_bids:
        return _read_sure_bids(sheet, header_row, rules)

    with located(f"row {header_row + 1} (the header)"):
        column_of = _card_columns(header, rules)
    columns = list(column_of.values())
    label_column = _label_column(header, sheet[header_row + 1 :], columns, rules)
    body = list(_body_rows(grid, sheet, header_row, label_column, columns, rules))
    _check_no_short_row(body, header, columns)
    mark = decimal_mark([row.cells[column] for row in body for column in columns], usual_mark)
    corner = f"row {header_row + 1}, column {label_column + 1}"
    return Reading(
        rows=[Line(row.where, row.card, _weights(row, columns, mark)) for row in body],
        columns={card: f"column {column + 1}" for card, column in column_of.items()},
        headings=_headings(sheet, header_row, label_column, rules),
        how_to_say=f"In the corner ({corner}), write `prize` if the rows are prizes, or `bid` if they are bids.",
    )


def _read_sure_bids(sheet: Sheet, header_row: int, rules: Rules) -> Reading:
    named = [_axis_in(heading) for heading in sheet[header_row]]
    if named.count("prize") > 1 or named.count("bid") > 1:
        raise InputError(f"row {header_row + 1} (the header) has several columns of prizes or bids. Keep one of each.")
    prize_column = named.index("prize")
    bid_column = named.index("bid")
    rows = []
    for row in _body_rows(sheet, sheet, header_row, prize_column, [bid_column], rules):
        for column, heading in enumerate(sheet[header_row]):
            if heading.strip() and not named[column] and is_number(row.cells[column]):
                raise InputError(
                    f"{quoted(heading)} (column {column + 1}) may hold the bids' weights, which are not read this way.",
                    "Give a row for each prize and a column for each bid, or take it out if the bids are sure.",
                )
        bid = card_in(row.cells[bid_column])
        if bid not in rules.deck:
            raise InputError(
                f"{row.where}, column {bid_column + 1}: {quoted(row.cells[bid_column])} is not a bid. "
                f"Give one card from 1 to {rules.cards}."
            )
        rows.append(Line(row.where, row.card, tuple(float(card == bid) for card in rules.deck)))
    return Reading(rows, deck_columns(rules), {"prize": "its header"})


def _rectangle(grid: Sheet) -> list[list[str]]:
    """Without the empty margin that spreadsheets save below and beside a table."""
    used = [(row, column) for row, cells in enumerate(grid) for column, cell in enumerate(cells) if cell.strip()]
    height = 1 + max(row for row, _ in used)
    width = 1 + max(column for _, column in used)
    if height > MAX_ROWS or width > MAX_COLUMNS:
        raise InputError(
            f"it has {height} rows and {width} columns, past the limit of {MAX_ROWS} and {MAX_COLUMNS}. "
            "Save the table on its own."
        )
    return [[*cells[:width], *[""] * (width - len(cells))] for cells in grid[:height]]


def _card_columns(header: Sequence[str], rules: Rules) -> dict[int, int]:
    """The column of each card, from the lowest card up."""
    if "0" in map(tidy, header) and 0 not in rules.prizes:
        raise InputError("its cards count from 0, as pandas numbers them. Count from 1, for the ace.")
    column_of: dict[int, int] = {}
    for column, card in enumerate(label_in(heading, rules) for heading in header):
        if card is not None and column_of.setdefault(card, column) != column:
            raise InputError(f"columns {column_of[card] + 1} and {column + 1} are both for card {card}. Keep one.")
    return dict(sorted(column_of.items()))


def _label_column(header: Sequence[str], below: Sheet, card_columns: Sequence[int], rules: Rules) -> int:
    """The column with the rows' cards: the one under the corner, or else the one with the most cards."""

    def rank(column: int) -> tuple[bool, bool, int, int]:
        axis = _axis_in(header[column])
        is_before_weights = column < min(card_columns)  # after them, a column of bids is a remark, such as the best bid
        cards = {label_in(cells[column], rules) for cells in below} - {None}
        nearness = -abs(column + 1 - min(card_columns))  # an index stands further left
        return bool(axis) and is_before_weights, axis == "prize", len(cards), nearness

    others = [column for column in range(len(header)) if column not in card_columns]
    if not others:
        raise InputError("the rows have no cards. Add a column headed `prize`, with each row's prize.")
    return max(others, key=rank)


def _body_rows(
    as_saved: Sheet, sheet: Sheet, header_row: int, label_column: int, columns: Sequence[int], rules: Rules
) -> Iterator[_BodyRow]:
    """The rows that a card labels. Remarks and repeats of the header are passed over."""
    header = sheet[header_row]
    for index, cells in enumerate(sheet[header_row + 1 :], header_row + 1):
        where = f"row {index + 1}"
        if (card := label_in(cells[label_column], rules)) is not None:
            _check_headed(cells, header, label_column, where)
            yield _BodyRow(where, card, cells, len(as_saved[index]))
        elif cells != header and not is_remark(cells, columns):
            raise InputError(
                f"{where}, column {label_column + 1}: {quoted(cells[label_column])} is not a card of this game.",
                Phrase("Give the row its card, remove it, or give the game's prizes as {}.", RuleOption("prize_deck")),
            )


def _check_headed(cells: Sequence[str], header: Sequence[str], label_column: int, where: str) -> None:
    """Cells that have slipped show up on the right. Numbers on the left are only an index, as pandas writes."""
    for column, (cell, heading) in enumerate(zip(cells, header, strict=True)):
        if column > label_column and not heading.strip() and is_number(cell):
            raise InputError(
                f"{where}, column {column + 1}: {quoted(cell)} stands under no heading. Remove it or head the column; "
                "if the weights have decimal commas, separate the cells with semicolons."
            )


def _check_no_short_row(body: Sequence[_BodyRow], header: Sequence[str], card_columns: Sequence[int]) -> None:
    """A cell left out moves the weights after it to other cards.

    A spreadsheet fills such a row up with blanks. They stand out if the table writes its zeros, and has no other blank.
    """
    totals = [column for column, heading in enumerate(header) if _TOTAL.match(tidy(heading))]
    filled_totals = [column for column in totals if any(row.cells[column].strip() for row in body)]
    columns = sorted([*card_columns, *filled_totals])
    typed = [[tidy(row.cells[column]) for column in columns] for row in body]
    for cells in typed:
        while cells and not cells[-1]:
            cells.pop()
    every_cell = [cell for cells in typed for cell in cells]
    blanks_stand_out = all(every_cell) and any(map(_WRITTEN_ZERO.fullmatch, every_cell))
    for row, cells in zip(body, typed, strict=True):
        ends_in_blank = len(cells) < len(columns)
        lacks_total = ends_in_blank and columns[-1] in filled_totals
        if cells and (row.width <= columns[-1] or lacks_total or (ends_in_blank and blanks_stand_out)):
            raise InputError(
                f"{row.where} ends before column {columns[-1] + 1}, so its weights may stand under the wrong cards. "
                "Fill in the cell that was left out, with 0 if it has no weight."
            )


def _weights(row: _BodyRow, columns: Sequence[int], mark: str | None) -> Weights:
    in_percent = any(tidy(row.cells[column]).endswith("%") for column in columns)
    weights = []
    for column in columns:
        cell = row.cells[column]
        with located(f"{row.where}, column {column + 1}"):
            weight = weight_in(cell, mark)
            if weight > 1 and in_percent and not tidy(cell).endswith("%"):
                raise InputError(f"{quoted(cell)} has no percent sign, though others beside it do. Give it one.")
        weights.append(weight)
    return tuple(weights)


def _headings(sheet: Sheet, header_row: int, label_column: int, rules: Rules) -> dict[Axis, str]:
    """For `prize` and for `bid`, the first cell that says that the rows are such."""
    headings: dict[Axis, str] = {}
    for row, cells in enumerate(sheet):
        for column, cell in enumerate(cells):
            axis = None
            is_heading = row == header_row or (row > header_row and column == label_column)
            if title := _TITLE.search(tidy(cell)):
                axis = _of_rows(axis_before(title[2]), is_across=title[1] == "columns")
            elif is_heading and label_in(cell, rules) is not None:
                axis = _of_rows(axis_before(cell), is_across=row == header_row)
            elif column == label_column and row >= header_row:
                # With the name of the rows below it, as pandas writes, the corner names the cards on its right.
                named_below = _axis_in(sheet[row + 1][column]) if row + 1 < len(sheet) else None
                axis = named_below or _axis_in(cell)
            if axis:
                headings.setdefault(axis, f"{quoted(cell.strip())} (row {row + 1}, column {column + 1})")
    return headings


def _of_rows(axis: Axis | None, is_across: bool) -> Axis | None:
    return OTHER_AXIS[axis] if axis and is_across else axis

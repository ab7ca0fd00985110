"""Finding a per-prize table in a grid of cells, among titles, notes, totals and blank rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gops_solver.errors import InputError, quoted
from gops_solver.formats.cells import card_in, decimal_mark, is_number, tidy, weight_in
from gops_solver.formats.prize_tables.headings import Grid, axis_name, rows_are_bids
from gops_solver.formats.prize_tables.table import Reading, Row, Weights, named
from gops_solver.game.rules import Rules

MAX_ROWS = 2000
MAX_COLUMNS = 100
_HEADER_WITHIN = 100
_SUMMARY = re.compile(r"#|(grand )?(total|sum|average|mean)s?\b")
_TOTAL = re.compile(r"(total|sum)\b")
_WRITTEN_ZERO = re.compile(r"0([.,]0*)? ?%?")


class HeaderScore(NamedTuple):
    """How much a row looks like a header. The earlier fields count for more."""

    says_prize: bool = False
    whole_deck: bool = False
    cards: int = 0


class _Line(NamedTuple):
    """A row of the table's body, with the card that labels it."""

    number: int
    card: int
    cells: Sequence[str]


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place in front of any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def find_header(grid: Grid, rules: Rules) -> tuple[HeaderScore, int]:
    """How much the likeliest header row looks like one, and its index. Of equally likely rows it is the first."""
    scores = [_header_score(cells[:MAX_COLUMNS], rules) for cells in grid[:_HEADER_WITHIN] or [[]]]
    return max(scores), scores.index(max(scores))


def _header_score(cells: Sequence[str], rules: Rules) -> HeaderScore:
    cards = [card_in(cell) if cell else None for cell in cells]
    bids = {card for card in cards if card}
    labels = [tidy(cell) for cell, card in zip(cells, cards, strict=True) if not card and not is_number(cell)]
    if not bids or not labels:
        return HeaderScore()
    says_prize = any("prize" in label for label in labels)
    return HeaderScore(says_prize and len(bids) >= min(2, rules.cards), bids == set(rules.deck), len(bids))


def grid_rows(grid: Grid, rules: Rules, *, usual_mark: str | None = ".") -> Reading:
    """Each prize's weights. Rows and columns are numbered from 1, as a spreadsheet shows them."""
    sheet = _trimmed(grid)
    score, top = find_header(sheet, rules)
    if not score.cards:
        raise InputError(f"no header row was found. Begin the table with: prize,{','.join(map(str, rules.deck))}")
    header = sheet[top]
    label_column = _label_column(header, sheet[top + 1 :])
    warnings: list[str] = []
    transposed = rows_are_bids(sheet, top, label_column, warnings)
    with located(f"row {top + 1} (the header)"):
        columns = _card_columns(header) if transposed else _bid_columns(header, rules)
    lines = list(_lines(sheet, top, label_column, "bid" if transposed else "prize", rules))
    warnings += _short_lines(lines, grid, header)
    mark = decimal_mark([line.cells[at] for line in lines for at in columns], usual_mark)
    if transposed:
        return Reading(_from_columns(header, _bid_lines(lines, rules), mark), warnings, "column")
    return Reading(_from_rows(lines, columns, mark), warnings)


def _from_rows(lines: Sequence[_Line], bid_columns: Sequence[int], mark: str | None) -> list[Row]:
    rows = []
    for line in lines:
        where = f"row {line.number}"
        cells = {f"column {at + 1}": line.cells[at] for at in bid_columns}
        rows.append(Row(where, line.card, _weights(cells, mark, f"{where} (prize {line.card})")))
    return rows


def _from_columns(header: Sequence[str], bid_lines: Sequence[_Line], mark: str | None) -> list[Row]:
    rows = []
    for at, prize in enumerate(map(card_in, header)):
        if prize:
            where = f"column {at + 1}"
            cells = {f"row {line.number}": line.cells[at] for line in bid_lines}
            rows.append(Row(where, prize, _weights(cells, mark, f"{where} (prize {prize})")))
    return rows


def check_size(height: int, width: int) -> None:
    if height > MAX_ROWS or width > MAX_COLUMNS:
        raise InputError(
            f"it has {height} rows and {width} columns, past the limit of {MAX_ROWS} and {MAX_COLUMNS}. "
            "Save the table on its own."
        )


def _trimmed(grid: Grid) -> list[list[str]]:
    """The grid as a rectangle, without the empty margin that spreadsheets save below and beside a table."""
    used = [(row, column) for row, cells in enumerate(grid) for column, cell in enumerate(cells) if cell.strip()]
    height, width = (1 + max(indices) for indices in zip((0, 0), *used, strict=True))
    check_size(height, width)
    return [[*cells[:width], *[""] * (width - len(cells))] for cells in grid[:height]]


def _lines(sheet: Grid, top: int, label_column: int, label_word: str, rules: Rules) -> Iterator[_Line]:
    header = sheet[top]
    columns = _card_columns(header)
    for number, cells in enumerate(sheet[top + 1 :], top + 2):
        label = cells[label_column]
        if card := card_in(label):
            _check_headed(cells, header, label_column, f"row {number}")
            yield _Line(number, card, cells)
        elif cells != header and not is_remark(cells, columns):
            raise InputError(
                f"row {number}, column {label_column + 1}: {quoted(label)} is not a {label_word}. "
                f"Give a card from 1 to {rules.cards}, or remove the row."
            )


def _short_lines(lines: Sequence[_Line], as_saved: Grid, header: Sequence[str]) -> Iterator[str]:
    """A cell that was left out moves the weights after it to other cards."""
    columns = _card_columns(header)
    totals = [at for at, heading in enumerate(header) if _TOTAL.match(tidy(heading))]
    width = 1 + max(columns + totals)
    # A spreadsheet fills a short row up with blanks. They stand out where the table has no others, and writes zeros.
    typed = [_without_blank_end([line.cells[at] for at in columns]) for line in lines]
    cells = [tidy(cell) for weights in typed for cell in weights]
    blanks_stand_out = all(cells) and any(map(_WRITTEN_ZERO.fullmatch, cells))
    for line, weights in zip(lines, typed, strict=True):
        missing = max(width - len(as_saved[line.number - 1]), (len(columns) - len(weights)) * blanks_stand_out)
        if weights and missing > 0:
            yield (
                f"row {line.number} ends {missing} cell{'s' * (missing > 1)} too early, so its weights may stand under "
                "the wrong cards. A missing weight plays as zero. Give the row a cell for each column."
            )


def _without_blank_end(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells = cells[:-1]
    return cells


def _card_columns(header: Sequence[str]) -> list[int]:
    return [at for at, heading in enumerate(header) if card_in(heading)]


def _bid_lines(lines: Sequence[_Line], rules: Rules) -> list[_Line]:
    """Each bid's row, the ace's first. A row may stand twice if it says the same."""
    found: dict[int, _Line] = {}
    for line in lines:
        if line.card > rules.cards:
            raise InputError(
                f"row {line.number} is for bid {named(line.card)}, but the game has {rules.cards} cards. "
                "Remove the row, or change --cards."
            )
        if (first := found.setdefault(line.card, line)).cells != line.cells:
            raise InputError(
                f"rows {first.number} and {line.number} are both for bid {named(line.card)}. Keep one of them."
            )
    if missing := [bid for bid in rules.deck if bid not in found]:
        raise InputError(
            f"by its headings the rows are bids, and there is no row for bid {', '.join(map(named, missing))}. "
            f"Give a row for each bid from 1 to {rules.cards}, or change --cards."
        )
    return [found[bid] for bid in rules.deck]


def _bid_columns(header: Sequence[str], rules: Rules) -> list[int]:
    """Where each bid's column stands, the ace's first."""
    found: dict[int, int] = {}
    for at, bid in enumerate(map(card_in, header)):
        if bid and found.setdefault(bid, at) != at:
            raise InputError(f"columns {found[bid] + 1} and {at + 1} are both for bid {named(bid)}. Keep one of them.")
    if missing := [bid for bid in rules.deck if bid not in found]:
        fault = f"there is no column for bid {', '.join(map(named, missing))}, and the game has {rules.cards} cards"
        strays = [cell for cell in header[1:] if cell.strip() and not card_in(cell) and "prize" not in tidy(cell)]
        fault += f"; the heading {quoted(strays[0])} is not a card" if strays else ""
    elif max(found) > rules.cards:
        fault = f"column {found[max(found)] + 1} is for bid {named(max(found))}, but the game has {rules.cards} cards"
    else:
        return [found[bid] for bid in rules.deck]
    other_remedy = f", or use --cards {len(found)}" if max(found) == len(found) else ""
    raise InputError(f"{fault}. Give a column for each bid from 1 to {rules.cards}{other_remedy}.")


def _label_column(header: Sequence[str], body: Grid) -> int:
    """The column with the rows' cards: the one headed `prize`, or failing that the one that holds the most cards."""
    others = [at for at, cell in enumerate(header) if not card_in(cell)]
    cards = {at: {card_in(cells[at]) for cells in body} - {None} for at in others}
    headed = [at for at in others if "prize" in tidy(header[at])]
    # Before the weights, a column of bids goes ahead of an index. After them it is a remark, such as the best bid.
    bids = [at for at in others if axis_name(header[at]) == "bid" and at < _card_columns(header)[0]]
    return max(headed or bids + others, key=lambda at: len(cards[at]))


def _check_headed(cells: Sequence[str], header: Sequence[str], label_column: int, where: str) -> None:
    """Cells that have slipped show up on the right. Numbers on the left are only an index, as pandas writes."""
    for at, (cell, heading) in enumerate(zip(cells, header, strict=True)):
        if at > label_column and not heading.strip() and is_number(cell):
            raise InputError(
                f"{where}, column {at + 1}: {quoted(cell)} stands under no heading. Remove it or head the column; "
                "if the weights have decimal commas, separate the cells with semicolons."
            )


def is_remark(cells: Sequence[str], bid_columns: Sequence[int]) -> bool:
    """Whether a row is blank, text, a comment or the columns' totals."""
    return any(_SUMMARY.match(tidy(cell)) for cell in cells) or not any(is_number(cells[at]) for at in bid_columns)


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

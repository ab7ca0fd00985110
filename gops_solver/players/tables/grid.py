"""Finding a per-prize table in a grid of cells, among titles, notes, totals and blank rows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gops_solver.errors import InputError, quoted
from gops_solver.game.rules import Rules
from gops_solver.players.tables.cells import card_in, decimal_mark, is_number, tidy, weight_in
from gops_solver.players.tables.prize_table import Row, Weights, named

Grid = Sequence[Sequence[str]]

MAX_ROWS = 2000
MAX_COLUMNS = 100
_HEADER_WITHIN = 100
_SUMMARY = re.compile(r"#|(grand )?(total|sum|average|mean)s?\b")


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place in front of any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def find_header(grid: Grid, rules: Rules) -> tuple[tuple[bool, bool, int], int]:
    """How much the likeliest header row looks like one, and its index. Of equally likely rows it is the first."""
    scores = [_header_score(cells[:MAX_COLUMNS], rules) for cells in grid[:_HEADER_WITHIN] or [[]]]
    return max(scores), scores.index(max(scores))


def _header_score(cells: Sequence[str], rules: Rules) -> tuple[bool, bool, int]:
    cards = [card_in(cell) if cell else None for cell in cells]
    bids = {card for card in cards if card}
    labels = [tidy(cell) for cell, card in zip(cells, cards, strict=True) if not card and not is_number(cell)]
    if not bids or not labels:
        return False, False, 0
    says_prize = any("prize" in label for label in labels)
    return says_prize and len(bids) >= min(2, rules.cards), bids == set(rules.deck), len(bids)


def grid_rows(grid: Grid, rules: Rules, *, usual_mark: str | None = ".") -> Iterator[Row]:
    """The table's rows. Rows and columns are numbered from 1, as a spreadsheet shows them."""
    grid = _trimmed(grid)
    (*_, bids), top = find_header(grid, rules)
    if not bids:
        raise InputError(f"no header row was found. Begin the table with: prize,{','.join(map(str, rules.deck))}")
    header, body = grid[top], grid[top + 1 :]
    with located(f"row {top + 1} (the header)"):
        bid_columns = _bid_columns(header, rules)
        prize_column = _prize_column(header, body)
    mark = decimal_mark([cells[at] for cells in body if card_in(cells[prize_column]) for at in bid_columns], usual_mark)
    for number, cells in enumerate(body, top + 2):
        where, label = f"row {number}", cells[prize_column]
        if prize := card_in(label):
            _check_headed(cells, header, prize_column, where)
            yield Row(where, prize, _weights(cells, bid_columns, mark, f"{where} (prize {prize})"))
        elif cells != header and not is_remark(cells, bid_columns):
            raise InputError(
                f"{where}, column {prize_column + 1}: {quoted(label)} is not a prize. "
                f"Give a card from 1 to {rules.cards}, or remove the row."
            )


def _trimmed(grid: Grid) -> list[list[str]]:
    """The grid as a rectangle, without the empty margin that spreadsheets save below and beside a table."""
    used = [(row, column) for row, cells in enumerate(grid) for column, cell in enumerate(cells) if cell.strip()]
    height, width = (1 + max(indices) for indices in zip((0, 0), *used, strict=True))
    if height > MAX_ROWS or width > MAX_COLUMNS:
        raise InputError(
            f"it has {height} rows and {width} columns, past the limit of {MAX_ROWS} and {MAX_COLUMNS}. "
            "Save the table on its own."
        )
    return [[*cells[:width], *[""] * (width - len(cells))] for cells in grid[:height]]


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


def _prize_column(header: Sequence[str], body: Grid) -> int:
    """The column headed `prize`, or failing that the one beside the bids that holds the most cards."""
    others = [at for at, cell in enumerate(header) if not card_in(cell)]
    headed = [at for at in others if "prize" in tidy(header[at])]
    at = max(headed or others, key=lambda at: len({card_in(cells[at]) for cells in body} - {None}))
    if tidy(header[at]).startswith("bid"):
        raise InputError(
            f"column {at + 1} is headed {quoted(header[at])}, so the rows may be bids and not prizes. "
            "Give each prize a row, and head that column `prize`."
        )
    return at


def _check_headed(cells: Sequence[str], header: Sequence[str], prize_column: int, where: str) -> None:
    """Cells that have slipped show up on the right. Numbers on the left are only an index, as pandas writes."""
    for at, (cell, heading) in enumerate(zip(cells, header, strict=True)):
        if at > prize_column and not heading.strip() and is_number(cell):
            raise InputError(
                f"{where}, column {at + 1}: {quoted(cell)} stands under no heading. Remove it or head the column; "
                "if the weights have decimal commas, separate the cells with semicolons."
            )


def is_remark(cells: Sequence[str], bid_columns: Sequence[int]) -> bool:
    """Whether a row is blank, text, a comment or the columns' totals."""
    return any(_SUMMARY.match(tidy(cell)) for cell in cells) or not any(is_number(cells[at]) for at in bid_columns)


def _weights(cells: Sequence[str], bid_columns: Sequence[int], mark: str | None, where: str) -> Weights:
    percent = [tidy(cells[at]).endswith("%") for at in bid_columns]
    weights = []
    for bid, at in enumerate(bid_columns, 1):
        with located(f"{where}, column {at + 1} (bid {bid})"):
            weights.append(weight_in(cells[at], mark))
            if weights[-1] > 1 and any(percent) and not percent[bid - 1]:
                raise InputError(
                    f"{quoted(cells[at])} has no percent sign, though others in its row do. Give it to all or none."
                )
    return tuple(weights)

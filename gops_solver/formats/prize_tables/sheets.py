"""Per-prize tables in the formats that hold a grid of cells: CSV, Markdown and workbooks."""

import datetime
import io
import re
from itertools import islice

from gops_solver.formats.cells import HEADER_WITHIN, SEPARATORS, Sheet, csv_rows, is_number
from gops_solver.formats.prize_tables.grid import MAX_COLUMNS, MAX_ROWS, Likeness, find_header, read_grid
from gops_solver.formats.prize_tables.table import STAMP, PrizeTable, Reading, check_stamp
from gops_solver.formats.weights import weight_text
from gops_solver.formats.workbooks import worksheets
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located

_DECIMALS = 4  # in Markdown, which is for the eye
_EMPHASIS = "*_`"
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")
_FIXED_DATE = datetime.datetime(2000, 1, 1)  # so that one table gives one workbook


def write_csv(table: PrizeTable, separator: str = ",") -> str:
    """The bare table, so that any program reads it."""
    lines = [["prize", *map(str, table.bids)]]
    lines += [[str(prize), *map(weight_text, weights)] for prize, weights in table.rows.items()]
    return "".join(separator.join(cells) + "\n" for cells in lines)


def read_csv(text: str, rules: Rules) -> Reading:
    """The right separator is the one that shows a header."""
    grids = {separator: [row.cells for row in csv_rows(io.StringIO(text), separator)] for separator in SEPARATORS}
    separator = max(grids, key=lambda separator: find_header(grids[separator], rules)[0])
    usual_mark = None if separator == ";" else "."  # semicolons are what countries with decimal commas use
    return read_grid(grids[separator], rules, usual_mark)


def markdown_caveat(table: PrizeTable) -> str:
    return f"Weights are rounded to {_DECIMALS} decimals."


def write_markdown(table: PrizeTable) -> str:
    header = ["prize \\ bid", *map(str, table.bids)]
    align_right = ["--:"] * len(header)
    grid = [header, align_right]
    for prize, weights in table.rows.items():
        grid.append([f"**{prize}**", *map(_rounded, weights)])
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = ["| " + " | ".join(map(str.rjust, cells, widths)) + " |" for cells in grid]
    return "\n\n".join([f"# {table.title}", "\n".join(lines), " ".join(table.notes), f"<!-- {STAMP} -->"]) + "\n"


def _rounded(weight: float) -> str:
    return f"{weight:.{_DECIMALS}f}" if weight else "0"


def read_markdown(text: str, rules: Rules) -> Reading:
    check_stamp(text)
    return read_grid([_markdown_cells(line) for line in text.split("\n")], rules)


def _markdown_cells(line: str) -> list[str]:
    if "|" not in line:
        return [f"# {line}"]  # a remark
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().strip(_EMPHASIS) for cell in _UNESCAPED_BAR.split(inner)]


def write_workbook(table: PrizeTable) -> bytes:
    """The bare table on the first sheet, and what a reader should know on the second."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        book.set_properties({"title": table.title, "created": _FIXED_DATE})
        heading = book.add_format({"bold": True, "align": "right"})
        percent = book.add_format({"num_format": "0.00%"})
        sheet = book.add_worksheet("Table")
        sheet.write_row(0, 0, ["prize \\ bid", *table.bids], heading)
        sheet.set_column(0, 0, width=12)
        for row, (prize, weights) in enumerate(table.rows.items(), 1):
            sheet.write(row, 0, prize, heading)
            sheet.write_row(row, 1, weights, percent)
        book.add_worksheet("About").write_column(0, 0, [table.title, *table.notes, STAMP])
    return file.getvalue()


def read_workbook(data: bytes, rules: Rules) -> Reading:
    """The first visible sheet with a table for the deck, or failing that the one with the likeliest header."""
    name = None
    grid: Sheet = []
    best = Likeness()
    has_table = False
    for sheet in worksheets(data):
        rows = (cells[:MAX_COLUMNS] for cells in sheet.rows)
        top = list(islice(rows, HEADER_WITHIN))
        check_stamp("\n".join(map("\n".join, top)))
        if has_table:
            continue
        likeness, _ = find_header(top, rules)
        has_table = _holds_table(top, rules)
        if has_table or name is None or likeness > best:
            name, best = sheet.name, likeness
            grid = [*top, *islice(rows, MAX_ROWS - HEADER_WITHIN)]
    if name is None:
        raise InputError("it has no visible sheet. Unhide the one with the table.")
    width = max(map(len, grid), default=0)
    with located(f"sheet {quoted(name)}"):
        return read_grid([[*cells, *[""] * (width - len(cells))] for cells in grid], rules)  # blanks are not saved


def _holds_table(grid: Sheet, rules: Rules) -> bool:
    """A log may have columns headed `prize` and `bid` too, and one of its many rows may happen to hold each card."""
    likeness, header_row = find_header(grid, rules)
    if likeness.heads_sure_bids:
        return sum(map(bool, grid[header_row])) == 2
    is_long = sum(any(map(is_number, cells)) for cells in grid) > 3 * (rules.cards + 1)
    return likeness.has_whole_deck and (likeness.has_corner or not is_long)

"""Per-prize tables as CSV or tab-separated text. An export is the bare table, so that any program reads it.

prize,1,2,3
1,1,0,0
2,0.2,0.5,0.3
3,0,0,1
"""

import csv
import io

from gops_solver.formats.cells import SEPARATORS
from gops_solver.formats.prize_tables.grid import read_grid
from gops_solver.formats.prize_tables.header import header_score
from gops_solver.formats.prize_tables.reading import Reading
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.weights import weight_text
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError


def write(table: PrizeTable, separator: str = ",") -> str:
    lines = [["prize", *map(str, table.bids)]]
    lines += [[str(prize), *map(weight_text, weights)] for prize, weights in table.rows.items()]
    return "".join(separator.join(cells) + "\n" for cells in lines)


def read(text: str, rules: Rules) -> Reading:
    # csv.Sniffer is misled by titles and decimal commas. The right separator is the one that shows a header.
    grids = {separator: _split(text, separator) for separator in SEPARATORS}
    separator = max(grids, key=lambda separator: header_score(grids[separator], rules))
    usual_mark = None if separator == ";" else "."  # semicolons are what countries with decimal commas use
    return read_grid(grids[separator], rules, usual_mark=usual_mark)


def _split(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise InputError(f"row {reader.line_num} cannot be read as CSV ({error}). Save it again as CSV.") from None

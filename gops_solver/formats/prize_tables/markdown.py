"""Per-prize tables as Markdown, rounded for the eye."""

import re

from gops_solver.formats.prize_tables.grid import read_grid
from gops_solver.formats.prize_tables.reading import Reading
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.versions import STAMP, check_stamp
from gops_solver.game.rules import Rules

_DECIMALS = 4
_EMPHASIS = "*_`"
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")


def caveat(table: PrizeTable) -> str:
    return f"Weights are rounded to {_DECIMALS} decimals."


def write(table: PrizeTable) -> str:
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


def read(text: str, rules: Rules) -> Reading:
    check_stamp(text)
    return read_grid([_cells(line) for line in text.split("\n")], rules)


def _cells(line: str) -> list[str]:
    if "|" not in line:
        return []
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().strip(_EMPHASIS) for cell in _UNESCAPED_BAR.split(inner)]

"""Per-prize tables as Markdown, rounded for the eye."""

import re

from gops_solver.formats.prize_tables.grid import grid_rows
from gops_solver.formats.prize_tables.table import PrizeTable, Reading
from gops_solver.formats.versions import STAMP, check_stamp
from gops_solver.game.rules import Rules

_DECIMALS = 4


def caveat(table: PrizeTable) -> str:
    return f"Weights are rounded to {_DECIMALS} decimals."


def write(table: PrizeTable) -> str:
    grid = [["prize \\ bid", *map(str, table.bids)], ["--:"] * (len(table.bids) + 1)]
    for prize, weights in table.rows.items():
        grid.append([f"**{prize}**", *(f"{weight:.{_DECIMALS}f}" if weight else "0" for weight in weights)])
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = ["| " + " | ".join(map(str.rjust, cells, widths)) + " |" for cells in grid]
    return "\n\n".join([f"# {table.title}", "\n".join(lines), " ".join(table.notes), f"<!-- {STAMP} -->"]) + "\n"


def read(text: str, rules: Rules) -> Reading:
    check_stamp(text)
    return grid_rows([_cells(line) for line in text.split("\n")], rules)


def _cells(line: str) -> list[str]:
    if "|" not in line:
        return []
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().strip("*_`") for cell in re.split(r"(?<!\\)\|", inner)]

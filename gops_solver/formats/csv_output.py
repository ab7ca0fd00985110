"""Results as CSV for a spreadsheet."""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gops_solver.support.errors import printable
from gops_solver.support.outputs import replacing

WriteRow = Callable[[Iterable[object]], object]

_FORMULA_STARTS = "=", "+", "-", "@"


@contextmanager
def csv_writer(path: Path) -> Iterator[WriteRow]:
    """The file takes the place of `path` if the block ends well."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        yield csv.writer(file, lineterminator="\n").writerow


def figure_cell(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.4f}"


def text_cell(name: str) -> str:
    """A spreadsheet would run a name that begins like a formula."""
    shown = printable(name)
    return f"'{shown}" if shown.lstrip().startswith(_FORMULA_STARTS) else shown

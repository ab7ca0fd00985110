"""Every table format, by file ending. An entry here is all that export, playback and uploads need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from gops_solver.game.rules import Rules
from gops_solver.players.tables import document, full_csv, full_jsonl, full_sqlite, lisp, markdown, sheet
from gops_solver.players.tables.full_table import Entry, FullTable
from gops_solver.players.tables.prize_table import PrizeTable, Row


@dataclass(frozen=True)
class PrizeFormat:
    read: Callable[[str, Rules], Iterable[Row]]
    write: Callable[[PrizeTable], str]
    caveat: Callable[[PrizeTable], str] | None = None
    """What the format loses of a table."""


@dataclass(frozen=True)
class FullFormat:
    read: Callable[[Path, Rules], FullTable]
    write: Callable[[Path, Rules, Iterable[Entry], dict[str, Any]], None]
    row_bytes: Callable[[int], int]
    """The usual size of a row, by the size of the deck."""
    recognises: Callable[[Path], bool] = lambda path: True
    """For an ending that per-prize tables have too: whether a file is of this kind."""


_SQLITE = FullFormat(full_sqlite.read, full_sqlite.write, lambda cards: 9 * cards)
_TABBED = PrizeFormat(sheet.read, partial(sheet.write, separator="\t"))

PRIZE_FORMATS = {
    ".csv": PrizeFormat(sheet.read, sheet.write),
    ".tsv": _TABBED,
    ".txt": _TABBED,  # what Excel calls Unicode text
    ".json": PrizeFormat(document.read, document.write),
    ".md": PrizeFormat(markdown.read, markdown.write, markdown.caveat),
    ".lisp": PrizeFormat(lisp.read, lisp.write, lisp.caveat),
}

FULL_FORMATS = {
    ".csv": FullFormat(full_csv.read, full_csv.write, lambda cards: 30 + 10 * cards, full_csv.holds_positions),
    ".jsonl": FullFormat(full_jsonl.read, full_jsonl.write, lambda cards: 80 + 9 * cards),
    ".sqlite": _SQLITE,
    ".db": _SQLITE,
}

TABLE_SUFFIXES = tuple(PRIZE_FORMATS | FULL_FORMATS)
"""The endings of files that can be played."""

PRIZE_SUFFIXES = (*PRIZE_FORMATS, ".png", ".svg")
"""The endings that a per-prize table can be exported to: the last two are heat maps."""

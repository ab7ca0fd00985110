"""Every table format, by file ending. An entry here is all that export, playback and uploads need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from gops_solver.game.rules import Rules
from gops_solver.players.tables import document, lisp, markdown, sheet
from gops_solver.players.tables.prize_table import PrizeTable, Row


@dataclass(frozen=True)
class PrizeFormat:
    read: Callable[[str, Rules], Iterable[Row]]
    write: Callable[[PrizeTable], str]
    caveat: Callable[[PrizeTable], str] | None = None
    """What the format loses of a table."""


_TABBED = PrizeFormat(sheet.read, partial(sheet.write, separator="\t"))

PRIZE_FORMATS = {
    ".csv": PrizeFormat(sheet.read, sheet.write),
    ".tsv": _TABBED,
    ".txt": _TABBED,  # what Excel calls Unicode text
    ".json": PrizeFormat(document.read, document.write),
    ".md": PrizeFormat(markdown.read, markdown.write, markdown.caveat),
    ".lisp": PrizeFormat(lisp.read, lisp.write, lisp.caveat),
}

TABLE_SUFFIXES = tuple(PRIZE_FORMATS)

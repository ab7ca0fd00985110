"""Every table format, by file ending. An entry here is all that export, playback and uploads need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from gops_solver.formats.full_tables import csv_table, jsonl_table, sqlite_table
from gops_solver.formats.full_tables.table import Entry, FullTable, HiddenTable
from gops_solver.formats.prize_tables import json_table, lisp, sheets
from gops_solver.formats.prize_tables.table import PrizeTable, Reading
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError
from gops_solver.support.inputs import decode_text


@dataclass(frozen=True)
class PrizeFormat:
    read: Callable[[bytes, Rules], Reading]
    write: Callable[[PrizeTable], bytes] | None
    """None for a format that is only read."""
    caveat: Callable[[PrizeTable], str] | None = None
    """What the format loses of a table."""


@dataclass(frozen=True)
class FullFormat:
    read: Callable[[Path, Rules], FullTable | HiddenTable]
    write: Callable[[Path, Rules, Iterable[Entry], dict[str, Any]], None]
    """Its last argument is the facts about the table, which a format keeps if it has a place for them."""
    row_bytes: Callable[[int], int]
    """The usual size of a row, by the size of the deck, for the estimate of an export."""
    recognises: Callable[[Path], bool] = lambda path: True
    """For an ending that per-prize tables have too: whether a file is of this kind."""


def _as_text(
    read: Callable[[str, Rules], Reading],
    write: Callable[[PrizeTable], str],
    caveat: Callable[[PrizeTable], str] | None = None,
) -> PrizeFormat:
    """The format whose reader and writer deal in text, not bytes."""
    return PrizeFormat(
        read=lambda data, rules: read(_text(data), rules),
        write=lambda table: write(table).encode(),
        caveat=caveat,
    )


def _text(data: bytes) -> str:
    text = decode_text(data, "it")
    if not text.strip():
        raise InputError("it is empty. Give a row for each prize, with a weight for each bid.")
    return text


_SQLITE = FullFormat(sqlite_table.read, sqlite_table.write, lambda cards: 9 * cards)
_TABBED = _as_text(sheets.read_csv, partial(sheets.write_csv, separator="\t"))

PRIZE_FORMATS = {
    ".csv": _as_text(sheets.read_csv, sheets.write_csv),
    ".tsv": _TABBED,
    ".txt": _TABBED,  # what Excel calls Unicode text
    ".json": _as_text(json_table.read, json_table.write),
    ".md": _as_text(sheets.read_markdown, sheets.write_markdown, sheets.markdown_caveat),
    ".lisp": _as_text(lisp.read, lisp.write, lisp.caveat),
    ".xlsx": PrizeFormat(sheets.read_workbook, sheets.write_workbook),
    ".ods": PrizeFormat(sheets.read_workbook, None),
}

FULL_FORMATS = {
    ".csv": FullFormat(csv_table.read, csv_table.write, lambda cards: 30 + 10 * cards, csv_table.is_full_table),
    ".jsonl": FullFormat(jsonl_table.read, jsonl_table.write, lambda cards: 80 + 9 * cards),
    ".sqlite": _SQLITE,
    ".db": _SQLITE,
}

TABLE_SUFFIXES = tuple(PRIZE_FORMATS | FULL_FORMATS)
"""The endings of files that can be played."""

PLAYABLE_PRIZE_SUFFIXES = [suffix for suffix, prize_format in PRIZE_FORMATS.items() if prize_format.write]
"""The endings that a per-prize table can be written to and read back from."""

_HEAT_MAP_SUFFIXES = ".png", ".svg"

PRIZE_SUFFIXES = (*PLAYABLE_PRIZE_SUFFIXES, *_HEAT_MAP_SUFFIXES)
"""The endings that a per-prize table can be exported to."""

"""A table file as a player."""

import logging
from pathlib import Path, PurePath
from weakref import WeakValueDictionary

from gops_solver.errors import InputError, quoted
from gops_solver.files import read_bytes, too_large
from gops_solver.game.rules import Rules
from gops_solver.players.player import Player
from gops_solver.players.tables.formats import FULL_FORMATS, PRIZE_FORMATS, TABLE_SUFFIXES
from gops_solver.players.tables.full_table import FullTable
from gops_solver.players.tables.grid import located
from gops_solver.players.tables.prize_table import PrizeTable, checked_table

MAX_TABLE_BYTES = 250_000
MAX_FULL_BYTES = 4_000_000_000

# Indexing a large table is slow, so the players of one unchanged file share it.
_IN_USE: WeakValueDictionary[object, FullTable] = WeakValueDictionary()


def load_table(path: str | Path, rules: Rules) -> Player:
    """The player that follows a per-prize or a full table, in the format that the file's ending names."""
    path = Path(path)
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{path} is no table that can be played. Save it as one of: {', '.join(TABLE_SUFFIXES)}.")
    try:
        with located(str(path)):
            form = FULL_FORMATS.get(path.suffix.lower())
            if form and form.recognises(path):
                return _full_player(path, rules)
    except OSError as error:
        if not error.filename:
            raise  # not about this file
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    table = _prize_table(read_bytes(path, MAX_TABLE_BYTES), path, rules)
    for warning in table.warnings:
        logging.getLogger(__name__).warning("Warning: %s: %s", path, warning)
    return Player(path.name, lambda: table)


def parse_table(data: bytes, filename: str, rules: Rules) -> Player:
    """The player of an uploaded per-prize table. `filename` gives its format and name, and is never opened.

    Its warnings are not logged: the caller shows those of the table that `start` gives.
    """
    if PurePath(filename).suffix.lower() not in PRIZE_FORMATS:
        raise InputError(f"{quoted(filename)} is no per-prize table. Save it as one of: {', '.join(PRIZE_FORMATS)}.")
    if len(data) > MAX_TABLE_BYTES:
        raise too_large(filename, MAX_TABLE_BYTES)
    table = _prize_table(data, PurePath(filename), rules)
    return Player(PurePath(filename).name, lambda: table)


def _prize_table(data: bytes, path: PurePath, rules: Rules) -> PrizeTable:
    with located(str(path)):
        return checked_table(PRIZE_FORMATS[path.suffix.lower()].read(data, rules), rules)


def _full_player(path: Path, rules: Rules) -> Player:
    status = path.stat()
    if status.st_size > MAX_FULL_BYTES:
        raise too_large("it", MAX_FULL_BYTES)
    key = path.absolute(), status.st_size, status.st_mtime_ns, status.st_ino, rules
    if (table := _IN_USE.get(key)) is None:
        table = FULL_FORMATS[path.suffix.lower()].read(path, rules)
        table.check_opening()
        _IN_USE[key] = table
    return Player(path.name, lambda: table)

"""Reading a table of either kind, in the format that the ending of its name says."""

from pathlib import Path, PurePath
from weakref import WeakValueDictionary

from gops_solver.formats.full_tables.table import FullTable, HiddenTable
from gops_solver.formats.prize_tables.table import PrizeTable, checked_table
from gops_solver.formats.table_formats import FULL_FORMATS, PRIZE_FORMATS, TABLE_SUFFIXES
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located, read_bytes, too_large, unreadable

MAX_TABLE_BYTES = 250_000
MAX_FULL_BYTES = 4_000_000_000

# Indexing a large table is slow, so the readers of one unchanged file share it.
_IN_USE: WeakValueDictionary[object, FullTable | HiddenTable] = WeakValueDictionary()


def read_table(path: Path, rules: Rules) -> PrizeTable | FullTable | HiddenTable:
    suffix = path.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        raise InputError(f"{path} is no table that can be played. Save it as one of: {', '.join(TABLE_SUFFIXES)}.")
    try:
        with located(str(path)):
            if path.stat().st_size > MAX_FULL_BYTES:
                raise too_large("it", MAX_FULL_BYTES)
            if suffix in FULL_FORMATS and FULL_FORMATS[suffix].recognises(path):
                return _full_table(path, rules)
    except OSError as error:
        if not error.filename:
            raise  # not about this file
        raise unreadable(path, error) from error
    return _prize_table(read_bytes(path, MAX_TABLE_BYTES), path, rules)


def parse_prize_table(data: bytes, filename: str, rules: Rules) -> PrizeTable:
    """A per-prize table from the content of a file. `filename` gives its format, and is never opened."""
    if PurePath(filename).suffix.lower() not in PRIZE_FORMATS:
        raise InputError(f"{quoted(filename)} is no per-prize table. Save it as one of: {', '.join(PRIZE_FORMATS)}.")
    if len(data) > MAX_TABLE_BYTES:
        raise too_large(filename, MAX_TABLE_BYTES)
    return _prize_table(data, PurePath(filename), rules)


def _prize_table(data: bytes, path: PurePath, rules: Rules) -> PrizeTable:
    with located(str(path)):
        reading = PRIZE_FORMATS[path.suffix.lower()].read(data, rules)
        return checked_table(reading, rules)


def _full_table(path: Path, rules: Rules) -> FullTable | HiddenTable:
    status = path.stat()
    unchanged_file = path.absolute(), status.st_size, status.st_mtime_ns, status.st_ino, rules
    table = _IN_USE.get(unchanged_file)
    if table is None:
        table = FULL_FORMATS[path.suffix.lower()].read(path, rules)
        if isinstance(table, FullTable):
            table.check_opening()
        _IN_USE[unchanged_file] = table
    return table

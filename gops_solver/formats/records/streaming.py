"""Reading a file of games of any size, a game at a time."""

from collections.abc import Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import BinaryIO

from gops_solver.formats.records.csv_games import csv_entries
from gops_solver.formats.records.entries import Entry, StatedRules
from gops_solver.formats.records.json_values import MAX_PIECE, is_json
from gops_solver.formats.records.jsonl import json_entries
from gops_solver.support.errors import InputError
from gops_solver.support.inputs import BYTE_ORDER_MARK, DOS_END_OF_FILE, text_encoding, unreadable

_SAMPLE_BYTES = 2**16


def file_entries(path: Path, stated: StatedRules) -> Iterator[Entry]:
    """A fault that is not that of one game is raised."""
    lines, first_lines = tee(_lines(path))
    holds_json = is_json(first_lines)
    del first_lines  # or else `tee` would keep every line for it
    return json_entries(lines, str(path)) if holds_json else csv_entries(lines, str(path), stated)


def _lines(path: Path) -> Iterator[str]:
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError(f"{path} is a pipe or a device, which cannot be read twice. Save the games to a file.")
        with path.open("rb") as raw:
            encoding = text_encoding(_telling_bytes(raw), str(path))
        with path.open(encoding=encoding) as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_PIECE + 1), ""), 1):
                if "\0" in line:
                    raise InputError(f"{path} is damaged: line {number} holds a NUL byte. Take that out.")
                if len(line) > MAX_PIECE:
                    raise InputError(f"{path} has a line of over {MAX_PIECE:,} characters. Save it a game a line.")
                yield line.strip(BYTE_ORDER_MARK + DOS_END_OF_FILE)
    except OSError as error:
        raise unreadable(path, error) from error
    except UnicodeError:
        raise InputError(f"{path} is not all in one encoding. Save it again, in UTF-8.") from None


def _telling_bytes(raw: BinaryIO) -> bytes:
    """The first part that is not plain ASCII, since a name with an accent may come late in a long file."""
    while sample := raw.read(_SAMPLE_BYTES):
        if b"\0" in sample:
            return sample
        if not sample.isascii():
            return sample + raw.readline(MAX_PIECE)  # so as not to end inside a character
    return b""

"""The file of a solve with hidden bids. It is only ever replaced whole.

one line  a JSON header, with an XXH3-64 checksum of each array and one of itself
arrays    little-endian doubles, each with one for every sequence of `hidden/tree.py`

The first array is the strategy, as weights. The others let the solve go on.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from xxhash import xxh3_64_hexdigest

from gops_solver.game.rules import Rules, solved_as, written_rules
from gops_solver.support.errors import DamagedTable
from gops_solver.support.outputs import replacing
from gops_solver.tablebase.manifest import damage, newer_format

if TYPE_CHECKING:
    from numpy.typing import NDArray

STRATEGY_FILE = "strategy.gops"
FORMAT_VERSION = 1

_FORMAT = "gops-hidden-strategy"
_DOUBLE = "<f8"
_DOUBLE_BYTES = 8
_MAX_HEADER_BYTES = 4096


class Header(NamedTuple):
    sequences: int
    iterations: int
    exploitability: float
    finished: bool
    """Whether a solve has reached the tolerance that it was given."""
    checksums: tuple[str, ...] = ()


def _line(rules: Rules, header: Header) -> bytes:
    content = {"format": _FORMAT, "version": FORMAT_VERSION, "rules": written_rules(solved_as(rules))}
    content |= header._asdict()
    return json.dumps(content | {"checksum": xxh3_64_hexdigest(json.dumps(content).encode())}).encode() + b"\n"


def strategy_damage(folder: Path, rules: Rules, cause: str) -> DamagedTable:
    return damage(folder, rules, "The strategy", cause)


def write_strategy(folder: Path, rules: Rules, header: Header, arrays: "Sequence[NDArray[Any]]") -> None:
    contents = [array.astype(_DOUBLE, copy=False).data for array in arrays]
    header = header._replace(checksums=tuple(map(xxh3_64_hexdigest, contents)))
    with replacing(folder / STRATEGY_FILE) as scratch, scratch.open("wb") as file:
        file.writelines([_line(rules, header), *contents])


def _read_header(file: BinaryIO, folder: Path, rules: Rules) -> Header:
    line = file.readline(_MAX_HEADER_BYTES)
    try:
        document = json.loads(line)
        if document["format"] == _FORMAT and document["version"] > FORMAT_VERSION:
            raise newer_format(folder, document["version"], FORMAT_VERSION)
        header = Header._make(document[name] for name in Header._fields)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise strategy_damage(folder, rules, "unreadable") from error
    if line != _line(rules, header):  # what we would write has the rules and the checksum that the file must have
        raise strategy_damage(folder, rules, "checksum")
    if os.fstat(file.fileno()).st_size != len(line) + len(header.checksums) * header.sequences * _DOUBLE_BYTES:
        raise strategy_damage(folder, rules, "wrong size")
    return header._replace(checksums=tuple(header.checksums))


def read_header(folder: Path, rules: Rules) -> Header | None:
    """None if there is no file."""
    try:
        with (folder / STRATEGY_FILE).open("rb") as file:
            return _read_header(file, folder, rules)
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_strategy(folder: Path, rules: Rules, count: int | None = None) -> "tuple[Header, list[NDArray[Any]]] | None":
    """The header and the first `count` arrays, or all of them, checked. None if there is no file."""
    import numpy as np

    try:
        with (folder / STRATEGY_FILE).open("rb") as file:
            header = _read_header(file, folder, rules)
            arrays = []
            for checksum in header.checksums[:count]:
                array = np.fromfile(file, _DOUBLE, header.sequences)
                if xxh3_64_hexdigest(array.data) != checksum:
                    raise strategy_damage(folder, rules, "checksum")
                arrays.append(array)
            return header, arrays
    except (FileNotFoundError, NotADirectoryError):
        return None

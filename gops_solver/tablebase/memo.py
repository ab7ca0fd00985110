"""The memo of positions solved on demand. It only saves time, so whatever is wrong with it counts as a miss.

A value is the XXH3-64 of the key and the rest, then the error bound and the payoff matrix as little-endian doubles.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import diskcache
import numpy as np
from xxhash import xxh3_64_digest

from gops_solver.game.cards import to_mask
from gops_solver.game.position import Position
from gops_solver.game.rules import FIRST_FIELDS, Rules, written_rules
from gops_solver.game.scoring import counted_lead
from gops_solver.game.slots import prize_mask
from gops_solver.tablebase.cache import MEMO, MEMO_DATABASE, delete_memo, is_foreign_database
from gops_solver.tablebase.lookup import Lookup, need_no_values

_VERSION = 1
_MAX_BYTES = 200_000_000
_PATIENCE_SECONDS = 2  # with another process that is writing
_CHECKSUM_BYTES = 8
_DOUBLE = np.dtype("<f8")
_NOT_DAMAGE = "SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_CANTOPEN", "SQLITE_FULL"


class _BytesOnly(diskcache.Disk):
    """Diskcache would unpickle whatever its database says is a pickle, and open or delete the files that it names."""

    def put(self, key: str) -> tuple[str, bool]:
        return key, True

    def get(self, key: Any, raw: bool) -> Any:
        return key

    def store(self, value: bytes, read: bool, key: Any = None) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: Any, value: Any, read: bool) -> bytes | None:
        return value if isinstance(value, bytes) else None

    def remove(self, file_path: Any) -> None:
        """No value is kept in a file of its own."""


@contextmanager
def _opened(cache: Path) -> Iterator[Any]:
    if is_foreign_database(cache / MEMO / MEMO_DATABASE):
        raise FileExistsError("Another program's database is in the memo's place.")
    try:
        with diskcache.Cache(cache / MEMO, timeout=_PATIENCE_SECONDS, disk=_BytesOnly, size_limit=_MAX_BYTES) as memo:
            yield memo
    except (sqlite3.DatabaseError, ValueError, TypeError, KeyError) as error:
        if not getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
            delete_memo(cache / MEMO)
        raise


def _key(position: Position, rules: Rules) -> str:
    """The size of the deck is left out: a position has the same value in every deck."""
    _, *written = written_rules(rules).items()
    words = [value if name in FIRST_FIELDS else f"{name}={value!r}" for name, value in written]
    masks = to_mask(position.mine), to_mask(position.theirs), prize_mask(rules, position.prizes)
    parts = _VERSION, *words, *masks, position.showing, counted_lead(rules, position.lead), position.pot
    return " ".join(map(str, parts))


def _checksum(key: str, data: bytes) -> bytes:
    return xxh3_64_digest(key.encode() + data)


def recall(cache: Path, rules: Rules, lookup: Lookup) -> None:
    """Asking makes no memo where there is none."""
    if not (cache / MEMO).is_dir():
        return
    with suppress(Exception), _opened(cache) as memo:
        for row in lookup.missing.tolist():
            key = _key(lookup.positions.at(row, rules), rules)
            stored = memo.get(key) or b""
            checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == _checksum(key, data):
                numbers = np.frombuffer(data, _DOUBLE)
                lookup.fill(row, numbers[1:].reshape(lookup.hand_size, lookup.hand_size), error=numbers[0])


def remember(cache: Path, rules: Rules, lookup: Lookup) -> None:
    """The rows that took a solve."""
    solved = [row for row, source in enumerate(lookup.sources) if source == "solved"]
    rows = [row for row in solved if not need_no_values(lookup, rules)[row]]
    if not rows:
        return
    with suppress(Exception), _opened(cache) as memo:
        for row in rows:
            key = _key(lookup.positions.at(row, rules), rules)
            data = np.append(lookup.errors[row], lookup.matrices[row]).astype(_DOUBLE).tobytes()
            memo.set(key, _checksum(key, data) + data)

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
from gops_solver.game.rules import Rules
from gops_solver.matrix.fallback import Floats
from gops_solver.tablebase.cache import MEMO, MEMO_DATABASE, forget_positions, is_foreign_database

_VERSION = 1
_MAX_BYTES = 200_000_000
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
        with diskcache.Cache(cache / MEMO, timeout=2, disk=_BytesOnly, size_limit=_MAX_BYTES) as memo:
            yield memo
    except (sqlite3.DatabaseError, ValueError, TypeError, KeyError) as error:
        if not getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
            forget_positions(cache / MEMO)
        raise


def _key(position: Position, rules: Rules) -> str:
    masks = map(to_mask, (position.mine, position.theirs, position.prizes))
    stakes = position.showing, position.lead * (rules.objective == "win"), position.pot
    return " ".join(map(str, (_VERSION, rules.objective, rules.ties, rules.order, *masks, *stakes)))


def recall(cache: Path, position: Position, rules: Rules) -> tuple[Floats, float] | None:
    """A position's payoff matrix and the error bound of its cells."""
    key, stored = _key(position, rules), None
    with suppress(Exception):
        if (cache / MEMO).is_dir():
            with _opened(cache) as memo:
                stored = memo.get(key)
    size = len(position.prizes)
    if not stored or len(stored) != 16 + 8 * size * size or stored[:8] != xxh3_64_digest(key.encode() + stored[8:]):
        return None
    numbers = np.frombuffer(stored, "<f8", offset=8).astype(float)
    return numbers[1:].reshape(size, size), float(numbers[0])


def remember(cache: Path, position: Position, rules: Rules, matrix: Floats, error_bound: float) -> None:
    key, data = _key(position, rules), np.r_[error_bound, matrix.ravel()].astype("<f8").tobytes()
    with suppress(Exception), _opened(cache) as memo:
        memo.set(key, xxh3_64_digest(key.encode() + data) + data)

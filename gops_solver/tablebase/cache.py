"""The cache folder: where it is, the tables in it, and the lock that a table's writer holds."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gops_solver.game.rules import Rules, differ_in_size_at_most, has_pot, solved_as
from gops_solver.game.scoring import lead_counts
from gops_solver.support.errors import DamagedTable, GopsError, InputError, quoted
from gops_solver.support.outputs import is_unfinished
from gops_solver.support.progress import Progress
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.manifest import (
    MANIFEST,
    WHOLE,
    begins_as_manifest,
    is_shard_name,
    read_manifest,
    rules_named,
    shard_name,
    table_name,
)
from gops_solver.tablebase.strategy_file import STRATEGY_FILE, read_header

CachePath = str | os.PathLike[str] | None
State = Literal["finished", "unfinished", "damaged", "newer format"]

MEMO = "memo"
MEMO_DATABASE = "cache.db"

_SQLITE_SUFFIXES = "", "-wal", "-shm", "-journal"
_MEMO_TABLES = {"Cache", "Settings"}
_LOCK_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class CachedTable:
    """An entry of the cache. The memo of single positions is one too, with no rules."""

    name: str
    rules: Rules | None
    state: State
    disk_bytes: int
    keep: int = WHOLE
    """The smallest hand that it answers for: 1 unless it is trimmed."""


def cache_folder(cache: CachePath = None) -> Path:
    chosen = cache or os.environ.get("GOPS_CACHE")
    if not chosen:
        from platformdirs import user_cache_path

        chosen = user_cache_path("gops", appauthor=False)
    folder = Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (Path's own raises on an unknown user)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"The cache {folder} is a file.", Phrase("Give {} a folder.", Option("cache")))
    return folder


def table_folder(rules: Rules, cache: CachePath) -> Path:
    return cache_folder(cache) / table_name(rules)


def tables_in(folder: Path) -> dict[str, Rules]:
    named = {path.name: rules_named(path.name) for path in sorted(folder.glob("*-*")) if path.is_dir()}
    return {name: rules for name, rules in named.items() if rules}


def _state_and_keep(folder: Path, rules: Rules) -> tuple[State, int]:
    try:
        if rules.hidden_bids:
            header = read_header(folder, rules)
            return "finished" if header and header.finished else "unfinished", WHOLE
        manifest = read_manifest(folder, rules)
    except DamagedTable:
        return "damaged", WHOLE
    except GopsError:
        return "newer format", WHOLE
    if manifest is None:
        return "unfinished", WHOLE
    finished = all((folder / shard_name(*shard)).exists() for shard in manifest.kept_shards())
    state: State = "finished" if finished else "unfinished"
    return state, manifest.keep


def is_stored(rules: Rules, cache: CachePath = None) -> bool:
    """Whether a finished table holds the whole game. A larger deck's table may. It reads no shard."""
    folder = cache_folder(cache)
    wanted = solved_as(rules)
    # A larger game comes to this one's start if its highest prizes can go first and leave no lead or pot that counts.
    larger_serves = rules.order in ("random", "descending") and not (has_pot(rules) and lead_counts(rules))
    for name, stored in tables_in(folder).items():
        is_larger = stored.cards > wanted.cards and differ_in_size_at_most(stored, wanted)
        if stored == wanted or (is_larger and larger_serves):
            with suppress(GopsError, OSError):
                manifest = read_manifest(folder / name, stored)
                if manifest and manifest.keep == WHOLE and (folder / name / shard_name(stored.cards, 0)).exists():
                    return True
    return False


def has_foreign_manifest(folder: Path) -> bool:
    """Whether a folder with a table's name holds another program's manifest. Beside shards it is ours, but damaged."""
    manifest = folder / MANIFEST
    if not manifest.exists() or (manifest.is_file() and begins_as_manifest(manifest)):
        return False
    return not any(is_shard_name(path.name) for path in folder.iterdir())


def unfinished_files(table: Path) -> list[Path]:
    return [path for path in table.glob(".*") if is_unfinished(path) and path.suffix in (".shard", ".json", ".gops")]


def _table_files(folder: Path) -> list[Path]:
    """The folder may hold a user's own files too. The manifest comes first."""
    manifest = [] if has_foreign_manifest(folder) else [folder / MANIFEST]
    shards = [path for path in folder.glob("*.shard") if is_shard_name(path.name)]
    ours = [*manifest, *shards, folder / STRATEGY_FILE, *unfinished_files(folder)]
    return [path for path in ours if path.is_file()]


def is_foreign_database(database: Path) -> bool:
    """Whether it is a sound SQLite database with tables that a memo does not have."""
    if not database.is_file():
        return False
    try:
        with closing(sqlite3.connect(database)) as connection:
            tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    except sqlite3.DatabaseError as error:
        return getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"  # what cannot be looked at is left alone
    return not {name for (name,) in tables} <= _MEMO_TABLES


def _memo_files(folder: Path) -> list[Path]:
    """There are none if the folder is a user's own, as one with so plain a name may be."""
    if is_foreign_database(folder / MEMO_DATABASE):
        return []
    paths = [folder / f"{MEMO_DATABASE}{suffix}" for suffix in _SQLITE_SUFFIXES]
    return [path for path in paths if path.is_file()]


def _size(files: list[Path]) -> int:
    total = 0
    for path in files:
        try:
            total += path.stat().st_size
        except FileNotFoundError:  # a running solve has just renamed or freed it
            continue
    return total


def list_tables(cache: CachePath = None) -> list[CachedTable]:
    """What the cache holds. It reads no shard: `verify` does that."""
    folder = cache_folder(cache)
    found = []
    for name, rules in tables_in(folder).items():
        files = _table_files(folder / name)
        if files or not any((folder / name).iterdir()):
            state, keep = _state_and_keep(folder / name, rules)
            found.append(CachedTable(name, rules, state, _size(files), keep))
    if files := _memo_files(folder / MEMO):
        found.append(CachedTable(MEMO, None, "finished", _size(files)))
    return found


@contextmanager
def writing(table: Path, waiting: Progress | None) -> Iterator[None]:
    """Be a table's only writer. The system frees the lock of a process that dies. Without `waiting`, do not wait."""
    from filelock import FileLock, Timeout

    lock = FileLock(table.with_name(f".{table.name}.lock"))
    told = False
    while not lock.is_locked:
        try:
            lock.acquire(timeout=_LOCK_POLL_SECONDS)
        except Timeout:
            if waiting is None:
                raise GopsError(f"Another process is solving {table}. Stop it, or wait until it is done.") from None
            if not told:
                told = True
                logging.getLogger(__name__).info("Waiting for another process that is solving %s.", table)
            waiting(0, 0)
    try:
        yield
    finally:
        lock.release()


def _delete(folder: Path, files: list[Path]) -> None:
    """Delete our files, and then the folder, or the link to it on another disk, if nothing else is left there."""
    for path in files:
        path.unlink(missing_ok=True)
    if any(folder.iterdir()):
        return
    if folder.is_symlink():
        folder.unlink()
    else:
        folder.rmdir()


def remove_table(name: str, cache: CachePath = None) -> None:
    """Delete a table, or the memo, by the name that `list_tables` gives."""
    names = [table.name for table in list_tables(cache)]
    if name not in names:
        raise InputError(f"The cache has no table {quoted(name)}. It holds: {', '.join(names) or 'nothing'}.")
    folder = cache_folder(cache) / name
    try:
        with writing(folder, waiting=None):
            # A table's manifest goes first, so that readers see no table and not a damaged one.
            _delete(folder, _memo_files(folder) if name == MEMO else _table_files(folder))
    except OSError as error:
        raise GopsError(
            f"Cannot remove all of {folder}: {error.strerror}. Close any program that uses it, and try again."
        ) from error


def delete_memo(memo: Path) -> None:
    for path in _memo_files(memo):
        path.unlink(missing_ok=True)

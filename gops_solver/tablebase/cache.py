"""The cache folder: where it is, the tables in it, and the lock that a table's writer holds."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gops_solver.errors import DamagedTable, GopsError, InputError, quoted
from gops_solver.files import UNFINISHED
from gops_solver.game.rules import Rules
from gops_solver.progress import Progress
from gops_solver.tablebase.manifest import MANIFEST, WHOLE, read_manifest, rules_named, shard_name

CachePath = str | os.PathLike[str] | None
State = Literal["finished", "unfinished", "damaged", "newer format"]

MEMO = "memo"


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
        raise InputError(f"The cache {folder} is a file. Give --cache a folder.")
    return folder


def tables_in(folder: Path) -> dict[str, Rules]:
    named = {path.name: rules_named(path.name) for path in sorted(folder.glob("*-*")) if path.is_dir()}
    return {name: rules for name, rules in named.items() if rules}


def _state_and_keep(folder: Path, rules: Rules) -> tuple[State, int]:
    try:
        manifest = read_manifest(folder, rules)
    except GopsError as error:
        return "damaged" if isinstance(error, DamagedTable) else "newer format", WHOLE
    if manifest is None:
        return "unfinished", WHOLE
    finished = all((folder / shard_name(*shard)).exists() for shard in manifest.kept_shards())
    return "finished" if finished else "unfinished", manifest.keep


def _size(folder: Path) -> int:
    total = 0
    for path in folder.glob("*"):
        try:
            total += path.stat().st_size
        except FileNotFoundError:  # a running solve has just renamed it
            continue
    return total


def list_tables(cache: CachePath = None) -> list[CachedTable]:
    """What the cache holds. It reads no shard: `verify` does that."""
    folder = cache_folder(cache)
    found = []
    for name, rules in tables_in(folder).items():
        state, keep = _state_and_keep(folder / name, rules)
        found.append(CachedTable(name, rules, state, _size(folder / name), keep))
    return found + [CachedTable(MEMO, None, "finished", _size(folder / MEMO))] * (folder / MEMO).is_dir()


@contextmanager
def writing(table: Path, waiting: Progress | None) -> Iterator[None]:
    """Be a table's only writer. The system frees the lock of a process that dies. Without `waiting`, do not wait."""
    from filelock import FileLock, Timeout

    lock, told = FileLock(table.with_name(f".{table.name}.lock")), False
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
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


def _delete(table: Path) -> None:
    """The folder may be a link to another disk, or hold a user's own files: only the table's are deleted."""
    try:
        # The manifest goes first, so that readers see no table and not a damaged one.
        for path in [table / MANIFEST, *table.glob("*.shard"), *table.glob(f"{UNFINISHED}*")]:
            path.unlink(missing_ok=True)
        if table.is_symlink():
            table.unlink()
        elif not any(table.iterdir()):
            table.rmdir()
    except OSError as error:
        raise GopsError(
            f"Cannot remove all of {table}: {error.strerror}. Close any program that uses it, and try again."
        ) from error


def remove_table(name: str, cache: CachePath = None) -> None:
    """Delete a table, or the memo, by the name that `list_tables` gives."""
    names = [table.name for table in list_tables(cache)]
    if name not in names:
        raise InputError(f"The cache has no table {quoted(name)}. It holds: {', '.join(names) or 'nothing'}.")
    folder = cache_folder(cache) / name
    with writing(folder, None):
        if name == MEMO:
            forget_positions(folder)
        else:
            _delete(folder)


def forget_positions(memo: Path) -> None:
    """Delete the memo's own files only: a user's folder may have so plain a name."""
    for path in memo.glob("cache.db*"):
        path.unlink(missing_ok=True)
    if not any(memo.iterdir()):
        memo.rmdir()

"""A stored table: a folder with a manifest and the shards that are finished."""

import os
import threading
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakSet

from gops_solver.game.rules import written_rules
from gops_solver.solver.blocks import Block
from gops_solver.solver.shard import Shard
from gops_solver.support.errors import DamagedTable
from gops_solver.tablebase.manifest import MANIFEST, Manifest, ShardId, damage, read_manifest, shard_name
from gops_solver.tablebase.shard_file import (
    BadShard,
    Contents,
    as_block,
    checked_block,
    copy_block,
    map_file,
    read_contents,
    write_shard,
)

_OPEN_SHARDS = 480  # of all tables together: each map holds a file open

_tables: "WeakSet[Table]" = WeakSet()
_lock = threading.Lock()  # for that set, and the open shards of each table in it


def _most_open_shards() -> int:
    """Half of the files that a process may open are left to the rest of it. macOS allows only 256."""
    allowed = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return min(_OPEN_SHARDS, allowed // 2) if allowed > 1 else _OPEN_SHARDS


class _Stamp(NamedTuple):
    """What tells a file from the one that was at its path before."""

    inode: int
    size: int
    modified_ns: int


@dataclass(frozen=True, eq=False)
class _OpenShard:
    path: Path
    stamp: _Stamp
    contents: Contents
    data: memoryview
    checked: set[int]
    """The places of the blocks that have passed. It outlives the map, so that opening the same file again is cheap."""
    blocks: dict[tuple[int, int], Block] = field(default_factory=dict)

    def block(self, prizes: int, pot: int) -> Block | None:
        if (prizes, pot) not in self.blocks:
            at = self.contents.place_of(prizes, pot)
            if at is None:
                return None
            entry = self.contents.entry(at)
            read = as_block if at in self.checked else checked_block
            self.blocks[prizes, pot] = read(self.data[self.contents.span(entry)], entry)
            self.checked.add(at)
        return self.blocks[prizes, pot]


class Table:
    """Reads blocks, and checks each before its first use. Safe to share between threads."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self.rules = manifest.rules
        self.cuts = manifest.cuts
        self.keep = manifest.keep
        self._open: dict[ShardId, _OpenShard] = {}  # the one that was used last comes last
        self._checked: dict[tuple[int, _Stamp], set[int]] = {}  # by a file's checksum and stamp

    def shard_of(self, prizes: int) -> ShardId:
        """Where a prize mask belongs. The index is -1 if it comes before every shard."""
        k = prizes.bit_count()
        return k, bisect_right(self.cuts.get(k, ()), prizes) - 1

    def path(self, k: int, index: int) -> Path:
        return self.folder / shard_name(k, index)

    def has_file(self, k: int, index: int) -> bool:
        return self.path(k, index).exists()

    @property
    def finished(self) -> bool:
        """Whether a solve got to the end: the top layer is written last."""
        return self.has_file(self.rules.cards, 0) and (self.folder / MANIFEST).exists()

    def write(self, k: int, index: int, shard: Shard) -> None:
        write_shard(self.path(k, index), self.identity(k, index), shard)

    def free(self, shards: Sequence[ShardId]) -> None:
        if shards:
            _flush_names(self.folder)
        for shard in shards:
            self.path(*shard).unlink(missing_ok=True)

    def check(self, k: int, index: int) -> Contents:
        """Check a whole shard as it is on disk now."""
        try:
            with self.path(k, index).open("rb") as file:
                contents = read_contents(file, self.identity(k, index))
                for at in range(len(contents.index)):
                    copy_block(file, contents, at)
        except (BadShard, FileNotFoundError) as error:
            raise self.damage(k, error) from error
        return contents

    def block(self, prizes: int, pot: int) -> tuple[Block, float] | None:
        """A purse's block and its error bound. None if no game gets there, or it is not kept or still to come."""
        k, index = self.shard_of(prizes)
        if index < 0 or not self.manifest.keeps(k):
            return None
        try:
            shard = self._shard(k, index)
            block = shard.block(prizes, pot)
        except (BadShard, FileNotFoundError) as error:
            with _lock:
                self._open.pop((k, index), None)  # some systems cannot rebuild a file that is mapped
            if isinstance(error, FileNotFoundError) and not self._promises(k):
                return None
            raise self.damage(k, error) from error
        return None if block is None else (block, shard.contents.error_bound)

    def identity(self, k: int, index: int) -> dict[str, Any]:
        """What a shard's header must say. Its prizes run from its own cut to the next, if there is one."""
        return {"rules": written_rules(self.rules), "layer": k, "prizes": list(self.cuts[k][index : index + 2])}

    def damage(self, k: int, error: Exception) -> DamagedTable:
        cause = str(error) if isinstance(error, BadShard) else "a shard is missing"
        return damage(self.folder, self.rules, f"Layer {k}", cause, self.keep)

    def _promises(self, k: int) -> bool:
        """Whether a layer should be on disk. The table may have been trimmed since its manifest was read."""
        manifest = read_manifest(self.folder, self.rules) if self.finished else None
        return manifest is not None and manifest.keeps(k)

    def _shard(self, k: int, index: int) -> _OpenShard:
        """A map shows whatever is done to its file, so a file that has changed is opened and checked anew."""
        with _lock:
            shard = self._open.pop((k, index), None)
            path = shard.path if shard else self.path(k, index)
            status = path.stat()
            stamp = _Stamp(status.st_ino, status.st_size, status.st_mtime_ns)
            if shard is None or shard.stamp != stamp:
                self._make_room()
                with path.open("rb") as file:
                    contents = read_contents(file, self.identity(k, index))
                    data = map_file(file)
                checked = self._checked.setdefault((contents.checksum, stamp), set())
                shard = _OpenShard(path, stamp, contents, data, checked)
            self._open[k, index] = shard
            return shard

    def _make_room(self) -> None:
        """Close the shards that were used longest ago, of whichever table has the most open, until one more fits."""
        _tables.add(self)
        open_by_table = [table._open for table in _tables]
        excess = sum(map(len, open_by_table)) + 1 - _most_open_shards()
        for _ in range(excess):
            fullest = max(open_by_table, key=len)
            unused_for_longest = next(iter(fullest))
            del fullest[unused_for_longest]


class CopyingReader:
    """How a solve reads the layer below, kept or not.

    It holds no file open between blocks. So a job needs only one, and a freed shard gives its disk back at once.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._contents: dict[ShardId, Contents] = {}
        self._path = cache(table.path)  # with a pot, blocks are many and small, and making a path costs as much as one

    def block(self, prizes: int, pot: int) -> tuple[Block, float]:
        shard = self._table.shard_of(prizes)
        try:
            with self._path(*shard).open("rb", buffering=0) as file:
                if shard not in self._contents:
                    self._contents[shard] = read_contents(file, self._table.identity(*shard))
                contents = self._contents[shard]
                if (at := contents.place_of(prizes, pot)) is None:
                    raise BadShard("a block is missing")
                return copy_block(file, contents, at), contents.error_bound
        except (BadShard, FileNotFoundError) as error:
            raise self._table.damage(prizes.bit_count(), error) from error


def _flush_names(folder: Path) -> None:
    """Without this, a power cut could undo the renaming of a new shard and yet keep the freeing of what it read."""
    with suppress(OSError):  # Windows and some network disks cannot flush a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

"""A stored table: a folder with a manifest and the shards that are finished."""

import threading
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gops_solver.solver.blocks import Block
from gops_solver.solver.shard import Shard
from gops_solver.tablebase.manifest import MANIFEST, Manifest, damage
from gops_solver.tablebase.shard_file import (
    BadShard,
    ShardFile,
    check_block,
    open_shard,
    place_of,
    read_block,
    write_shard,
)

_OPEN_SHARDS = 160  # each map holds a file open, and some systems allow a process only 256


class _OpenShard(NamedTuple):
    file: ShardFile
    checked: set[int]
    """The blocks that have passed. It outlives the map, so that opening the same file again is cheap."""
    blocks: dict[tuple[int, int], Block]
    path: Path
    stamp: tuple[int, ...]


class Table:
    """Reads blocks, and checks each before its first use. Safe to share between threads."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.rules, self.cuts = folder, manifest.rules, manifest.cuts
        self._open: dict[tuple[int, int], _OpenShard] = {}
        self._checked: dict[tuple[int, ...], set[int]] = {}
        self._lock = threading.Lock()

    def shards(self) -> Iterator[tuple[int, int]]:
        """The layer and index of every shard, finished or not."""
        return ((k, index) for k, cuts in self.cuts.items() for index in range(len(cuts)))

    def path(self, k: int, index: int) -> Path:
        return self.folder / f"{k:02}-{index:05}.shard"

    @property
    def finished(self) -> bool:
        """Whether a solve got to the end: the top layer is written last."""
        return self.path(self.rules.cards, 0).exists() and (self.folder / MANIFEST).exists()

    def write(self, k: int, index: int, shard: Shard) -> None:
        write_shard(self.path(k, index), self._identity(k, index), shard)

    def check(self, k: int, index: int) -> dict[str, Any]:
        """Check a whole shard as it is on disk now, and return its header."""
        try:
            shard = open_shard(self.path(k, index), self._identity(k, index))
            for at in range(len(shard.index)):
                check_block(shard, at)
        except (BadShard, FileNotFoundError) as error:
            raise self._damage(k, error) from error
        return shard.header

    def block(self, prizes: int, pot: int) -> tuple[Block, float] | None:
        """A purse's block and its error bound. None if the game never gets there, or its shard is still to come."""
        k = prizes.bit_count()
        if k not in self.cuts or (index := bisect_right(self.cuts[k], prizes) - 1) < 0:
            return None
        try:
            shard, checked, blocks, _, _ = self._shard(k, index)
            if (prizes, pot) not in blocks:
                if (at := place_of(shard, prizes, pot)) is None:
                    return None
                if at not in checked:
                    check_block(shard, at)
                    checked.add(at)
                blocks[prizes, pot] = read_block(shard, at)
        except (BadShard, FileNotFoundError) as error:
            with self._lock:
                self._open.pop((k, index), None)  # some systems cannot rebuild a file that is mapped
            if isinstance(error, FileNotFoundError) and not self.finished:
                return None
            raise self._damage(k, error) from error
        return blocks[prizes, pot], shard.header["error_bound"]

    def _identity(self, k: int, index: int) -> dict[str, Any]:
        return {"rules": vars(self.rules), "layer": k, "prizes": list(self.cuts[k][index : index + 2])}

    def _damage(self, k: int, error: Exception) -> Exception:
        cause = str(error) if isinstance(error, BadShard) else "a shard is missing"
        return damage(self.folder, self.rules, f"Layer {k}", cause)

    def _shard(self, k: int, index: int) -> _OpenShard:
        """A map shows whatever is done to its file, so a file that has changed is opened and checked anew."""
        with self._lock:
            found = self._open.pop((k, index), None)
            path = found.path if found else self.path(k, index)
            status = path.stat()
            stamp = status.st_ino, status.st_size, status.st_mtime_ns
            if found is None or found.stamp != stamp:
                shard = open_shard(path, self._identity(k, index))
                found = _OpenShard(shard, self._checked.setdefault((shard.checksum, *stamp), set()), {}, path, stamp)
                if len(self._open) >= _OPEN_SHARDS:
                    del self._open[next(iter(self._open))]
            self._open[k, index] = found
            return found

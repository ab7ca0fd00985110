"""A stored table: a folder with a manifest and the shards that are finished."""

import os
import threading
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np

from gops_solver.game.arrays import Bools, Ints
from gops_solver.game.rules import Rules, differ_in_size_at_most, written_rules
from gops_solver.solver.blocks import Block
from gops_solver.solver.shard import Shard
from gops_solver.solver.stakes import purse_key
from gops_solver.support.errors import DamagedTable, GopsError
from gops_solver.tablebase.cache import has_foreign_manifest, tables_in
from gops_solver.tablebase.lookup import Blocks, Lookup, read_rule_book
from gops_solver.tablebase.manifest import MANIFEST, Manifest, ShardId, damage, read_manifest, shard_name
from gops_solver.tablebase.shard_file import (
    BadShard,
    Contents,
    all_blocks,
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
    blocks: Blocks
    checked: Bools
    """Which blocks have passed. It outlives the map, so that opening the same file again is cheap."""

    def check(self, purses: Ints) -> None:
        """Check the blocks of these purse keys, if they are new."""
        places = self.contents.purses[:-1].searchsorted(purses)  # a key that is not here gets a neighbour's place
        checked = self.checked[places]
        if checked.all():
            return
        for at in np.unique(places[~checked]).tolist():
            entry = self.contents.entry(at)
            checked_block(self.data[self.contents.span(entry)], entry)
            self.checked[at] = True


class Table:
    """Reads blocks, and checks each before its first use. Safe to share between threads."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self.rules = manifest.rules
        self.cuts = manifest.cuts
        self.keep = manifest.keep
        self._open: dict[ShardId, _OpenShard] = {}  # the one that was used last comes last
        self._checked: dict[tuple[int, _Stamp], Bools] = {}  # by a file's checksum and stamp
        self._first_purses = {k: purse_key(np.array(cuts), 0) for k, cuts in self.cuts.items()}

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

    def read(self, lookup: Lookup) -> None:
        """Fill the missing rows that this table holds, with one call of the kernel for each shard."""
        k = lookup.hand_size - 1
        if k not in self.cuts:
            return
        rows = lookup.missing
        purses = lookup.purses[rows]
        indexes = self._first_purses[k].searchsorted(purses[:, 0], "right") - 1
        start = 0
        while start < len(rows):
            index = indexes.item(start)
            end = int(indexes.searchsorted(index, "right"))
            if shard := self._checked_shard(k, index, purses[start:end]):
                lookup.read(rows[start:end], shard.blocks, self.rules.cards)
            start = end

    def block(self, prizes: int, pot: int) -> tuple[Block, float] | None:
        """A purse's block and its error bound. None if no game gets there, or it is not kept or still to come."""
        shard = self._checked_shard(*self.shard_of(prizes), np.array([purse_key(prizes, pot)]))
        if shard is None or (place := shard.contents.place_of(prizes, pot)) is None:
            return None
        return shard.blocks.at(place), shard.blocks.error_bound

    def identity(self, k: int, index: int) -> dict[str, Any]:
        """What a shard's header must say. Its prizes run from its own cut to the next, if there is one."""
        return {"rules": written_rules(self.rules), "layer": k, "prizes": list(self.cuts[k][index : index + 2])}

    def damage(self, k: int, error: Exception) -> DamagedTable:
        cause = str(error) if isinstance(error, BadShard) else "a shard is missing"
        return damage(self.folder, self.rules, f"Layer {k}", cause, self.keep)

    def _checked_shard(self, k: int, index: int, purses: Ints) -> _OpenShard | None:
        """A shard whose blocks for these purse keys are sound. None if it is not kept, or still to come."""
        if index < 0 or not self.manifest.keeps(k):
            return None
        try:
            shard = self._shard(k, index)
            shard.check(purses)
        except (BadShard, FileNotFoundError) as error:
            with _lock:
                self._open.pop((k, index), None)  # some systems cannot rebuild a file that is mapped
            if isinstance(error, FileNotFoundError) and not self._promises(k):
                return None
            raise self.damage(k, error) from error
        return shard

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
                checked = self._checked.setdefault((contents.checksum, stamp), np.zeros(len(contents.index), bool))
                shard = _OpenShard(path, stamp, contents, data, all_blocks(data, contents), checked)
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


class StoredTables:
    """The tables whose rules differ from these in size at most. A copy in another process opens them anew."""

    def __init__(self, cache: Path, rules: Rules) -> None:
        self._cache = cache
        self._rules = rules
        self._by_cards: dict[int, Table] = {}

    def __reduce__(self) -> tuple[type["StoredTables"], tuple[Path, Rules]]:
        return StoredTables, (self._cache, self._rules)

    def find(self) -> list[Table]:
        """Look in the cache. This deck's table comes first, then the largest."""
        tables = {}
        for name, rules in tables_in(self._cache).items():
            if differ_in_size_at_most(rules, self._rules) and (table := self._open(self._cache / name, rules)):
                tables[rules.cards] = table
        order = sorted(tables, key=lambda cards: (cards != self._rules.cards, -cards))
        self._by_cards = {cards: tables[cards] for cards in order}
        return [tables[cards] for cards in order]

    def read(self, lookup: Lookup) -> None:
        """Look in the cache again on a miss, since a solve may have ended meanwhile."""
        known = list(self._by_cards.values())
        if lookup.hand_size == 1:  # the last round reads no values, so any table will do
            if known or self.find():
                read_rule_book(self._rules, lookup)
        elif not _read_from(known, lookup):
            _read_from([table for table in self.find() if table not in known], lookup)

    def close(self) -> None:
        self._by_cards = {}

    def _open(self, folder: Path, rules: Rules) -> Table | None:
        try:
            manifest = read_manifest(folder, rules)
        except GopsError:
            if rules == self._rules and not has_foreign_manifest(folder):
                raise
            return None  # another deck's table is only a shortcut
        if manifest is None:
            return None
        known = self._by_cards.get(rules.cards)
        if known and (known.cuts, known.keep) == (manifest.cuts, manifest.keep):
            return known
        return Table(folder, manifest)


def _read_from(tables: Sequence[Table], lookup: Lookup) -> bool:
    """Whether they hold all that was missing."""
    for table in tables:
        table.read(lookup)
        if not lookup.missing.size:
            return True
    return False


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

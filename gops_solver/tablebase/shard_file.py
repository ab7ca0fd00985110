"""A shard on disk: immutable and checksummed. All numbers are little-endian.

8 bytes   GOPSSHRD
u32       the format version
u32, u32  the sizes of the header and the index, in bytes
u32       zero
u64       XXH3-64 of the header and the index
header    JSON, padded with spaces to a multiple of 8 bytes
index     an _ENTRY for each block
blocks    each block's five arrays in turn, padded with zeros to a multiple of 8 bytes
"""

import json
import mmap
import os
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_intdigest

from gops_solver.solver.blocks import EMPTY_BLOCK, FIELD_TYPES, Block
from gops_solver.solver.shard import Shard
from gops_solver.solver.stakes import purse_key
from gops_solver.support.outputs import replacing
from gops_solver.tablebase.lookup import Blocks

_MAGIC = b"GOPSSHRD"
_VERSION = 1
_PREFIX = struct.Struct("<8sIIIIQ")
_ENTRY = np.dtype(
    [("purse", "<u4"), ("lengths", "<u4", len(FIELD_TYPES)), ("offset", "<u8"), ("size", "<u8"), ("checksum", "<u8")]
)
_ALIGNMENT = 8


class _Entry(NamedTuple):
    """A row of the index."""

    purse: int
    lengths: list[int]
    """The length of each of the block's arrays."""
    offset: int
    """From the start of the first block."""
    size: int
    checksum: int


class BadShard(Exception):
    """Says in a few words what is wrong with the file."""


@dataclass(frozen=True, eq=False)
class Contents:
    """All of a shard but its blocks."""

    header: dict[str, Any]
    index: NDArray[Any]
    purses: NDArray[np.int64]
    """The index's own column, copied so that searching it is quick."""
    checksum: int
    body_start: int

    @property
    def error_bound(self) -> float:
        return float(self.header["error_bound"])

    def place_of(self, prizes: int, pot: int) -> int | None:
        """The place of a purse's block in the index, if it is there."""
        key = purse_key(prizes, pot)
        at = int(self.purses.searchsorted(key))
        return at if at < len(self.purses) and self.purses[at] == key else None

    def entry(self, at: int) -> _Entry:
        purse, lengths, offset, size, checksum = self.index.item(at)
        return _Entry(purse, lengths.tolist(), offset, size, checksum)

    def span(self, entry: _Entry) -> slice:
        """Where a block lies in the file."""
        start = self.body_start + entry.offset
        return slice(start, start + entry.size)


def _padding_after(size: int) -> int:
    return -size % _ALIGNMENT


def _parts_of(block: Block) -> list[memoryview]:
    """A block's bytes in the file, without a copy of its arrays."""
    padding = bytes(_padding_after(sum(array.nbytes for array in block)))
    return [*(array.data for array in block), memoryview(padding)]


def _checksum_of(parts: list[memoryview]) -> int:
    checksum = xxh3_64()
    for part in parts:
        checksum.update(part)
    return checksum.intdigest()


def write_shard(path: Path, identity: dict[str, Any], shard: Shard) -> None:
    """`identity` says which part of which table this is, so that a misplaced file is never believed."""
    header = json.dumps(identity | {"error_bound": shard.error_bound, "games": shard.games}).encode()
    header += b" " * _padding_after(len(header))

    index = np.zeros(len(shard.blocks), _ENTRY)
    body = []
    offset = 0
    for at, ((prizes, pot), block) in enumerate(shard.blocks.items()):
        parts = _parts_of(block)
        size = sum(part.nbytes for part in parts)
        lengths = [len(array) for array in block]
        index[at] = _Entry(purse_key(prizes, pot), lengths, offset, size, _checksum_of(parts))
        body += parts
        offset += size

    front = header + index.tobytes()
    prefix = _PREFIX.pack(_MAGIC, _VERSION, len(header), index.nbytes, 0, xxh3_64_intdigest(front))
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(prefix + front)
        file.writelines(body)


def read_contents(file: BinaryIO, identity: dict[str, Any]) -> Contents:
    """Check all of a shard but its blocks, which `checked_block` checks one by one."""
    prefix = file.read(_PREFIX.size)
    if len(prefix) < _PREFIX.size:
        raise BadShard("cut short")
    magic, version, header_size, index_size, zero, checksum = _PREFIX.unpack(prefix)
    file_size = os.fstat(file.fileno()).st_size
    front = file.read(min(header_size + index_size, file_size))
    if (magic, version, zero, checksum) != (_MAGIC, _VERSION, 0, xxh3_64_intdigest(front)):
        raise BadShard("checksum")
    try:
        header = json.loads(front[:header_size])
        index = np.frombuffer(front[header_size:], _ENTRY)
        belongs = identity.items() <= header.items() and 0 <= header["error_bound"] < 1
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BadShard("unreadable header") from error
    if not belongs:
        raise BadShard("a file from another place")
    body_start = _PREFIX.size + header_size + index_size
    if file_size - body_start != index["size"].sum():
        raise BadShard("wrong length")
    if (index["size"] % _ALIGNMENT).any() or (index["offset"] != index["size"].cumsum() - index["size"]).any():
        raise BadShard("inconsistent")
    return Contents(header, index, index["purse"].astype(np.int64), checksum, body_start)


def map_file(file: BinaryIO) -> memoryview:
    """The map holds a file open of its own, until the last array that was made from it is gone."""
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def all_blocks(data: memoryview, contents: Contents) -> Blocks:
    """The blocks of a mapped file, unchecked. Each of the five arrays is the whole body, read as its type."""
    item_sizes = np.array([np.dtype(kind).itemsize for kind in FIELD_TYPES])
    lengths = contents.index["lengths"].astype(np.int64)
    end_bytes = contents.index["offset"].astype(np.int64)[:, None] + (lengths * item_sizes).cumsum(axis=1)
    ends = end_bytes // item_sizes
    arrays = Block._make(np.frombuffer(data[contents.body_start :], kind) for kind in FIELD_TYPES)
    return Blocks(contents.purses, ends - lengths, ends, arrays, contents.error_bound)


def copy_block(file: BinaryIO, contents: Contents, at: int) -> Block:
    """A checked block that owes nothing to the file once it is read."""
    entry = contents.entry(at)
    file.seek(contents.span(entry).start)
    return checked_block(memoryview(file.read(entry.size)), entry)


def _rows_fit(block: Block) -> bool:
    """Whether the rows of a block for playing to win lie within its values, in order."""
    has_a_middle_lead = len(block.ties) % 2 == 1
    return bool(
        has_a_middle_lead
        and len(block.starts) == len(block.lost) + 1
        and block.starts[-1] == len(block.chances)
        and (block.starts[:-1] <= block.starts[1:]).all()
    )


def checked_block(data: memoryview, entry: _Entry) -> Block:
    if xxh3_64_intdigest(data) != entry.checksum:
        raise BadShard("checksum")
    # Kernels do not check their bounds, so a file with true checksums must still not send them astray.
    try:
        block = _as_block(data, entry)
    except ValueError as error:  # the arrays are longer than the block
        raise BadShard("inconsistent") from error
    if len(block.ties) and not _rows_fit(block):
        raise BadShard("inconsistent")
    return block


def _as_block(data: memoryview, entry: _Entry) -> Block:
    """The arrays in a block's bytes, unchecked."""
    arrays: list[Any] = list(EMPTY_BLOCK)
    offset = 0
    for field, length in enumerate(entry.lengths):
        if length:
            arrays[field] = np.frombuffer(data, FIELD_TYPES[field], length, offset)
            offset += arrays[field].nbytes
    return Block(*arrays)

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
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_intdigest

from gops_solver.files import replacing
from gops_solver.solver.blocks import FIELD_TYPES, Block, make_block
from gops_solver.solver.shard import Shard
from gops_solver.solver.stakes import purse_key

_MAGIC = b"GOPSSHRD"
_VERSION = 1
_PREFIX = struct.Struct("<8sIIIIQ")
_ENTRY = np.dtype([("purse", "<u4"), ("counts", "<u4", 5), ("offset", "<u8"), ("size", "<u8"), ("checksum", "<u8")])
_EMPTY = make_block()


class BadShard(Exception):
    """Says in a few words what is wrong with the file."""


@dataclass(frozen=True, eq=False)
class Contents:
    """All of a shard but its blocks."""

    header: dict[str, Any]
    index: NDArray[Any]
    purses: NDArray[np.int64]
    checksum: int
    body_start: int

    def place_of(self, prizes: int, pot: int) -> int | None:
        at = int(self.purses.searchsorted(key := purse_key(prizes, pot)))
        return at if at < len(self.purses) and self.purses[at] == key else None

    def span(self, at: int) -> slice:
        """Where a block lies in the file."""
        _, _, offset, size, _ = self.index[at].item()
        return slice(self.body_start + offset, self.body_start + offset + size)


def write_shard(path: Path, identity: dict[str, Any], shard: Shard) -> None:
    """`identity` says which part of which table this is, so that a misplaced file is never believed."""
    header = json.dumps(identity | {"error_bound": shard.error_bound, "games": shard.games}).encode()
    header += b" " * (-len(header) % 8)
    index, body, offset = np.zeros(len(shard.blocks), _ENTRY), list[Any](), 0
    for at, ((prizes, pot), block) in enumerate(shard.blocks.items()):
        size, checksum = sum(array.nbytes for array in block), xxh3_64()
        for part in [array.data for array in block] + [memoryview(bytes(-size % 8))]:
            checksum.update(part)
            body.append(part)
        size += -size % 8
        index[at] = purse_key(prizes, pot), [len(array) for array in block], offset, size, checksum.intdigest()
        offset += size
    front = header + index.tobytes()
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(_PREFIX.pack(_MAGIC, _VERSION, len(header), index.nbytes, 0, xxh3_64_intdigest(front)) + front)
        file.writelines(body)


def read_contents(file: BinaryIO, identity: dict[str, Any]) -> Contents:
    """Check all of a shard but its blocks, which `check_block` checks one by one."""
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
    return Contents(header, index, index["purse"].astype(np.int64), checksum, body_start)


def map_file(file: BinaryIO) -> memoryview:
    """The map holds a file open of its own, until the last array that was made from it is gone."""
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def copy_block(file: BinaryIO, contents: Contents, at: int) -> Block:
    """A checked block that owes nothing to the file once it is read."""
    span = contents.span(at)
    file.seek(span.start)
    data = memoryview(file.read(span.stop - span.start))
    check_block(data, contents, at)
    return as_block(data, contents, at)


def check_block(data: memoryview, contents: Contents, at: int) -> None:
    _, counts, _, _, checksum = contents.index[at].item()
    if xxh3_64_intdigest(data) != checksum:
        raise BadShard("checksum")
    # Kernels do not check their bounds, so a file with true checksums must still not send them astray.
    used = sum(count * np.dtype(kind).itemsize for count, kind in zip(counts.tolist(), FIELD_TYPES, strict=True))
    if used > len(data):
        raise BadShard("inconsistent")
    _, starts, chances, lost, ties = as_block(data, contents, at)
    if len(ties) and not (
        len(ties) % 2
        and len(starts) == len(lost) + 1
        and starts[-1] == len(chances)
        and (starts[:-1] <= starts[1:]).all()
    ):
        raise BadShard("inconsistent")


def as_block(data: memoryview, contents: Contents, at: int) -> Block:
    """The arrays in a block's bytes, which `check_block` has passed."""
    arrays: list[Any] = []
    offset = 0
    for count, kind, empty in zip(contents.index["counts"][at].tolist(), FIELD_TYPES, _EMPTY, strict=True):
        arrays.append(np.frombuffer(data, kind, count, offset) if count else empty)
        offset += arrays[-1].nbytes
    return Block(*arrays)

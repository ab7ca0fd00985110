"""A shard on disk: immutable, checksummed and read through a memory map. All numbers are little-endian.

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
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_intdigest

from gops_solver.files import replacing
from gops_solver.solver.blocks import FIELD_TYPES, Block, make_block
from gops_solver.solver.shard import Shard
from gops_solver.solver.stakes import purse_key
from gops_solver.tablebase.manifest import FORMAT_VERSION

_MAGIC = b"GOPSSHRD"
_PREFIX = struct.Struct("<8sIIIIQ")
_ENTRY = np.dtype([("purse", "<u4"), ("counts", "<u4", 5), ("offset", "<u8"), ("size", "<u8"), ("checksum", "<u8")])
_EMPTY = make_block()


class BadShard(Exception):
    """Says in a few words what is wrong with the file."""


@dataclass(frozen=True, eq=False)
class ShardFile:
    header: dict[str, Any]
    index: NDArray[Any]
    purses: NDArray[np.int64]
    body: memoryview
    checksum: int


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
        file.write(_PREFIX.pack(_MAGIC, FORMAT_VERSION, len(header), index.nbytes, 0, xxh3_64_intdigest(front)) + front)
        file.writelines(body)


def open_shard(path: Path, identity: dict[str, Any]) -> ShardFile:
    """Map a shard and check all but its blocks, which `read_block` checks one by one."""
    with path.open("rb") as file:
        prefix = file.read(_PREFIX.size)
        if len(prefix) < _PREFIX.size:
            raise BadShard("cut short")
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[_PREFIX.size :]
    magic, version, header_size, index_size, zero, checksum = _PREFIX.unpack(prefix)
    if (magic, version, zero, checksum) != (
        _MAGIC,
        FORMAT_VERSION,
        0,
        xxh3_64_intdigest(data[: header_size + index_size]),
    ):
        raise BadShard("checksum")
    try:
        header = json.loads(bytes(data[:header_size]))
        index = np.frombuffer(data[header_size : header_size + index_size], _ENTRY)
        belongs = identity.items() <= header.items() and 0 <= header["error_bound"] < 1
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BadShard("unreadable header") from error
    if not belongs:
        raise BadShard("a file from another place")
    body = data[header_size + index_size :]
    if len(body) != index["size"].sum():
        raise BadShard("wrong length")
    return ShardFile(header, index, index["purse"].astype(np.int64), body, checksum)


def place_of(shard: ShardFile, prizes: int, pot: int) -> int | None:
    at = int(shard.purses.searchsorted(key := purse_key(prizes, pot)))
    return at if at < len(shard.purses) and shard.purses[at] == key else None


def check_block(shard: ShardFile, at: int) -> None:
    _, counts, offset, size, checksum = shard.index[at].item()
    if xxh3_64_intdigest(shard.body[offset : offset + size]) != checksum:
        raise BadShard("checksum")
    # Kernels do not check their bounds, so a file with true checksums must still not send them astray.
    if sum(count * np.dtype(kind).itemsize for count, kind in zip(counts.tolist(), FIELD_TYPES, strict=True)) > size:
        raise BadShard("inconsistent")
    _, starts, chances, lost, ties = read_block(shard, at)
    if len(ties) and not (
        len(ties) % 2
        and len(starts) == len(lost) + 1
        and starts[-1] == len(chances)
        and (starts[:-1] <= starts[1:]).all()
    ):
        raise BadShard("inconsistent")


def read_block(shard: ShardFile, at: int) -> Block:
    """A block that `check_block` has passed."""
    _, counts, offset, _, _ = shard.index[at].item()
    arrays: list[Any] = []
    for count, kind, empty in zip(counts.tolist(), FIELD_TYPES, _EMPTY, strict=True):
        arrays.append(np.frombuffer(shard.body, kind, count, offset) if count else empty)
        offset += arrays[-1].nbytes
    return Block(*arrays)

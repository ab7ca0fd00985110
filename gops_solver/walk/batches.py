"""Gathering small pieces of work into batches, since each question to a policy has a cost of its own."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

FEW_POSITIONS = 4096
"""Fewer positions than this are put together with the next ones. Even a slow bot answers so many in seconds."""
MANY_POSITIONS = 20_000
"""More positions than this are split, to bound the memory of a policy's answer."""


def batches(items: Iterable[Item], positions_in: Callable[[Item], int]) -> Iterator[list[Item]]:
    """The items in their order, in lists that end as soon as they hold `FEW_POSITIONS`."""
    batch = []
    positions = 0
    for item in items:
        batch.append(item)
        positions += positions_in(item)
        if positions >= FEW_POSITIONS:
            yield batch
            batch = []
            positions = 0
    if batch:
        yield batch


def slices(length: int, at_once: int) -> Iterator[slice]:
    return (slice(start, start + at_once) for start in range(0, length, at_once))

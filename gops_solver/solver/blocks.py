"""Blocks: the values of one purse (a set of prizes and a pot), with a row for each matchup that can meet it.

For points, a row is one double. To win, a row runs over the leads that its matchup can meet, rising. The value rises
with the lead, so a row is a run of losses, some undecided values and a run of wins, and only the middle is kept:

    -1 -1 -1 [ -0.9  -0.2  0.4  0.8 ] 1 1          lost = 3, and four values in steps of 1 / UNIT
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.jit import kernel, step
from gops_solver.matrix.lanes import Array
from gops_solver.solver.stakes import UNREACHABLE, Stakes, lead_limit

UNIT = 2**30

_ROUNDS_TO_ONE = 1 - 0.5 / UNIT


class Block(NamedTuple):
    """The arrays are read-only. For points, all but `margins` are empty; to win, only `margins` is."""

    margins: NDArray[np.float64]
    starts: NDArray[np.uint32]
    """Where each row begins in `chances`, and at the end their count."""
    chances: NDArray[np.int32]
    lost: NDArray[np.uint16]
    ties: NDArray[np.uint8]
    """For each lead from the lowest undecided to the highest, the fewest ties that reach it."""


FIELD_TYPES = np.float64, np.uint32, np.int32, np.uint16, np.uint8


def _read_only(values: ArrayLike, kind: DTypeLike) -> Any:
    array = np.ascontiguousarray(values, kind)
    array.flags.writeable = False  # as a mapped file is, or every reader would be compiled twice
    return array


EMPTY_BLOCK = Block(*(_read_only((), kind) for kind in FIELD_TYPES))


def make_block(**fields: ArrayLike) -> Block:
    arrays = {name: _read_only(values, getattr(EMPTY_BLOCK, name).dtype) for name, values in fields.items()}
    return EMPTY_BLOCK._replace(**arrays)


def final_block(rules: Rules, ties: Sequence[int] = (0,)) -> Block:
    """Layer 0, whatever the pot: the game is over, and its one undecided state is a draw, if `ties` can reach it."""
    if not lead_counts(rules):
        return make_block(margins=[0.0])
    if not ties:
        return make_block(ties=[UNREACHABLE])
    return make_block(starts=[0, 1], chances=[0], lost=[0], ties=ties)


def storage_error(rules: Rules) -> float:
    """How far a value may move when it is put into a block."""
    return 0.5 / UNIT if lead_counts(rules) else 0.0


@kernel
def _trim_rows(values: Array, first: int, end: int) -> tuple[Array, Array, Array]:
    """For the columns from `first` up to `end`: each row's count of losses, its count of kept values, and those."""
    lost = np.empty(len(values), np.uint16)
    counts = np.empty(len(values), np.uint32)
    kept = np.empty(len(values) * (end - first), np.int32)
    total = 0
    for row in range(len(values)):
        low = first
        while low < end and values[row, low] <= -_ROUNDS_TO_ONE:
            low += 1
        high = end
        while low < high and values[row, high - 1] >= _ROUNDS_TO_ONE:
            high -= 1
        lost[row] = low - first
        counts[row] = high - low
        for column in range(low, high):
            kept[total] = np.rint(min(max(values[row, column], -1.0), 1.0) * UNIT)
            total += 1
    return lost, counts, kept[:total].copy()


class BlockBuilder:
    """Collects one purse's rows as they are solved."""

    def __init__(self, rules: Rules, stakes: Stakes, place: int) -> None:
        self.purse = int(stakes.prizes[place]), int(stakes.pots[place])
        self._rules = rules
        own_stakes = stakes.of_purse(place)
        self._leads = stakes.leads[own_stakes]
        self._ties = stakes.ties[own_stakes]
        self._margins: list[Floats] = []
        self._trimmed: list[tuple[Any, Any, Any]] = []

    def add_rows(self, values: Floats, first: int, end: int) -> None:
        """Take this purse's columns of `values`. There are none if those matchups cannot meet it."""
        if first == end:
            return
        if lead_counts(self._rules):
            self._trimmed.append(_trim_rows(values, first, end))
        else:
            self._margins.append(values[:, first])

    def block(self) -> Block:
        if not lead_counts(self._rules):
            return make_block(margins=np.concatenate(self._margins) if self._margins else ())

        limit = lead_limit(self._rules, *self.purse)
        ties = np.full(2 * limit + 1, UNREACHABLE)
        ties[self._leads + limit] = self._ties
        if not self._trimmed:
            return make_block(starts=[0], ties=ties)
        lost, counts, chances = map(np.concatenate, zip(*self._trimmed, strict=True))
        return make_block(starts=np.r_[0, counts.cumsum()], chances=chances, lost=lost, ties=ties)


@step
def _chance_at(block: Block, row: int, place: int) -> float:
    """The value at a place in a row, when playing to win."""
    at = np.int64(block.starts[row]) + place - np.int64(block.lost[row])
    if at < block.starts[row]:
        return -1.0
    return block.chances[at] / UNIT if at < block.starts[row + 1] else 1.0


@step
def look_up(block: Block, row: int, ties: int, lead: int) -> float:
    """The value of a matchup that has seen at most `ties` ties, or NaN if the block does not hold it."""
    if len(block.ties) == 0:
        return block.margins[row] if row < len(block.margins) else np.nan
    limit = len(block.ties) // 2
    if abs(lead) > limit:
        return 1.0 if lead > 0 else -1.0
    if row >= len(block.lost) or block.ties[lead + limit] > ties:
        return np.nan
    place = 0
    for lower in range(lead + limit):
        place += block.ties[lower] <= ties
    return _chance_at(block, row, place)

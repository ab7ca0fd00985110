"""Blocks: the values of one purse (a set of prizes and a pot), with a row for each matchup that can meet it.

For points, a row is one double. To win, a row runs over the leads that its matchup can meet, rising. The value rises
with the lead, so a row is a run of losses, some undecided values and a run of wins, and only the middle is kept:

    -1 -1 -1 [ -0.9  -0.2  0.4  0.8 ] 1 1          lost = 3, and four values in steps of 1 / UNIT
"""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gops_solver.game.arrays import Ints
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.jit import lean_kernel, step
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


@lean_kernel
def _trim_rows(values: Array, columns: Array, places: Array, lost: Array, counts: Array, kept: Array) -> None:
    """Purse by purse, copy the undecided values of each row to `kept`, and count those and the losses before them.

    A purse's values lie between two `columns`, and its counts go from its place on.
    """
    total = 0
    for purse in range(len(places)):
        first = columns[purse]
        end = columns[purse + 1]
        for row in range(len(values) if first < end else 0):
            low = first
            while low < end and values[row, low] <= -_ROUNDS_TO_ONE:
                low += 1
            high = end
            while low < high and values[row, high - 1] >= _ROUNDS_TO_ONE:
                high -= 1
            lost[places[purse] + row] = low - first
            counts[places[purse] + row] = high - low
            for column in range(low, high):
                kept[total] = np.rint(min(max(values[row, column], -1.0), 1.0) * UNIT)
                total += 1


class SolvedRows(NamedTuple):
    """A shard's values for the matchups with one count of ties. Those with more ties come first."""

    rows: range
    values: Floats
    columns: Ints
    """Where each purse's values begin, and at the end their count. A purse has none if these rows cannot meet it."""


def _margin_blocks(row_counts: Ints, solved: Iterable[SolvedRows]) -> list[Block]:
    margins = [np.empty(count) for count in row_counts]
    for rows, values, columns in solved:
        for purse in np.flatnonzero(np.diff(columns)):
            margins[purse][rows.start : rows.stop] = values[:, columns[purse]]
    return [make_block(margins=own) for own in margins]


def _ties_by_lead(rules: Rules, stakes: Stakes, purses: Ints) -> tuple[Ints, Ints]:
    """The `ties` of these purses' blocks, one after another, and where each begins."""
    limits = lead_limit(rules, stakes.prizes[purses], stakes.pots[purses])
    starts = np.r_[0, (2 * limits + 1).cumsum()]
    ties = np.full(starts[-1], UNREACHABLE)
    listed = stakes.of_purses(purses)
    ties[np.repeat(starts[:-1] + limits, stakes.sizes[purses]) + stakes.leads[listed]] = stakes.ties[listed]
    return ties, starts


def _chance_blocks(row_counts: Ints, solved: Iterable[SolvedRows], ties: Ints, tie_starts: Ints) -> list[Block]:
    """The blocks are parts of the same arrays: the ending of one game has hundreds, too many to build one by one."""
    row_starts = np.r_[0, (row_counts + 1).cumsum()]  # with a spare row each, for the end of `starts`
    places = row_starts[:-1]
    lost = np.zeros(row_starts[-1], np.uint16)
    counts = np.zeros(row_starts[-1], np.int64)
    pieces = []
    for rows, values, columns in solved:
        kept = np.empty(values.size, np.int32)
        counted_before = np.add.reduceat(counts, places)
        _trim_rows(values, columns, places + rows.start, lost, counts, kept)
        ends = (np.add.reduceat(counts, places) - counted_before).cumsum()
        pieces.append([kept[start:end] for start, end in pairwise([0, *ends.tolist()])])

    by_purse = chain.from_iterable(zip(*pieces, strict=True))
    chances = np.concatenate([EMPTY_BLOCK.chances, *by_purse])
    before = np.r_[0, counts.cumsum()]
    starts = before[:-1] - np.repeat(before[places], row_counts + 1)
    whole = make_block(starts=starts, chances=chances, lost=lost, ties=ties)

    edges = np.column_stack([row_starts, before[row_starts], tie_starts]).tolist()
    return [
        Block(
            margins=whole.margins,
            starts=whole.starts[row:next_row],
            chances=whole.chances[chance:next_chance],
            lost=whole.lost[row : next_row - 1],
            ties=whole.ties[tie:next_tie],
        )
        for (row, chance, tie), (next_row, next_chance, next_tie) in pairwise(edges)
    ]


def pack(rules: Rules, stakes: Stakes, purses: Ints, row_counts: Ints, solved: Iterable[SolvedRows]) -> list[Block]:
    """A block for each of these purses, with so many rows. The values are taken as they are solved."""
    if lead_counts(rules):
        return _chance_blocks(row_counts, solved, *_ties_by_lead(rules, stakes, purses))
    return _margin_blocks(row_counts, solved)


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

"""The part of the layer below that one shard reads, unpacked for the kernel.

Each matchup has one row: a loss, a win, then the stakes that it can meet. The stakes are ordered by the ties that they
need, so every row is a prefix of the same list and one column number serves them all.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.errors import GopsError
from gops_solver.game.cards import MAX_CARDS
from gops_solver.matrix.jit import kernel
from gops_solver.matrix.lanes import Array
from gops_solver.solver.blocks import UNIT, Block
from gops_solver.solver.matchups import Matchups
from gops_solver.solver.stakes import UNREACHABLE, Ints, Stakes

LOST, WON = range(2)


class Below(NamedTuple):
    values: NDArray[np.float64 | np.int32]
    """As the blocks have them: margins, or chances in steps of 1 / UNIT."""
    row_starts: Ints
    sure: NDArray[np.int16]
    """[matchup, side, purse]: the lead from which that side is sure to win. Empty for points."""


def spans(starts: Ints, counts: Ints) -> Array:
    """The ranges that begin at `starts`, one after another."""
    return np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())


def column_numbers(stakes: Stakes, purses: Ints) -> tuple[Ints, Ints]:
    """The stakes of these purses, as places in their layer, and the column of each."""
    places = spans(stakes.starts[purses], np.diff(stakes.starts)[purses])
    return places, 2 + stakes.ties[places].argsort(kind="stable").argsort()


@kernel
def _unpack_margins(block: Block, column: int, below: Below) -> None:
    for row, margin in enumerate(block.margins):
        below.values[below.row_starts[row] + column] = margin


@kernel
def _unpack_chances(block: Block, all_columns: Array, row_ties: Array, purse: int, below: Below) -> None:
    limit, ties = len(block.ties) // 2, -1
    every_lead = np.flatnonzero(block.ties != UNREACHABLE)
    leads, columns = every_lead, all_columns
    for row in range(len(block.lost)):
        if row_ties[row] != ties:
            ties = row_ties[row]
            met = np.flatnonzero(block.ties[every_lead] <= ties)
            leads, columns = every_lead[met] - limit, all_columns[met]
        start, lost, base = np.int64(block.starts[row]), np.int64(block.lost[row]), below.row_starts[row]
        won = lost + np.int64(block.starts[row + 1]) - start
        if won > len(leads):
            raise ValueError("a row is longer than its leads")
        for place in range(lost):
            below.values[np.uint64(base + columns[place])] = -UNIT
        for place in range(lost, won):
            below.values[np.uint64(base + columns[place])] = block.chances[np.uint64(start + place - lost)]
        for place in range(won, len(leads)):
            below.values[np.uint64(base + columns[place])] = UNIT
        below.sure[row, 0, purse] = leads[won] if won < len(leads) else limit + 1
        below.sure[row, 1, purse] = -leads[lost - 1] if lost else limit + 1


def unpack(
    matchups: Matchups, stakes: Stakes, purses: Ints, limits: Ints | None, read: Callable[[int], Block]
) -> Below:
    """Unpack the blocks that `read` gives for these purses. To win, `limits` has each one's largest undecided lead."""
    places, columns = column_numbers(stakes, purses)
    widths = 2 + np.bincount(stakes.ties[places], minlength=MAX_CARDS + 1).cumsum()
    ends = widths[matchups.ties].cumsum()
    sure = np.empty((len(ends), 2, 0 if limits is None else len(purses)), np.int16)
    size = ends[-1] + 3  # values are read four at a time
    below = Below(np.empty(size, np.float64 if limits is None else np.int32), ends - widths[matchups.ties], sure)
    below.values[below.row_starts + LOST], below.values[below.row_starts + WON] = -UNIT, UNIT
    if limits is not None:
        sure[:] = limits + 1
    at = 0
    for local, purse in enumerate(purses.tolist()):
        block, ties = read(purse), stakes.ties[stakes.starts[purse] : stakes.starts[purse + 1]]
        rows = np.count_nonzero(matchups.ties >= ties.min(initial=UNREACHABLE))
        if limits is None and len(block.margins) == rows:
            _unpack_margins(block, columns[at], below)
        elif len(block.lost) == rows and np.array_equal(block.ties[block.ties != UNREACHABLE], ties):
            _unpack_chances(block, columns[at : at + len(ties)], matchups.ties, local, below)
        else:
            raise GopsError(
                "A stored block does not fit its place. Remove the table with `gops cache`, and solve again."
            )
        at += len(ties)
    return below

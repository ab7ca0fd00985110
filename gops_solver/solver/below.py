"""The part of the layer below that one shard reads, unpacked for the kernel.

Each matchup has one row: a loss, a win, then the stakes that it can meet. The stakes are ordered by the ties that they
need, so every row is a prefix of the same list and one column number serves them all.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Ints
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.matrix.jit import inlined, kernel
from gops_solver.matrix.lanes import Array
from gops_solver.solver.blocks import UNIT, Block
from gops_solver.solver.matchups import Matchups
from gops_solver.solver.stakes import UNREACHABLE, Stakes, lead_limit
from gops_solver.support.errors import GopsError
from gops_solver.support.remedies import Command, Phrase

LOSS_COLUMN, WIN_COLUMN, FIRST_COLUMN = range(3)
MINE, THEIRS = range(2)


class Below(NamedTuple):
    """As in a block, there are margins for points and chances to win. The other arrays are empty."""

    margins: NDArray[np.float64]
    chances: NDArray[np.int32]
    row_starts: Ints
    sure_leads: NDArray[np.float32]
    """[matchup, side, purse]: the lead from which that side is sure to win."""


@inlined
def holds_chances(below: Below) -> bool:
    """Whether the game is played to win."""
    return len(below.chances) > 0


def column_numbers(stakes: Stakes, purses: Ints) -> Ints:
    """The column of each of these purses' stakes, in turn."""
    by_ties = stakes.ties[stakes.of_purses(purses)].argsort(kind="stable")
    return FIRST_COLUMN + by_ties.argsort()


@kernel
def _unpack_margins(margins: Array, column: int, row_starts: Array, unpacked: Array) -> None:
    for row, margin in enumerate(margins):
        unpacked[row_starts[row] + column] = margin


@kernel
def _unpack_chances(block: Block, all_columns: Array, row_ties: Array, purse: int, below: Below) -> None:
    limit = len(block.ties) // 2
    all_leads = np.flatnonzero(block.ties != UNREACHABLE)
    leads = all_leads
    columns = all_columns
    for row in range(len(block.lost)):
        if row == 0 or row_ties[row] != row_ties[row - 1]:
            met = np.flatnonzero(block.ties[all_leads] <= row_ties[row])
            leads = all_leads[met] - limit
            columns = all_columns[met]

        start = np.int64(block.starts[row])
        first_open = np.int64(block.lost[row])
        first_won = first_open + np.int64(block.starts[row + 1]) - start
        if first_won > len(leads):
            raise ValueError("a row is longer than its leads")

        base = below.row_starts[row]
        for place in range(first_open):
            below.chances[np.uint64(base + columns[place])] = -UNIT
        for place in range(first_open, first_won):
            below.chances[np.uint64(base + columns[place])] = block.chances[np.uint64(start + place - first_open)]
        for place in range(first_won, len(leads)):
            below.chances[np.uint64(base + columns[place])] = UNIT

        if first_won < len(leads):
            below.sure_leads[row, MINE, purse] = leads[first_won]
        if first_open:
            below.sure_leads[row, THEIRS, purse] = -leads[first_open - 1]


def _blank(rules: Rules, matchups: Matchups, stakes: Stakes, purses: Ints) -> Below:
    """Room for these purses, with only what the rules say of decided leads filled in."""
    stakes_by_ties = np.bincount(stakes.ties[stakes.of_purses(purses)], minlength=MAX_CARDS + 1)
    widths = FIRST_COLUMN + stakes_by_ties.cumsum()[matchups.ties]
    row_starts = widths.cumsum() - widths
    if not lead_counts(rules):
        return Below(np.empty(widths.sum()), np.empty(0, np.int32), row_starts, np.empty((0, 2, 0), np.float32))

    chances = np.empty(widths.sum(), np.int32)
    chances[row_starts + LOSS_COLUMN] = -UNIT
    chances[row_starts + WIN_COLUMN] = UNIT
    sure_leads = np.empty((len(widths), 2, len(purses)), np.float32)
    sure_leads[:] = lead_limit(rules, stakes.prizes[purses], stakes.pots[purses]) + 1
    return Below(np.empty(0), chances, row_starts, sure_leads)


def _misfit() -> GopsError:
    removal = Phrase("{}", Command("cache"), python="`remove_table`")
    remedy = Phrase("Remove the table with {}, and solve again.", removal)
    return GopsError("A stored block does not fit its place.", remedy)


def _row_counts(matchups: Matchups, stakes: Stakes, purses: Ints) -> Ints:
    """For each of these purses, the matchups that can meet it."""
    fewest_ties = np.full(len(purses), UNREACHABLE, np.uint8)
    places = np.repeat(np.arange(len(purses)), stakes.sizes[purses])
    np.minimum.at(fewest_ties, places, stakes.ties[stakes.of_purses(purses)])
    matchups_by_ties = np.bincount(matchups.ties, minlength=UNREACHABLE + 1)
    with_at_least: Ints = matchups_by_ties[::-1].cumsum()[::-1]
    return with_at_least[fewest_ties]


def unpack(rules: Rules, matchups: Matchups, stakes: Stakes, purses: Ints, read: Callable[[int], Block]) -> Below:
    """Unpack the blocks that `read` gives for these purses.

    Kernels do not check their bounds, so a block of another shape must not reach them.
    """
    below = _blank(rules, matchups, stakes, purses)
    columns = column_numbers(stakes, purses)
    starts = np.r_[0, stakes.sizes[purses].cumsum()].tolist()
    row_counts = _row_counts(matchups, stakes, purses).tolist()
    for place, purse in enumerate(purses.tolist()):
        block = read(purse)
        if lead_counts(rules):
            listed_ties = block.ties[block.ties != UNREACHABLE]
            expected_ties = stakes.ties[stakes.of_purse(purse)]
            if len(block.lost) != row_counts[place] or not np.array_equal(listed_ties, expected_ties):
                raise _misfit()
            _unpack_chances(block, columns[starts[place] : starts[place + 1]], matchups.ties, place, below)
        else:
            if len(block.margins) != row_counts[place]:
                raise _misfit()
            _unpack_margins(block.margins, columns[starts[place]], below.row_starts, below.margins)
    return below

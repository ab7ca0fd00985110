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
from gops_solver.matrix.jit import inlined, lean_kernel, step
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


class _Wanted(NamedTuple):
    """The stakes to unpack, purse by purse."""

    starts: Ints
    """Where each purse's stakes begin, and at the end their count."""
    leads: NDArray[np.int16]
    ties: NDArray[np.uint8]
    columns: Ints
    row_counts: Ints
    """Of each purse's block."""
    row_ties: Ints
    met: Ints
    """Room to list the stakes of one purse that a row meets."""


@lean_kernel
def _unpack_margins(block: Block, purse: int, wanted: _Wanted, below: Below) -> bool:
    """False if the block does not fit."""
    if len(block.margins) != wanted.row_counts[purse]:
        return False
    for row in range(len(block.margins)):
        below.margins[below.row_starts[row] + wanted.columns[wanted.starts[purse]]] = block.margins[row]
    return True


@step
def _has_wanted_leads(block: Block, purse: int, wanted: _Wanted) -> bool:
    limit = len(block.ties) // 2
    stake = wanted.starts[purse]
    for place in range(len(block.ties)):
        if block.ties[place] != UNREACHABLE:
            if stake == wanted.starts[purse + 1]:
                return False
            if wanted.leads[stake] != place - limit or wanted.ties[stake] != block.ties[place]:
                return False
            stake += 1
    return bool(stake == wanted.starts[purse + 1])


@lean_kernel
def _unpack_chances(block: Block, purse: int, wanted: _Wanted, below: Below) -> bool:
    """False if the block does not fit."""
    if len(block.lost) != wanted.row_counts[purse] or not _has_wanted_leads(block, purse, wanted):
        return False
    met = wanted.met
    width = 0
    for row in range(len(block.lost)):
        if row == 0 or wanted.row_ties[row] != wanted.row_ties[row - 1]:
            width = 0
            for stake in range(wanted.starts[purse], wanted.starts[purse + 1]):
                met[width] = stake
                width += wanted.ties[stake] <= wanted.row_ties[row]

        start = np.int64(block.starts[row])
        first_open = np.int64(block.lost[row])
        first_won = first_open + np.int64(block.starts[row + 1]) - start
        if first_won > width:
            return False

        for place in range(width):
            chance = -UNIT if place < first_open else UNIT
            if first_open <= place < first_won:
                chance = block.chances[np.uint64(start + place - first_open)]
            below.chances[np.uint64(below.row_starts[row] + wanted.columns[np.uint64(met[place])])] = chance

        if first_won < width:
            below.sure_leads[row, MINE, purse] = wanted.leads[met[first_won]]
        if first_open:
            below.sure_leads[row, THEIRS, purse] = -wanted.leads[met[first_open - 1]]
    return True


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


def count_rows(matchups: Matchups, stakes: Stakes, purses: Ints) -> Ints:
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
    listed = stakes.of_purses(purses)
    wanted = _Wanted(
        starts=np.r_[0, stakes.sizes[purses].cumsum()],
        leads=stakes.leads[listed],
        ties=stakes.ties[listed],
        columns=column_numbers(stakes, purses),
        row_counts=count_rows(matchups, stakes, purses),
        row_ties=matchups.ties,
        met=np.empty(stakes.sizes.max(), np.int64),
    )
    unpack_block = _unpack_chances if lead_counts(rules) else _unpack_margins
    for place, purse in enumerate(purses.tolist()):
        if not unpack_block(read(purse), place, wanted, below):
            raise _misfit()
    return below

"""The kernel's loop: for each matchup, build its matrix games from the layer below, solve them and add them up.

All games of a matchup have one shape and the same children, so they run side by side, one a lane. A game is known by
its number among the rounds' games. Each method takes the games that are pending, and leaves those that it missed.
"""

from typing import NamedTuple

import numpy as np

from gops_solver.matrix.certificate import PerBid
from gops_solver.matrix.jit import inlined, lean_kernel, step
from gops_solver.matrix.lanes import (
    LANES,
    WIDTH,
    Array,
    Board,
    board,
    count_lanes,
    lane_numbers,
    like,
    line,
    most,
    read,
    where,
    write,
)
from gops_solver.matrix.refine import solve_lanes_unrolled
from gops_solver.matrix.simplex import SINGLE_NOISE, Simplex
from gops_solver.matrix.support import read_support, try_support
from gops_solver.solver.below import Below, holds_chances
from gops_solver.solver.decided import list_undecided
from gops_solver.solver.payoffs import MatchupGames, Sources, find_sources, load_neighbours, load_payoffs, new_sources
from gops_solver.solver.rounds import Rounds

_GROUP = 16  # neighbouring games that are taken to share a support: one batch, or two
_FEWEST_FOR_SUPPORT = 3 * LANES  # with fewer games, finding supports costs more than it saves
_FEWEST_FOR_SECOND_TRY = LANES // 8 + 1  # a try costs about an eighth of what the simplex does


class MethodCounts(NamedTuple):
    """The games that each method was left with, and the worst gap among those that were certified."""

    by_support: int
    by_simplex: int
    missed: int
    worst_gap: float


class Scratch(NamedTuple):
    """Room for one thread's work on one set of rounds."""

    pending: Array
    values: Array
    gaps: Array
    """These two hold the answers for the pending games, in the same order."""
    missed: Array
    """The matchup and the number of each game that no method certified."""
    scouts: Array
    """The middle game of each group."""
    supports: Array
    """Those of the scouts."""
    played: Array
    """Room for `try_support`."""
    sure_leads: Array
    sources: Sources
    max_gap: float


def new_scratch(rounds: Rounds, matchups: int, max_gap: float) -> Scratch:
    """For up to so many matchups at a time."""
    games = len(rounds.owners)
    middles = np.arange(_GROUP // 2, games + _GROUP * LANES, _GROUP, dtype=np.int32)
    return Scratch(
        pending=np.zeros(games + LANES, np.int32),
        values=np.zeros(games + LANES),
        gaps=np.zeros(games + LANES),
        missed=np.empty((matchups * games, 2), np.int64),
        scouts=middles.clip(max=games - 1),
        supports=np.zeros(len(middles), np.int64),
        played=np.zeros((2, WIDTH), np.uint32),
        sure_leads=np.zeros((2, rounds.swings.shape[1]), np.float32),
        sources=new_sources(),
        max_gap=max_gap,
    )


@step
def _accept(owners: Array, count: int, scratch: Scratch, sums: Array) -> tuple[int, float]:
    """Add the certified values to `sums`, and leave the other games pending. Returns their count, and the worst gap."""
    worst_gaps = like(np.float64, 0)
    for start in range(0, count, LANES):
        gap = read(scratch.gaps, start)
        certified = gap < scratch.max_gap  # false for NaN
        write(scratch.values, start, where(certified, read(scratch.values, start), 0.0))
        worst_gaps = most(worst_gaps, where(certified, gap, 0.0))

    missed = 0
    for at in range(count):
        number = np.uint64(scratch.pending[at])
        sums[np.uint64(owners[number])] += scratch.values[at]
        scratch.pending[np.uint64(missed)] = number
        missed += not scratch.gaps[at] < scratch.max_gap

    worst_gap = 0.0
    for lane in range(LANES):
        worst_gap = max(worst_gap, worst_gaps[lane])
    return missed, worst_gap


@inlined
def _fill_last_batch(pending: Array, count: int) -> None:
    """Spare lanes repeat the last game."""
    write(pending, count, pending[max(count - 1, 0)])


@step
def _scout(games: MatchupGames, groups: int, scratch: Scratch, simplex: Simplex, payoffs: Board) -> None:
    """Find the support of each group's middle game, by the simplex."""
    weights = PerBid(line(payoffs), line(payoffs))
    for first in range(0, groups, LANES):
        load_payoffs(games, read(scratch.scouts, first), payoffs)
        solve_lanes_unrolled(payoffs, games.m, games.n, simplex, weights)
        for lane in range(LANES):
            scratch.supports[first + lane] = read_support(simplex, games.n, lane)


@step
def _by_support(games: MatchupGames, count: int, scratch: Scratch, simplex: Simplex, payoffs: Board) -> None:
    """Try the support of each group's middle game on the whole group. Every game is pending, in order.

    Where it fails on one side of the middle, the support of the next group on that side is tried too.
    """
    groups = (count + _GROUP - 1) // _GROUP
    _scout(games, groups, scratch, simplex, payoffs)
    _fill_last_batch(scratch.pending, count)
    for start in range(0, count, LANES):
        if games.rounds.own_columns and start + LANES <= count:
            load_neighbours(games, start, payoffs)
        else:
            load_payoffs(games, read(scratch.pending, start), payoffs)
        group = start // _GROUP
        support = scratch.supports[group]
        value, gap = try_support(payoffs, games.m, games.n, support, scratch.played)

        middle = scratch.scouts[group] - start
        before = scratch.supports[max(group - 1, 0)], lane_numbers() < middle
        after = scratch.supports[min(group + 1, groups - 1)], lane_numbers() > middle
        for other, on_its_side in before, after:
            certified = gap < scratch.max_gap
            if other != support and count_lanes(where(certified, False, on_its_side)) >= _FEWEST_FOR_SECOND_TRY:
                other_value, other_gap = try_support(payoffs, games.m, games.n, other, scratch.played)
                value = where(certified, value, other_value)
                gap = where(certified, gap, other_gap)
        write(scratch.values, start, value)
        write(scratch.gaps, start, gap)


@step
def _by_simplex(games: MatchupGames, count: int, scratch: Scratch, simplex: Simplex, payoffs: Board) -> None:
    weights = PerBid(line(payoffs), line(payoffs))
    _fill_last_batch(scratch.pending, count)
    for start in range(0, count, LANES):
        load_payoffs(games, read(scratch.pending, start), payoffs)
        value, gap = solve_lanes_unrolled(payoffs, games.m, games.n, simplex, weights)
        write(scratch.values, start, value)
        write(scratch.gaps, start, gap)


@lean_kernel
def solve_matchups(
    shapes: Array, cells: Array, rounds: Rounds, below: Below, scratch: Scratch, sums: Array
) -> MethodCounts:
    """Add each game's value to `sums[matchup, owner]`, except for those that it lists in `scratch.missed`."""
    payoffs = board(np.float64)
    simplex = Simplex(board(np.float32), line(np.float32), line(np.float32), SINGLE_NOISE)
    by_support = 0
    by_simplex = 0
    missed = 0
    worst_gap = 0.0
    for matchup in range(len(shapes)):
        find_sources(cells[matchup], shapes[matchup], below.row_starts, scratch.sources)
        games = MatchupGames(shapes[matchup, 0], shapes[matchup, 1], scratch.sources, rounds, below)

        if holds_chances(below):
            count = list_undecided(games, cells[matchup], scratch.sure_leads, sums[matchup], scratch.pending)
        else:
            count = len(rounds.owners)
            for number in range(count):
                scratch.pending[number] = number
            if count > _FEWEST_FOR_SUPPORT:
                _by_support(games, count, scratch, simplex, payoffs)
                count, gap = _accept(rounds.owners, count, scratch, sums[matchup])
                by_support += len(rounds.owners) - count
                worst_gap = max(worst_gap, gap)

        _by_simplex(games, count, scratch, simplex, payoffs)
        by_simplex += count
        count, gap = _accept(rounds.owners, count, scratch, sums[matchup])
        worst_gap = max(worst_gap, gap)

        for at in range(count):
            scratch.missed[missed, 0] = matchup
            scratch.missed[missed, 1] = scratch.pending[at]
            missed += 1
    return MethodCounts(by_support, by_simplex, missed, worst_gap)

"""The kernel's loop: for each matchup, build its matrix games from the layer below, solve them and add them up.

All games of a matchup have one shape and the same children, so they run side by side, one a lane.
"""

from typing import Any, NamedTuple

import numpy as np

from gops_solver.matrix.certificate import MAX_GAP
from gops_solver.matrix.jit import kernel, step
from gops_solver.matrix.lanes import LANES, SIDE, Array, Lanes, board, gather, get, put
from gops_solver.matrix.refine import solve_lanes
from gops_solver.matrix.simplex import run_simplex
from gops_solver.matrix.support import read_support, try_support
from gops_solver.solver.below import Below
from gops_solver.solver.blocks import UNIT
from gops_solver.solver.matchups import MOVES, SWAPPED
from gops_solver.solver.rounds import Rounds

# The entries of a tally.
WORST_GAP, BY_SUPPORT, BY_SIMPLEX = range(3)

# Lines of the `mixes` board after the two sides'.
_RESULTS, _REWARDS = 2, 3
_FAR = 10_000  # past any lead
_SIDE_OF, _WON_BY = np.repeat([1.0, -1.0], SWAPPED), np.tile([-1.0, 0.0, 1.0], 2)  # by move


class _Bench(NamedTuple):
    """Scratch space, made once for a call of the kernel."""

    payoffs: Array
    mixes: Array
    tableau: Array
    notes: Array
    system: Array
    offsets: Array
    support: Array


@step
def _list_open_games(
    cells: Array, m: int, n: int, rounds: Rounds, below: Below, sure: Array, sums: Array, games: Array
) -> int:
    """Add the decided games to `sums`, list the others in `games`, and count those.

    A side is sure to win exactly when it has a bid that is sure to win against every reply.
    """
    count = len(rounds.starts) - 1
    for side in range(2):
        least, worst = sure[side], sure[2]
        least[:] = _FAR
        for own in range(n if side else m):
            worst[:] = -_FAR
            for reply in range(m if side else n):
                cell = cells[reply, own] if side else cells[own, reply]
                move = cell & 7
                swapped = move >= SWAPPED
                outcome = move - SWAPPED if swapped else move
                needs, purses, swings = (
                    below.sure[cell >> 3, side ^ swapped],
                    rounds.purses[outcome],
                    rounds.swings[outcome],
                )
                for at in range(count):
                    worst[at] = max(worst[at], needs[purses[at]] + (swings[at] if side else -swings[at]))
            for at in range(count):
                least[at] = min(least[at], worst[at])
    listed = 0
    for at in range(count):
        for game in range(np.uint64(rounds.starts[at]), np.uint64(rounds.starts[at + 1])):
            decided = np.int64(rounds.leads[game] >= sure[0, at]) - np.int64(-rounds.leads[game] >= sure[1, at])
            sums[np.uint64(rounds.owners[game])] += decided
            games[np.uint64(listed)] = game
            listed += decided == 0
    return listed


@step
def _load(cells: Array, m: int, n: int, rounds: Rounds, below: Below, games: Array, bench: _Bench) -> None:
    """Put the payoffs of up to LANES games on the board. Spare lanes repeat the last."""
    for lane in range(LANES):
        game = games[min(lane, len(games) - 1)]
        bench.mixes[_REWARDS, 0, lane] = rounds.rewards[game]
        for move in range(MOVES):
            bench.offsets[move, lane] = rounds.columns[game, move]
    reward, unit = get(bench.mixes, _REWARDS, 0), 1.0 / UNIT if below.values.itemsize == 4 else 1.0
    for i in range(m):
        for j in range(n):
            move = cells[i, j] & 7
            rest = gather(below.values, below.row_starts[cells[i, j] >> 3], bench.offsets, move)
            put(bench.payoffs, i, j, rest * (_SIDE_OF[move] * unit) + reward * _WON_BY[move])


@step
def _accept(
    answer: tuple[Lanes, Lanes], games: Array, owners: Array, sums: Array, tally: Array, mixes: Array, missed: Array
) -> int:
    """Add the certified values to `sums`, list the other games in `missed`, and count those."""
    put(mixes, _RESULTS, 0, answer[0])
    put(mixes, _RESULTS, 1, answer[1])
    misses, worst = 0, tally[WORST_GAP]
    for lane, game in enumerate(games):
        value, gap = mixes[_RESULTS, 0, lane], mixes[_RESULTS, 1, lane]
        certified = gap <= MAX_GAP  # false for NaN
        sums[np.uint64(owners[game])] += value if certified else 0.0
        worst = max(worst, gap if certified else 0.0)
        missed[np.uint64(misses)] = game
        misses += not certified
    tally[WORST_GAP] = worst
    return misses


@step
def _by_support(
    cells: Array, m: int, n: int, rounds: Rounds, below: Below, games: Array, sums: Array, tally: Array, bench: _Bench
) -> int:
    """Solve the middle game of every LANES by the simplex, and try its support on them all.

    The games that it does not fit move to the front of `games`. Returns their count.
    """
    misses, scouts = 0, bench.offsets[MOVES]
    for start in range(0, len(games), LANES * LANES):
        groups = min(LANES, (len(games) - start + LANES - 1) // LANES)
        for group in range(groups):
            scouts[group] = games[min(start + group * LANES + LANES // 2, len(games) - 1)]
        _load(cells, m, n, rounds, below, scouts[:groups], bench)
        run_simplex(bench.payoffs, m, n, bench.tableau, bench.notes)
        for group in range(groups):
            batch = games[start + group * LANES : start + (group + 1) * LANES]
            size = read_support(bench.notes, m, n, group, bench.support)
            _load(cells, m, n, rounds, below, batch, bench)
            answer = try_support(bench.payoffs, m, n, bench.support, size, bench.system, bench.mixes)
            misses += _accept(answer, batch, rounds.owners, sums, tally, bench.mixes, games[misses:])
    return misses


@kernel
def sweep(shapes: Array, all_cells: Array, rounds: Rounds, below: Below, all_sums: Array, tally: Array) -> Any:
    """Add each game's value to `all_sums[matchup, owner]`.

    Returns (matchup, owner, matrix) for each game that it could not certify, and so did not add.
    """
    total, to_win = len(rounds.owners), below.sure.shape[2] > 0
    bench = _Bench(
        payoffs=board(np.float64),
        mixes=board(np.float64),
        tableau=board(np.float32),
        notes=board(np.float32),
        system=board(np.float64),
        offsets=np.zeros((MOVES + 1, LANES), np.uint32),
        support=np.zeros((2, SIDE), np.uint8),
    )
    games, sure = np.zeros(total + 1, np.uint32), np.zeros((3, len(rounds.starts)), np.int16)
    left = []
    for matchup in range(len(shapes)):
        m, n = np.int64(shapes[matchup, 0]), np.int64(shapes[matchup, 1])
        cells, sums = all_cells[matchup], all_sums[matchup]
        if to_win:
            count = _list_open_games(cells, m, n, rounds, below, sure, sums, games)
        else:
            count = total
            for game in range(total):
                games[game] = game
            if total > 3 * LANES:
                count = _by_support(cells, m, n, rounds, below, games[:total], sums, tally, bench)
                tally[BY_SUPPORT] += total - count
        tally[BY_SIMPLEX] += count
        for start in range(0, count, LANES):
            batch = games[start : min(start + LANES, count)]
            _load(cells, m, n, rounds, below, batch, bench)
            answer = solve_lanes(bench.payoffs, m, n, bench.tableau, bench.notes, bench.mixes)
            missed = bench.offsets[MOVES]
            for miss in range(_accept(answer, batch, rounds.owners, sums, tally, bench.mixes, missed)):
                _load(cells, m, n, rounds, below, missed[miss : miss + 1], bench)
                left.append((matchup, rounds.owners[missed[miss]], bench.payoffs[:m, :n, 0].copy()))
    return left

"""The kernel's loop: for each matchup, build its matrix games from the layer below, solve them and add them up.

All games of a matchup have one shape and the same children, so they run side by side, one a lane.
"""

from typing import Any, NamedTuple

import numpy as np

from gops_solver.matrix.certificate import RESULTS
from gops_solver.matrix.jit import kernel, step
from gops_solver.matrix.lanes import LANES, SIDE, Array, Lanes, board, put
from gops_solver.matrix.refine import solve_lanes
from gops_solver.matrix.simplex import run_simplex
from gops_solver.matrix.support import read_support, try_support
from gops_solver.solver.below import Below
from gops_solver.solver.decided import list_open_games
from gops_solver.solver.matchups import MOVES
from gops_solver.solver.payoffs import Stage, load_payoffs, set_stage
from gops_solver.solver.rounds import Rounds

# The entries of a tally.
GAP_LIMIT, WORST_GAP, BY_SUPPORT, BY_SIMPLEX = range(4)


class Bench(NamedTuple):
    """Scratch space, for one thread."""

    payoffs: Array
    mixes: Array
    tableau: Array
    notes: Array
    system: Array
    offsets: Array
    scouts: Array
    support: Array


def new_bench() -> Bench:
    return Bench(
        payoffs=board(np.float64),
        mixes=board(np.float64),
        system=board(np.float64),
        tableau=board(np.float32),
        notes=board(np.float32),
        offsets=np.zeros((MOVES, LANES), np.uint32),
        scouts=np.zeros(LANES, np.uint32),
        support=np.zeros((2, SIDE), np.uint8),
    )


@step
def _accept(
    answer: tuple[Lanes, Lanes], games: Array, owners: Array, sums: Array, tally: Array, mixes: Array, missed: Array
) -> int:
    """Add the certified values to `sums`, list the other games in `missed`, and count those."""
    put(mixes, RESULTS, 0, answer[0])
    put(mixes, RESULTS, 1, answer[1])
    misses, limit, worst = 0, tally[GAP_LIMIT], tally[WORST_GAP]
    for lane in range(len(games)):
        game, value, gap = games[lane], mixes[RESULTS, 0, lane], mixes[RESULTS, 1, lane]
        certified = gap <= limit  # false for NaN
        sums[np.uint64(owners[game])] += value if certified else 0.0
        worst = max(worst, gap if certified else 0.0)
        missed[np.uint64(misses)] = game
        misses += not certified
    tally[WORST_GAP] = worst
    return misses


@step
def _by_support(
    cells: Array,
    m: int,
    n: int,
    rounds: Rounds,
    below: Below,
    stage: Stage,
    games: Array,
    sums: Array,
    tally: Array,
    bench: Bench,
) -> int:
    """Solve the middle game of every LANES by the simplex, and try its support on them all.

    The games that it does not fit move to the front of `games`. Returns their count.
    """
    misses = 0
    for start in range(0, len(games), LANES * LANES):
        groups = min(LANES, (len(games) - start + LANES - 1) // LANES)
        for group in range(groups):
            bench.scouts[group] = games[min(start + group * LANES + LANES // 2, len(games) - 1)]
        load_payoffs(cells, m, n, rounds, below, stage, bench.scouts[:groups], bench.payoffs, bench.offsets)
        run_simplex(bench.payoffs, m, n, bench.tableau, bench.notes)
        for group in range(groups):
            batch = games[start + group * LANES : start + (group + 1) * LANES]
            size = read_support(bench.notes, m, n, group, bench.support)
            load_payoffs(cells, m, n, rounds, below, stage, batch, bench.payoffs, bench.offsets)
            answer = try_support(bench.payoffs, m, n, bench.support, size, bench.system, bench.mixes)
            misses += _accept(answer, batch, rounds.owners, sums, tally, bench.mixes, games[misses:])
    return misses


@kernel
def sweep(
    shapes: Array,
    all_cells: Array,
    rounds: Rounds,
    below: Below,
    stage: Stage | None,
    all_sums: Array,
    tally: Array,
    bench: Bench,
) -> Any:
    """Add each game's value to `all_sums[matchup, owner]`. There is a stage for points, and none to win.

    Returns (matchup, owner, matrix) for each game that it could not certify, and so did not add.
    """
    total, left = len(rounds.owners), []
    games, sure = np.zeros(total, np.uint32), np.zeros((3, len(rounds.starts)), np.int16)
    for matchup in range(len(shapes)):
        m, n = shapes[matchup, 0], shapes[matchup, 1]
        cells, sums, count = all_cells[matchup], all_sums[matchup], total
        if stage is None:
            count = list_open_games(cells, m, n, rounds, below, sure, sums, games)
        else:
            set_stage(cells, m, n, below, stage)
            for game in range(total):
                games[game] = game
            if total > 3 * LANES:
                count = _by_support(cells, m, n, rounds, below, stage, games, sums, tally, bench)
                tally[BY_SUPPORT] += total - count
        tally[BY_SIMPLEX] += count
        for start in range(0, count, LANES):
            batch = games[start : min(start + LANES, count)]
            load_payoffs(cells, m, n, rounds, below, stage, batch, bench.payoffs, bench.offsets)
            answer = solve_lanes(bench.payoffs, m, n, bench.tableau, bench.notes, bench.mixes)
            for miss in range(_accept(answer, batch, rounds.owners, sums, tally, bench.mixes, batch)):
                load_payoffs(cells, m, n, rounds, below, stage, batch[miss:], bench.payoffs, bench.offsets)
                left.append((matchup, rounds.owners[batch[miss]], bench.payoffs[:m, :n, 0].copy()))
    return left

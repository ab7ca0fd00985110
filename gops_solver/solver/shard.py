"""Solve one shard: a range of a layer's purses, for every matchup. It reads only the purses that these lead to."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gops_solver.matrix.certificate import MAX_GAP, ROUNDING
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import solve_games
from gops_solver.matrix.lanes import Array
from gops_solver.solver.below import Below, unpack
from gops_solver.solver.blocks import UNIT, Block, final_block, make_block, trim_rows
from gops_solver.solver.payoffs import new_stage
from gops_solver.solver.plan import Plan, prizes_showing
from gops_solver.solver.rounds import only_stakes, rounds_of
from gops_solver.solver.stakes import UNREACHABLE, Ints, reach
from gops_solver.solver.sweep import BY_SIMPLEX, BY_SUPPORT, WORST_GAP, new_bench, sweep

Reader = Callable[[int, int], tuple[Block, float]]
"""Gives the block of a prize mask and a pot, and its error bound."""

Tick = Callable[[int], None]
"""Told of the states just finished, many times a second. An exception that it raises abandons the shard."""

_GAMES_PER_CALL = 400_000  # a running kernel cannot be interrupted, so each call is short


@dataclass(frozen=True, eq=False)
class Shard:
    blocks: dict[tuple[int, int], Block]
    """By prize mask and pot, rising."""
    error_bound: float
    """Covers every value here, with all that it inherits from the layers below."""
    games: dict[str, int]
    """How many matrix games each method settled."""


def _read_below(plan: Plan, k: int, purses: Ints, read: Reader, tick: Tick) -> tuple[Below, float]:
    stakes, bounds = plan.stakes[k - 1], [0.0]

    def block_of(purse: int) -> Block:
        tick(0)
        if k == 1:
            return final_block(plan.rules, stakes.ties[stakes.starts[purse] : stakes.starts[purse + 1]].tolist())
        block, bound = read(int(stakes.prizes[purse]), int(stakes.pots[purse]))
        bounds.append(bound)
        return block

    limits = reach(plan.rules, stakes.prizes[purses], stakes.pots[purses]) if plan.rules.objective == "win" else None
    return unpack(plan.matchups[k - 1], stakes, purses, limits, block_of), max(bounds)


def _add_leftovers(left: list[tuple[int, int, Floats]], sums: Floats, tally: Floats) -> None:
    """Send the games that the kernel could not certify down the chain."""
    by_shape = defaultdict(list)
    for game in left:
        by_shape[game[2].shape].append(game)
    for games in by_shape.values():
        matchups, owners, matrices = zip(*games, strict=True)
        solved = solve_games(np.array(matrices))
        np.add.at(sums, (matchups, owners), solved.values)
        tally[WORST_GAP] = max(tally[WORST_GAP], solved.gaps.max())


def _chance_block(plan: Plan, k: int, purse: int, pieces: list[Array]) -> Block:
    stakes = plan.stakes[k]
    own = slice(stakes.starts[purse], stakes.starts[purse + 1])
    limit = reach(plan.rules, stakes.prizes[purse], stakes.pots[purse])
    ties = np.full(2 * limit + 1, UNREACHABLE)
    ties[stakes.leads[own] + limit] = stakes.ties[own]
    lost, counts, chances = map(np.concatenate, zip(*pieces or [([], [], [])], strict=True))
    return make_block(starts=np.r_[0, counts.cumsum()], chances=chances, lost=lost, ties=ties)


def solve_shard(plan: Plan, k: int, purses: range, read: Reader, tick: Tick) -> Shard:
    matchups, stakes, to_win = plan.matchups[k], plan.stakes[k], plan.rules.objective == "win"
    all_rounds, needed = rounds_of(plan.rules, stakes, purses, plan.stakes[k - 1])
    below, inherited = _read_below(plan, k, needed, read, tick)
    starts = stakes.starts[purses.start : purses.stop + 1]
    pieces: dict[int, list[Array]] = {purse: [] for purse in purses}
    bench, tally, games, retried = new_bench(), np.array([MAX_GAP, 0, 0, 0]), 0, 0

    # Matchups that allow equally many ties lie together, and meet the same stakes.
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(matchups.ties)) + 1), len(matchups.ties)]):
        kept = stakes.ties[starts[0] : starts[-1]] <= matchups.ties[first]
        if not kept.any():
            break
        rounds, values = only_stakes(all_rounds, kept), np.zeros((last - first, kept.sum()))
        stride, stage = _GAMES_PER_CALL // len(rounds.owners) + 1, None if to_win else new_stage(rounds)
        for at in range(first, last, stride):
            some = slice(at, min(at + stride, last))
            sums = values[at - first : some.stop - first]
            leftovers = sweep(matchups.shapes[some], matchups.cells[some], rounds, below, stage, sums, tally, bench)
            _add_leftovers(leftovers, sums, tally)
            retried += len(leftovers)
            sums /= prizes_showing(plan, k)
            tick(sums.size)
        games += len(values) * len(rounds.owners)
        for purse, (left, right) in zip(purses, pairwise(np.r_[0, kept.cumsum()][starts - starts[0]]), strict=True):
            if left < right:
                pieces[purse].append(trim_rows(values, left, right) if to_win else values[:, left])

    blocks = {
        (int(stakes.prizes[purse]), int(stakes.pots[purse])): (
            _chance_block(plan, k, purse, parts) if to_win else make_block(margins=np.concatenate(parts or [[]]))
        )
        for purse, parts in pieces.items()
    }
    by_support, by_simplex = int(tally[BY_SUPPORT]), int(tally[BY_SIMPLEX])
    methods = {"decided": games - by_support - by_simplex, "support": by_support, "simplex": by_simplex - retried}
    bound = inherited + tally[WORST_GAP] / 2 + ROUNDING + to_win * 0.5 / UNIT
    return Shard(blocks, float(bound), methods | {"retried": retried})

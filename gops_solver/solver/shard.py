"""Solve one shard: a range of a layer's purses, for every matchup. It reads only the purses that these lead to."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gops_solver.game.arrays import Ints
from gops_solver.matrix.certificate import MAX_GAP
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import any_equilibria
from gops_solver.solver.below import Below, count_rows, unpack
from gops_solver.solver.blocks import Block, SolvedRows, final_block, pack, storage_error
from gops_solver.solver.kernel import new_scratch, solve_matchups
from gops_solver.solver.matchups import Matchups
from gops_solver.solver.payoffs import matrices_of
from gops_solver.solver.plan import Plan, prizes_showing
from gops_solver.solver.rounds import Rounds, only_stakes, rounds_of
from gops_solver.solver.stakes import rounding_in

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


class _GameSolver:
    """Solves a shard's matrix games, and keeps count of the methods and of the worst gap."""

    def __init__(self, matchups: Matchups, below: Below, showing: int, tick: Tick) -> None:
        self._matchups = matchups
        self._below = below
        self._showing = showing
        self._tick = tick
        self.methods = Counter(decided=0, support=0, simplex=0, retried=0)
        self.worst_gap = 0.0

    def values(self, rows: range, rounds: Rounds) -> Floats:
        """[matchup, stakes]: for these matchups, the mean over the prizes that can show."""
        games = len(rounds.owners)
        values = np.zeros((len(rows), games // self._showing))
        at_once = min(len(rows), _GAMES_PER_CALL // games + 1)
        scratch = new_scratch(rounds, at_once, MAX_GAP)
        missed = []
        for start in range(0, len(rows), at_once):
            sums = values[start : start + at_once]
            some = slice(rows[start], rows[start] + len(sums))
            shapes = self._matchups.shapes[some]
            counts = solve_matchups(shapes, self._matchups.cells[some], rounds, self._below, scratch, sums)
            missed.append(scratch.missed[: counts.missed] + np.array([start, 0]))

            self.worst_gap = max(self.worst_gap, counts.worst_gap)
            self.methods.update(
                decided=len(sums) * games - counts.by_support - counts.by_simplex,
                support=counts.by_support,
                simplex=counts.by_simplex - counts.missed,
                retried=counts.missed,
            )
            self._tick(sums.size)
        self._retry(rows.start, np.concatenate(missed), rounds, values)
        values /= self._showing
        return values

    def _retry(self, first_matchup: int, missed: Ints, rounds: Rounds, sums: Floats) -> None:
        """Send the games that the kernel could not certify down the chain of more careful solvers."""
        rows, numbers = missed.T
        shapes = self._matchups.shapes[first_matchup + rows]
        for m, n in sorted(set(map(tuple, shapes.tolist()))):
            alike = (shapes == (m, n)).all(axis=1)
            cells = self._matchups.cells[first_matchup + rows[alike], :m, :n]
            solved = any_equilibria(matrices_of(cells, rounds, self._below, numbers[alike]))
            np.add.at(sums, (rows[alike], rounds.owners[numbers[alike]]), solved.values)
            self.worst_gap = max(self.worst_gap, solved.gaps.max())


def _read_layer(plan: Plan, k: int, purses: Ints, read: Reader, tick: Tick) -> tuple[Below, float]:
    """These purses of layer k, unpacked, and the largest of their error bounds."""
    stakes = plan.stakes[k]
    bounds = [0.0]

    def block_of(purse: int) -> Block:
        tick(0)
        if k == 0:
            return final_block(plan.rules, stakes.ties[stakes.of_purse(purse)].tolist())
        block, bound = read(int(stakes.prizes[purse]), int(stakes.pots[purse]))
        bounds.append(bound)
        return block

    below = unpack(plan.rules, plan.matchups[k], stakes, purses, block_of)
    return below, max(bounds)


def _rows_by_ties(matchups: Matchups) -> Iterator[range]:
    """Matchups that allow equally many ties lie together, and meet the same stakes."""
    changes = np.flatnonzero(np.diff(matchups.ties)) + 1
    return (range(first, end) for first, end in pairwise([0, *changes.tolist(), len(matchups.ties)]))


def solve_shard(plan: Plan, k: int, purses: range, read: Reader, tick: Tick) -> Shard:
    matchups = plan.matchups[k]
    stakes = plan.stakes[k]
    rounds, purses_below = rounds_of(plan.rules, stakes, purses, plan.stakes[k - 1])
    below, inherited = _read_layer(plan, k - 1, purses_below, read, tick)
    solver = _GameSolver(matchups, below, prizes_showing(plan, k), tick)

    starts = stakes.starts[purses.start : purses.stop + 1]
    ties_needed = stakes.ties[starts[0] : starts[-1]]

    def solved_rows() -> Iterator[SolvedRows]:
        for rows in _rows_by_ties(matchups):
            met = ties_needed <= matchups.ties[rows.start]
            if met.any():
                columns = np.r_[0, met.cumsum()][starts - starts[0]]
                yield SolvedRows(rows, solver.values(rows, only_stakes(rounds, met)), columns)

    own = np.array(purses)
    blocks = pack(plan.rules, stakes, own, count_rows(matchups, stakes, own), solved_rows())
    names = zip(stakes.prizes[own].tolist(), stakes.pots[own].tolist(), strict=True)
    bound = inherited + solver.worst_gap / 2 + rounding_in(plan.rules) + storage_error(plan.rules)
    return Shard(dict(zip(names, blocks, strict=True)), float(bound), dict(solver.methods))

"""Subgames, solved on demand: as a table is solved, but from other roots and in memory.

The latest are kept, so that the next rounds of their games need no solve. Every tablebase of a process shares them, so
both seats of a game and its hints solve once, and one bound on memory covers them all.
"""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from gops_solver.game.arrays import Ints, Positions
from gops_solver.game.position import Position, first_position
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import counted_lead
from gops_solver.solver.cost import fit_in_memory, layer_cost, memory_needs
from gops_solver.solver.layers import Cuts, solve_in_memory
from gops_solver.solver.plan import Plan, cut_layer, plan_for
from gops_solver.solver.speed import MODEST_SPEED, machine_speed
from gops_solver.solver.stakes import MAX_STAKES, Stakes, after_round, lead_limit, purse_key
from gops_solver.support.machine import job_count, usable_memory
from gops_solver.support.progress import Progress
from gops_solver.tablebase.lookup import Blocks, Lookup

MOST_KEPT = 64  # each is asked about a position that no table holds

_MOST_KEPT_BYTES = 1_000_000_000
_MOST_KEPT_SHARE = 0.125  # of the machine's memory


@dataclass(frozen=True, eq=False)
class Subgame:
    """It holds the layer under its root, and as many more as fit in the memory for subgames.

    The lowest layers are the ones to go: the game reaches them last, and then a smaller root solves them cheaply.
    """

    layers: dict[int, Blocks]
    matchups: dict[int, Ints]
    """By layer, the matchup that each row is for."""
    root_length: int
    size: int
    """In bytes."""

    def read(self, lookup: Lookup) -> int:
        """Fill the missing rows that it holds, and count them."""
        k = lookup.hand_size - 1
        if k not in self.layers:
            return 0
        return lookup.read(lookup.missing, self.layers[k], self.root_length, self.matchups[k])


def subgame_memory() -> int:
    """The bytes that all of a process's kept subgames may take together."""
    return min(_MOST_KEPT_BYTES, int(usable_memory() * _MOST_KEPT_SHARE))


def _cuts(plan: Plan) -> Cuts:
    """Of the layers to solve. The top one, where the roots are, is never needed."""
    return {k: cut_layer(plan, k) for k in range(1, len(plan.stakes) - 1)}


def _layer_bytes(plan: Plan) -> list[float]:
    return [layer_cost(plan, k).disk_bytes for k in range(1, len(plan.stakes) - 1)]


def bytes_to_keep(plan: Plan) -> float:
    return sum(_layer_bytes(plan))


def _reference_seconds(plan: Plan, cores: int) -> float:
    return sum(layer_cost(plan, k).core_seconds / min(cores, len(cuts)) for k, cuts in _cuts(plan).items())


def seconds_to_solve(plan: Plan, jobs: int | None) -> float:
    return _reference_seconds(plan, job_count(jobs)) / machine_speed()


def seconds_on_a_modest_core(plan: Plan) -> float:
    """For a choice that must be the same on every machine."""
    return _reference_seconds(plan, cores=1) / MODEST_SPEED


def jobs_that_fit(plan: Plan, jobs: int | None) -> int:
    """It refuses if not even one fits in memory."""
    layer_bytes = _layer_bytes(plan)
    largest = max(layer_bytes)
    # The finished layers stay within their room, unless one alone is larger. One more is being solved or joined.
    most_held = min(sum(layer_bytes), max(subgame_memory(), largest)) + largest
    return fit_in_memory(memory_needs(plan, _cuts(plan), most_held), job_count(jobs), budget=None)


def solve_subgame(root: Position, rules: Rules, jobs: int | None, progress: Progress) -> Subgame:
    return solve_plan(plan_for(rules, root), jobs, progress)


def solve_plan(plan: Plan, jobs: int | None, progress: Progress) -> Subgame:
    """For roots with two cards a hand or more."""
    solved, size = solve_in_memory(plan, _cuts(plan), jobs_that_fit(plan, jobs), subgame_memory(), progress)
    layers = {k: Blocks.joined(solved.pop(k)) for k in list(solved)}
    return Subgame(layers, {k: plan.matchups[k].numbers for k in layers}, plan.length, size)


def plan_for_many(rules: Rules, roots: Sequence[Positions]) -> Plan | None:
    """One solve under many roots, which are given by hand size: all stakes that they reach, for every matchup.

    The matchups are those of the smallest deck that has the roots' own. There is no plan if it is too large to count.
    """
    by_size = {part.prizes.item(0).bit_count(): part for part in roots}
    layers = [_NO_STAKES]
    for k in range(max(by_size), 0, -1):
        if k in by_size:
            layers[-1] = _with_roots(rules, layers[-1], by_size[k])
        layers.append(after_round(rules, layers[-1], None))
        if sum(len(layer.leads) for layer in layers) > MAX_STAKES:
            return None
    cards = max(int(np.bitwise_count(part.mine | part.theirs).max()) for part in roots)
    return Plan(rules, first_position(Rules(cards)), layers[::-1])


_NO_STAKES = Stakes(
    np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(1, np.int64), np.zeros(0, np.int16), np.zeros(0, np.uint8)
)


def _with_roots(rules: Rules, stakes: Stakes, roots: Positions) -> Stakes:
    """These stakes and the roots' own, which need no ties."""
    root_keys = purse_key(roots.prizes, roots.pot)
    purses, first_seen = np.unique(np.r_[stakes.keys, root_keys], return_index=True)

    root_leads = counted_lead(rules, roots.lead)
    is_open = abs(root_leads) <= lead_limit(rules, roots.prizes, roots.pot)
    keys = np.r_[stakes.keys.repeat(stakes.sizes), root_keys[is_open], root_keys[is_open]]
    leads = np.r_[stakes.leads, root_leads[is_open], -root_leads[is_open]]
    ties = np.r_[stakes.ties, np.zeros(2 * is_open.sum(), np.uint8)]

    order = np.lexsort((ties, leads, keys))
    is_new = np.ones(len(order), bool)
    is_new[1:] = (np.diff(keys[order]) != 0) | (np.diff(leads[order]) != 0)
    with_fewest_ties = order[is_new]
    return Stakes(
        prizes=np.r_[stakes.prizes, roots.prizes][first_seen],
        pots=np.r_[stakes.pots, roots.pot][first_seen],
        starts=np.r_[keys[with_fewest_ties].searchsorted(purses), len(with_fewest_ties)],
        leads=leads[with_fewest_ties].astype(np.int16),
        ties=ties[with_fewest_ties],
    )


_kept: dict[Subgame, Hashable] = {}  # each with its owner; the one that was used last comes last
_lock = threading.Lock()


@dataclass(frozen=True)
class KeptSubgames:
    owner: Hashable
    """What tells these from the subgames of other rules."""

    def read(self, lookup: Lookup) -> None:
        for subgame in reversed(self._own()):
            if subgame.read(lookup):
                with _lock:
                    if subgame in _kept:
                        _kept[subgame] = _kept.pop(subgame)  # to the end
                if not lookup.missing.size:
                    return

    def add(self, subgame: Subgame) -> None:
        room = subgame_memory()
        if subgame.size > room:
            return
        with _lock:
            _kept[subgame] = self.owner
            while len(_kept) > MOST_KEPT or sum(held.size for held in _kept) > room:
                unused_for_longest = next(iter(_kept))
                del _kept[unused_for_longest]

    def clear(self) -> None:
        for subgame in self._own():
            with _lock:
                _kept.pop(subgame, None)

    def _own(self) -> list[Subgame]:
        with _lock:
            return [subgame for subgame, owner in _kept.items() if owner == self.owner]

"""What a solve has left to do: the shards to solve, and when each one that is not kept can be freed.

It is worked out from the files alone, so there is no journal that a kill could leave out of step with them. A missing
shard is solved if the table keeps it, or if another shard that is still to be solved reads it. One that was freed is
neither.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gops_solver.game.position import first_position
from gops_solver.game.rules import Rules, check_open_bids, solved_as
from gops_solver.game.slots import slots_that_can_show
from gops_solver.solver.plan import Plan, cut_layer, plan_for, shard_purses
from gops_solver.solver.stakes import prizes_left
from gops_solver.tablebase.manifest import Manifest, ShardId, sound_manifest
from gops_solver.tablebase.table import Table


@dataclass(frozen=True, eq=False)
class Work:
    to_solve: dict[int, list[int]]
    """The indexes of the shards by layer, in the order of solving."""
    borrowed: dict[ShardId, list[ShardId]]
    """For each shard to solve, the shards that it reads and that the table does not keep."""
    spare: list[ShardId]
    """Stored shards that the table does not keep and that nothing needs."""

    def shards(self) -> list[ShardId]:
        return [(k, index) for k, indexes in self.to_solve.items() for index in indexes]


class UnsolvedReaders:
    """Counts the unsolved shards that still read each shard that is not kept."""

    def __init__(self, work: Work) -> None:
        self._borrowed = work.borrowed
        self._waiting = Counter(lower for borrowed in work.borrowed.values() for lower in borrowed)

    def freed_by(self, solved: ShardId) -> list[ShardId]:
        """Note that a shard is solved, and return those of which it was the last reader."""
        self._waiting.subtract(self._borrowed[solved])
        return [lower for lower in self._borrowed[solved] if not self._waiting[lower]]


def plan_of(rules: Rules) -> Plan:
    """The plan of the whole game."""
    check_open_bids(rules, "A table of positions")
    return plan_for(solved_as(rules), first_position(rules))


def intended_table(plan: Plan, folder: Path, keep: int) -> Table:
    """The table as a solve would leave it. A stored one keeps its cuts."""
    if stored := sound_manifest(folder, plan.rules):
        return Table(folder, replace(stored, keep=keep))
    cuts = {k: cut_layer(plan, k) for k in plan.rules.deck}
    return Table(folder, Manifest(plan.rules, cuts, keep))


def _prizes_after_a_round(plan: Plan, masks: list[int]) -> Iterator[int]:
    for mask in masks:
        for showing in slots_that_can_show(plan.rules, mask):
            yield int(prizes_left(plan.rules, mask, showing))


def _shards_read(plan: Plan, table: Table, k: int, index: int) -> list[ShardId]:
    purses = shard_purses(plan.stakes[k], table.cuts[k], index)
    masks = np.unique(plan.stakes[k].prizes[purses.start : purses.stop]).tolist()
    return sorted({table.shard_of(left) for left in _prizes_after_a_round(plan, masks)})


def work_left(plan: Plan, table: Table, is_sound: Callable[[int, int], bool]) -> Work:
    """The work that completes a table. `is_sound` is asked only of the shards that are kept or needed."""
    to_solve = defaultdict(list)
    borrowed: dict[ShardId, list[ShardId]] = {}
    needed = set(table.manifest.kept_shards())
    spare = []
    for k in sorted(table.cuts, reverse=True):  # from the top, since what a layer lacks decides what is needed below
        reads_kept_shards = k == 1 or table.manifest.keeps(k - 1)
        for index in range(len(table.cuts[k])):
            if (k, index) not in needed:
                if table.has_file(k, index):
                    spare.append((k, index))
            elif not is_sound(k, index):
                to_solve[k].append(index)
                borrowed[k, index] = [] if reads_kept_shards else _shards_read(plan, table, k, index)
                needed.update(borrowed[k, index])
    return Work(dict(sorted(to_solve.items())), borrowed, spare)

"""What a solve would take, and whether the disk has room for it."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gops_solver.errors import DamagedTable
from gops_solver.game.position import first_position
from gops_solver.game.rules import Rules, check_rules, solved_as
from gops_solver.quantities import size_text
from gops_solver.resources import job_count
from gops_solver.solver.cost import fit_in_memory, layer_cost, shard_bytes
from gops_solver.solver.layers import share_of_layer
from gops_solver.solver.plan import Plan, cut_layer, plan_for
from gops_solver.tablebase.cache import CachePath, cache_folder
from gops_solver.tablebase.manifest import WHOLE, Manifest, ShardId, checked_keep, read_manifest, table_name
from gops_solver.tablebase.table import Table
from gops_solver.tablebase.work import Readers, Work, work_left

_DISK_MARGIN = 1.1


@dataclass(frozen=True)
class Estimate:
    """The whole game's states and matrix games, which are counted, and a model's figures for the work still to do."""

    states: int
    matrix_games: int
    disk_bytes: int
    """The free disk that the work needs: the peak, less what is stored already."""
    memory_bytes: int
    seconds: float
    jobs: int
    """The shards that run at once: fewer than asked for if the memory budget says so."""
    shards_to_solve: int = 0
    peak_disk_bytes: int = 0
    """The table's size when it is largest."""
    final_disk_bytes: int = 0
    removed_bytes: int = 0
    """What is stored now and will not be kept."""


def plan_of(rules: Rules) -> Plan:
    check_rules(rules)
    return plan_for(solved_as(rules), first_position(rules))


def sound_manifest(folder: Path, rules: Rules) -> Manifest | None:
    """To a solve, a damaged manifest is as good as none."""
    with suppress(DamagedTable):
        return read_manifest(folder, rules)
    return None


def stored_keep(rules: Rules, cache: CachePath) -> int:
    """What the table for these rules keeps, finished or not. With no table it is `WHOLE`."""
    manifest = sound_manifest(cache_folder(cache) / table_name(rules), solved_as(rules))
    return manifest.keep if manifest else WHOLE


def intended_table(plan: Plan, folder: Path, keep: int) -> Table:
    """The table as a solve would leave it. A stored one keeps its cuts."""
    if stored := sound_manifest(folder, plan.rules):
        return Table(folder, replace(stored, keep=keep))
    return Table(folder, Manifest(plan.rules, {k: cut_layer(plan, k) for k in plan.rules.deck}, keep))


def _stored_sizes(table: Table) -> dict[ShardId, int]:
    sizes = {}
    for shard in table.manifest.shards():
        with suppress(FileNotFoundError, NotADirectoryError):
            sizes[shard] = table.path(*shard).stat().st_size
    return sizes


def _peak_and_final_size(
    plan: Plan, table: Table, work: Work, stored: dict[ShardId, int], jobs: int
) -> tuple[int, int]:
    """Go through the solve on paper. Shards that run together are all written before any frees what it read."""
    sizes = dict(stored)
    peak = total = sum(sizes.values())
    total -= sum(sizes.pop(shard, 0) for shard in work.spare)
    readers = Readers(work)
    for k, indexes in work.to_solve.items():
        expected = shard_bytes(plan, k, table.cuts[k])
        for together in np.split(indexes, range(jobs, len(indexes), jobs)):
            for index in together.tolist():
                total += expected[index] - sizes.get((k, index), 0)
                sizes[k, index] = expected[index]
            peak = max(peak, total)
            for index in together.tolist():
                total -= sum(sizes.pop(shard, 0) for shard in readers.freed_by((k, index)))
    return peak, total


def _given_up(table: Table, work: Work) -> set[ShardId]:
    """The shards that go, but for those that a stopped solve was going to free in any case."""
    before = sound_manifest(table.folder, table.rules)
    kept_before = set(before.kept_shards()) if before else set()
    return {*work.spare, *kept_before} - set(table.manifest.kept_shards())


def estimate_work(plan: Plan, table: Table, work: Work, jobs: int | None, memory: int | None) -> Estimate:
    costs = {k: layer_cost(plan, k) for k in table.cuts}
    jobs, memory = fit_in_memory(plan, {k: len(table.cuts[k]) for k in work.to_solve}, job_count(jobs), memory)
    seconds = 0.0
    for k, indexes in work.to_solve.items():
        seconds += costs[k].core_seconds * share_of_layer(plan, k, table.cuts[k], indexes) / min(jobs, len(indexes))
    stored = _stored_sizes(table)
    peak, final = _peak_and_final_size(plan, table, work, stored, jobs)
    return Estimate(
        states=sum(cost.states for cost in costs.values()),
        matrix_games=sum(cost.matrix_games for cost in costs.values()),
        disk_bytes=peak - sum(stored.values()),
        memory_bytes=memory,
        seconds=seconds,
        jobs=jobs,
        shards_to_solve=sum(map(len, work.to_solve.values())),
        peak_disk_bytes=peak,
        final_disk_bytes=final,
        removed_bytes=sum(stored.get(shard, 0) for shard in _given_up(table, work)),
    )


def estimate(
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    jobs: int | None = None,
    memory: int | None = None,
    keep: int | None = None,
) -> Estimate:
    """What `solve` would take. `memory` is a budget in bytes; a game that cannot be solved within it is refused."""
    plan = plan_of(rules)
    table = intended_table(plan, cache_folder(cache) / table_name(rules), checked_keep(keep, rules))
    work = work_left(plan, table, lambda k, index: table.path(k, index).exists())
    return estimate_work(plan, table, work, jobs, memory)


def lack_of_disk(needed: int, cache: CachePath) -> str | None:
    """Why so many bytes will not fit in the cache, if they will not."""
    folder = cache_folder(cache)
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free
    wanted = needed * _DISK_MARGIN
    if wanted <= free:
        return None
    return (
        f"This needs {size_text(wanted)} of disk (an estimated {size_text(needed)}, and a tenth more to be safe), "
        f"and {folder} has {size_text(free)} free. Make room for another {size_text(wanted - free)}, "
        "use another --cache, keep less with --keep, or use fewer cards."
    )

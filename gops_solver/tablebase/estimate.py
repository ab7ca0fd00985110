"""What a solve would take, whether the disk has room for it, and so which solve to advise."""

import shutil
from contextlib import suppress
from dataclasses import dataclass

from gops_solver.game.rules import Rules, solved_as
from gops_solver.solver.cost import core_seconds_of_shards, fit_in_memory, layer_cost, memory_needs, shard_bytes
from gops_solver.solver.plan import Plan
from gops_solver.solver.speed import machine_speed
from gops_solver.support.errors import InputError
from gops_solver.support.machine import job_count
from gops_solver.support.quantities import duration_text, size_text
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.cache import CachePath, cache_folder, table_folder
from gops_solver.tablebase.manifest import WHOLE, ShardId, checked_keep, keep_in, solve_command, sound_manifest
from gops_solver.tablebase.table import Table
from gops_solver.tablebase.work import UnsolvedReaders, Work, intended_table, plan_of, work_left

_DISK_MARGIN = 1.1
_LARGE_TABLE_BYTES = 10 * 10**9  # for a larger one, a trimmed table is advised too
_ROUNDS_TO_KEEP = 4
_ANY_MEMORY = 10**15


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


def stored_keep(rules: Rules, cache: CachePath) -> int:
    return keep_in(table_folder(rules, cache), solved_as(rules))


def _stored_sizes(table: Table) -> dict[ShardId, int]:
    sizes = {}
    for shard in table.manifest.shards():
        with suppress(FileNotFoundError, NotADirectoryError):
            sizes[shard] = table.path(*shard).stat().st_size
    return sizes


class _PaperDisk:
    """A disk on which a solve is gone through on paper."""

    def __init__(self, sizes: dict[ShardId, int]) -> None:
        self._sizes = dict(sizes)
        self.used = sum(sizes.values())
        self.peak = self.used

    def write(self, shard: ShardId, size: int) -> None:
        self.free([shard])  # a damaged one is replaced
        self._sizes[shard] = size
        self.used += size
        self.peak = max(self.peak, self.used)

    def free(self, shards: list[ShardId]) -> None:
        self.used -= sum(self._sizes.pop(shard, 0) for shard in shards)


def _solve_on_paper(plan: Plan, table: Table, work: Work, jobs: int, disk: _PaperDisk) -> None:
    """Shards that run together are all written before any frees what it read."""
    disk.free(work.spare)
    readers = UnsolvedReaders(work)
    for k, indexes in work.to_solve.items():
        expected_bytes = shard_bytes(plan, k, table.cuts[k])
        for start in range(0, len(indexes), jobs):
            together = indexes[start : start + jobs]
            for index in together:
                disk.write((k, index), expected_bytes[index])
            for index in together:
                disk.free(readers.freed_by((k, index)))


def _seconds(plan: Plan, table: Table, work: Work, jobs: int) -> float:
    seconds = 0.0
    for k, indexes in work.to_solve.items():
        busy_cores = min(jobs, len(indexes))
        seconds += core_seconds_of_shards(plan, k, table.cuts[k], indexes) / busy_cores
    return seconds / machine_speed()


def _given_up(table: Table, work: Work) -> set[ShardId]:
    """The shards that go, but for those that a stopped solve was going to free in any case."""
    before = sound_manifest(table.folder, table.rules)
    kept_before = set(before.kept_shards()) if before else set()
    return {*work.spare, *kept_before} - set(table.manifest.kept_shards())


def estimate_work(plan: Plan, table: Table, work: Work, jobs: int | None, memory: int | None) -> Estimate:
    costs = [layer_cost(plan, k) for k in table.cuts]
    needs = memory_needs(plan, {k: table.cuts[k] for k in work.to_solve})
    jobs = fit_in_memory(needs, job_count(jobs), memory)
    stored = _stored_sizes(table)
    disk = _PaperDisk(stored)
    _solve_on_paper(plan, table, work, jobs, disk)
    return Estimate(
        states=sum(cost.states for cost in costs),
        matrix_games=sum(cost.matrix_games for cost in costs),
        disk_bytes=disk.peak - sum(stored.values()),
        memory_bytes=needs.total(jobs),
        seconds=_seconds(plan, table, work, jobs),
        jobs=jobs,
        shards_to_solve=len(work.shards()),
        peak_disk_bytes=disk.peak,
        final_disk_bytes=disk.used,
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
    table = intended_table(plan, table_folder(rules, cache), checked_keep(keep, rules))
    work = work_left(plan, table, is_sound=table.has_file)
    return estimate_work(plan, table, work, jobs, memory)


def lack_of_disk(needed: int, cache: CachePath, can_trim: bool = True) -> Phrase | None:
    """Why so many bytes will not fit in the cache, if they will not."""
    folder = cache_folder(cache)
    nearest_existing = next(path for path in (folder, *folder.parents) if path.exists())
    free = shutil.disk_usage(nearest_existing).free
    wanted = needed * _DISK_MARGIN
    if wanted <= free:
        return None
    cause = (
        f"This needs {size_text(wanted)} of disk (an estimated {size_text(needed)}, and a tenth more to be safe), "
        f"and {folder} has {size_text(free)} free."
    )
    return Phrase(
        "{} Make room for another {}, use another {}, {}or use fewer cards.",
        cause,
        size_text(wanted - free),
        Option("cache"),
        Phrase("keep less with {}, ", Option("keep")) if can_trim else "",
    )


def command_for_whole_table(rules: Rules, cache: CachePath, may_trim: bool = True) -> Phrase:
    """What to run, with its cost, to follow "Run" in a remedy. It names no solve that this machine would refuse."""
    is_trimmed = stored_keep(rules, cache) != WHOLE  # then a plain `solve` refuses a long refill
    whole = Command("solve", rules, keep=WHOLE) if is_trimmed else Command("solve", rules)
    needs = _estimate_if_it_fits(rules, cache, WHOLE)
    keep = rules.cards - _ROUNDS_TO_KEEP + 1
    trim = may_trim and not is_trimmed and keep > 1 and (needs is None or needs.disk_bytes > _LARGE_TABLE_BYTES)
    small = _estimate_if_it_fits(rules, cache, keep) if trim else None

    if needs and small:
        return Phrase("{} ({}; with {}, {})", whole, _cost_text(needs), Option("keep", keep), _disk_text(small))
    if needs:
        return Phrase("{} ({})", whole, _cost_text(needs))
    if small:
        return Phrase("{} ({})", solve_command(rules, keep), _cost_text(small))
    try:
        needs = estimate(rules, cache, jobs=1, memory=_ANY_MEMORY)
    except InputError:
        return Phrase("a solve of fewer cards (this game has too many states even to count)")
    sizes = size_text(needs.disk_bytes), size_text(needs.memory_bytes)
    return Phrase("the solve on a larger machine (it needs {} of disk and {} of memory)", *sizes)


def _estimate_if_it_fits(rules: Rules, cache: CachePath, keep: int) -> Estimate | None:
    try:
        needs = estimate(rules, cache, keep=keep)
    except InputError:
        return None
    return None if lack_of_disk(needs.disk_bytes, cache) else needs


def _cost_text(needs: Estimate) -> str:
    return f"about {duration_text(needs.seconds)}, and {_disk_text(needs)}"


def _disk_text(needs: Estimate) -> str:
    if needs.final_disk_bytes < needs.peak_disk_bytes:
        return f"{size_text(needs.peak_disk_bytes)} of disk at the peak and {size_text(needs.final_disk_bytes)} after"
    return f"{size_text(needs.final_disk_bytes)} of disk"


def what_it_lacks(rules: Rules, keep: int) -> str:
    return f"The table for {rules} keeps only positions with {keep} or more cards a hand."


def how_to_fill(rules: Rules, cache: CachePath) -> Phrase:
    return Phrase(
        "To make it whole, run {0}; a {1} in between gives it more.",
        command_for_whole_table(rules, cache),
        Option("keep"),
        page="To make it whole, run {0} in a terminal.",
    )

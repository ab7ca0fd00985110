"""Solving the shards that a table lacks, and freeing those that it does not keep."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gops_solver.game.rules import Rules
from gops_solver.solver.cluster import connect, run_on_cluster
from gops_solver.solver.layers import Runner, run_layers
from gops_solver.solver.plan import Plan, shard_purses
from gops_solver.solver.shard import Tick, solve_shard
from gops_solver.solver.threads import Task, run_on_threads
from gops_solver.support.errors import DamagedTable, GopsError, InputError
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import counted
from gops_solver.tablebase.cache import unfinished_files
from gops_solver.tablebase.estimate import estimate_work, lack_of_disk
from gops_solver.tablebase.manifest import keep_in, read_manifest, sound_manifest, write_manifest
from gops_solver.tablebase.table import CopyingReader, Table
from gops_solver.tablebase.work import UnsolvedReaders, Work, intended_table, plan_of, work_left


@dataclass(frozen=True)
class Allowance:
    """What the caller lets a solve use: the arguments of `solve` with these names."""

    jobs: int | None
    memory: int | None
    scheduler: str | None


def solve_to_disk(folder: Path, rules: Rules, k: int, index: int, tick: Tick) -> None:
    """One shard's work, for a thread or for a worker on another machine."""
    manifest = read_manifest(folder, rules)
    if manifest is None:
        raise GopsError(f"A worker cannot see {folder}. Every worker needs the cache folder at that same path.")
    plan = plan_of(rules)
    table = Table(folder, manifest)
    purses = shard_purses(plan.stakes[k], table.cuts[k], index)
    shard = solve_shard(plan, k, purses, CopyingReader(table).block, tick)
    table.write(k, index, shard)


class _OnDisk:
    """The `Destination` of a table's shards. One that is not kept is freed once its last reader is solved."""

    def __init__(self, table: Table, work: Work) -> None:
        self.cuts = table.cuts
        self._table = table
        self._readers = UnsolvedReaders(work)

    def task(self, k: int, index: int) -> Task:
        return partial(solve_to_disk, self._table.folder, self._table.rules, k, index)

    def shard_done(self, k: int, index: int) -> None:
        self._table.free(self._readers.freed_by((k, index)))


@contextmanager
def _runner(jobs: int, scheduler: str | None) -> Iterator[Runner]:
    if scheduler is None:
        yield partial(run_on_threads, jobs)
    else:
        with connect(scheduler) as client:
            yield partial(run_on_cluster, client)


def _checked_work(plan: Plan, table: Table, progress: Progress) -> Work:
    """The work left, where a shard counts as solved only if it passes its checksums now."""

    def is_sound(k: int, index: int) -> bool:
        try:
            table.check(k, index)
        except DamagedTable:
            return False
        progress(0, 0)
        return True

    return work_left(plan, table, is_sound)


def is_complete(plan: Plan, folder: Path, keep: int, progress: Progress) -> bool:
    stored = sound_manifest(folder, plan.rules)
    if stored is None or stored.keep != keep:
        return False
    table = Table(folder, stored)
    if not table.finished:
        return False
    work = _checked_work(plan, table, progress)
    return not work.to_solve and not work.spare


def _report_damage(table: Table, work: Work) -> None:
    damaged = sum(table.has_file(*shard) for shard in work.shards())
    if damaged:
        logging.getLogger(__name__).info("Rebuilding %s.", counted(damaged, "damaged shard"))


def build(plan: Plan, folder: Path, keep: int, allowance: Allowance, progress: Progress) -> None:
    """Make the table in `folder` complete. The caller holds its lock."""
    table = intended_table(plan, folder, keep)
    for leftover in unfinished_files(folder):
        leftover.unlink(missing_ok=True)
    work = _checked_work(plan, table, progress)
    _report_damage(table, work)
    needs = estimate_work(plan, table, work, allowance.jobs, allowance.memory)
    if lack := lack_of_disk(needs.disk_bytes, folder):
        raise InputError(lack)

    # The manifest never promises a layer that is not there: it gives up layers before they go, and claims them after
    # they have come.
    stored = sound_manifest(folder, plan.rules)
    keep_meanwhile = max(keep, keep_in(folder, plan.rules))
    with _runner(needs.jobs, allowance.scheduler) as run:
        folder.mkdir(exist_ok=True)
        if stored is None or stored.keep != keep_meanwhile:
            write_manifest(folder, replace(table.manifest, keep=keep_meanwhile))
        table.free(work.spare)
        run_layers(plan, work.to_solve, _OnDisk(table, work), run, progress)
    if keep != keep_meanwhile:
        write_manifest(folder, table.manifest)

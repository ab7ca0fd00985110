"""Solve a whole game into a stored table, going on from whatever is there already."""

import errno
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gops_solver.errors import DamagedTable, GopsError, InputError, NotSolved
from gops_solver.forks import delays_forks, forks_allowed
from gops_solver.game.position import first_position
from gops_solver.game.rules import Rules, as_options, can_show
from gops_solver.progress import Progress, silent
from gops_solver.quantities import duration_text, size_text
from gops_solver.solver.cluster import connect, run_on_cluster
from gops_solver.solver.layers import Runner, on_threads, run_layers
from gops_solver.solver.plan import Plan, shard_purses
from gops_solver.solver.shard import Tick, solve_shard
from gops_solver.tablebase.answers import Opening
from gops_solver.tablebase.cache import CachePath, cache_folder, has_foreign_manifest, unfinished_files, writing
from gops_solver.tablebase.estimate import (
    Estimate,
    estimate,
    estimate_work,
    intended_table,
    lack_of_disk,
    plan_of,
    sound_manifest,
    stored_keep,
)
from gops_solver.tablebase.manifest import (
    MANIFEST,
    WHOLE,
    checked_keep,
    damage,
    read_manifest,
    table_name,
    write_manifest,
)
from gops_solver.tablebase.mixes import opening_of, solved_strategy
from gops_solver.tablebase.stored import values_of
from gops_solver.tablebase.subgame import read_matrix
from gops_solver.tablebase.table import CopyingReader, Table
from gops_solver.tablebase.work import Readers, work_left

UNASKED_SECONDS = 600.0


@dataclass(frozen=True, eq=False)
class Solution:
    opening: Opening
    error_bound: float
    """No value in the table is further than this from the truth."""
    states: int
    matrix_games: int
    seconds: float
    """The time that this call took."""


@dataclass(frozen=True)
class _Means:
    """What the caller lets a solve use."""

    jobs: int | None
    memory: int | None
    scheduler: str | None


def _is_sound(table: Table, progress: Progress, k: int, index: int) -> bool:
    try:
        table.check(k, index)
    except DamagedTable:
        return False
    with forks_allowed():
        progress(0, 0)
    return True


def _solve_to_disk(folder: Path, rules: Rules, k: int, index: int, tick: Tick) -> None:
    """One unit of work, for a thread or for a worker on another machine."""
    manifest = read_manifest(folder, rules)
    if manifest is None:
        raise GopsError(f"A worker cannot see {folder}. Every worker needs the cache folder at that same path.")
    plan = plan_of(rules)
    table = Table(folder, manifest)
    purses = shard_purses(plan.stakes[k], table.cuts[k], index)
    table.write(k, index, solve_shard(plan, k, purses, CopyingReader(table).block, tick))


@contextmanager
def _runner(jobs: int, scheduler: str | None) -> Iterator[Runner]:
    if scheduler is None:
        yield on_threads(jobs)
    else:
        with connect(scheduler) as client:
            yield partial(run_on_cluster, client)


def _build(plan: Plan, folder: Path, keep: int, means: _Means, progress: Progress) -> None:
    table = intended_table(plan, folder, keep)
    for leftover in unfinished_files(folder):
        leftover.unlink(missing_ok=True)
    work = work_left(plan, table, partial(_is_sound, table, progress))
    if damaged := sum(table.path(k, index).exists() for k, indexes in work.to_solve.items() for index in indexes):
        logging.getLogger(__name__).info("Rebuilding %d damaged shard%s.", damaged, "s" * (damaged > 1))
    needs = estimate_work(plan, table, work, means.jobs, means.memory)
    if lack := lack_of_disk(needs.disk_bytes, folder):
        raise InputError(lack)

    readers = Readers(work)

    def free_what_was_read(k: int, index: int) -> None:
        table.free(readers.freed_by((k, index)))

    # The manifest never promises a layer that is not there: it gives up layers before they go, and claims them after
    # they have come.
    stored = sound_manifest(folder, plan.rules)
    keep_meanwhile = max(keep, stored.keep if stored else WHOLE)
    with _runner(needs.jobs, means.scheduler) as run:
        folder.mkdir(exist_ok=True)
        if stored is None or stored.keep != keep_meanwhile:
            write_manifest(folder, replace(table.manifest, keep=keep_meanwhile))
        table.free(work.spare)
        solve_one = partial(_solve_to_disk, folder, plan.rules)
        run_layers(plan, table.cuts, work.to_solve, solve_one, run, progress, free_what_was_read)
    if keep != keep_meanwhile:
        write_manifest(folder, table.manifest)


def _twice_if_damaged(build: Callable[[], None]) -> None:
    """A shard may be damaged after the check that a build begins with."""
    with suppress(DamagedTable):
        return build()
    return build()


def _is_complete(plan: Plan, folder: Path, keep: int, progress: Progress) -> bool:
    stored = sound_manifest(folder, plan.rules)
    if stored is None or stored.keep != keep:
        return False
    table = Table(folder, stored)
    if not table.finished:
        return False
    work = work_left(plan, table, partial(_is_sound, table, progress))
    return not work.to_solve and not work.spare


def _opening(table: Table, rules: Rules) -> Opening:
    moves = []
    for prize in can_show(rules, rules.deck):
        position = first_position(rules, prize)
        found = read_matrix(values_of(table), rules, position)
        if found is None:
            raise damage(table.folder, rules, f"Layer {rules.cards - 1}", "a shard is missing", table.keep)
        moves.append(solved_strategy(position, *found, "table"))
    return opening_of(rules, moves)


def _refuse_a_long_refill(rules: Rules, keep: int, needs: Estimate) -> None:
    """Someone chose to make this table small, and may only have forgotten to say so again."""
    if keep != WHOLE and needs.seconds > UNASKED_SECONDS:
        command = f"gops solve{as_options(rules)}"
        raise NotSolved(
            f"Making this trimmed table whole takes about {duration_text(needs.seconds)} and "
            f"{size_text(needs.disk_bytes)}. Run `{command} --keep {WHOLE}` to do that, "
            f"or `{command} --keep {keep}` to leave it small."
        )


def _cannot_write(folder: Path, error: OSError) -> GopsError:
    if error.errno in (errno.EMFILE, errno.ENFILE):
        return GopsError(
            f"Too many files are open to solve {folder}: each job needs one. The finished shards are kept: "
            "raise the limit (`ulimit -n`) or give fewer --jobs, and solve again."
        )
    return GopsError(
        f"Cannot write the table in {folder}: {error.strerror or error}. The finished shards are kept: "
        "make room or allow writing, then run the same command again. Or use another --cache."
    )


@delays_forks
def solve(
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    jobs: int | None = None,
    memory: int | None = None,
    scheduler: str | None = None,
    keep: int | None = None,
    progress: Progress = silent,
) -> Solution:
    """Solve the game and store its table. Finished shards are checked and kept, and damaged ones rebuilt.

    `memory` is a budget in bytes, and `scheduler` the address of a Dask scheduler to use in place of threads.
    With `keep`, the table holds only what answers positions with so many cards a hand or more, and the rest of a
    stored table is removed. Without it the table is made whole, but a long refill of a trimmed one needs `keep=1`.
    """
    began = time.perf_counter()
    needs = estimate(rules, cache, jobs=jobs, memory=memory, keep=keep)
    plan = plan_of(rules)
    folder = cache_folder(cache) / table_name(rules)
    if has_foreign_manifest(folder):
        raise InputError(
            f"{folder / MANIFEST} is not a table's manifest, and the table would take its place. "
            "Move it away, or use another --cache."
        )
    if keep is None:
        _refuse_a_long_refill(rules, stored_keep(rules, cache), needs)
    keep = checked_keep(keep, rules)
    try:
        if not _is_complete(plan, folder, keep, progress):  # a complete table needs no lock, so it may be read-only
            folder.parent.mkdir(parents=True, exist_ok=True)
            with writing(folder, progress):
                _twice_if_damaged(partial(_build, plan, folder, keep, _Means(jobs, memory, scheduler), progress))
        table = intended_table(plan, folder, keep)
        opening = _opening(table, rules)
        bound = max(opening.error_bound, table.check(rules.cards, 0)["error_bound"])
    except OSError as error:
        raise _cannot_write(folder, error) from error
    return Solution(opening, bound, needs.states, needs.matrix_games, time.perf_counter() - began)

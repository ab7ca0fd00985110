"""Solve a whole game into a stored table, going on from whatever is there already."""

import gc
import logging
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gops_solver.errors import DamagedTable, GopsError, InputError
from gops_solver.files import UNFINISHED
from gops_solver.game.position import first_position
from gops_solver.game.rules import Rules, can_show, check_rules, solved_as
from gops_solver.progress import Progress, silent
from gops_solver.resources import job_count, size_text
from gops_solver.solver.blocks import Block
from gops_solver.solver.cluster import connect, run_on_cluster
from gops_solver.solver.cost import fit_in_memory, layer_cost
from gops_solver.solver.layers import Runner, on_threads, run_layers, share_of_layer
from gops_solver.solver.plan import Plan, cut_layer, plan_for, shard_purses
from gops_solver.solver.shard import Tick, solve_shard
from gops_solver.tablebase.answers import Opening
from gops_solver.tablebase.cache import CachePath, cache_folder, writing
from gops_solver.tablebase.lookup import Values
from gops_solver.tablebase.manifest import Manifest, damage, read_manifest, table_name, write_manifest
from gops_solver.tablebase.mixes import opening_of, solved_strategy
from gops_solver.tablebase.subgame import read_matrix
from gops_solver.tablebase.table import Table

_Shards = dict[int, list[int]]  # indexes by layer
_DISK_MARGIN = 1.1


@dataclass(frozen=True)
class Estimate:
    """The whole game's states and matrix games, which are counted, and a model's figures for the work still to do."""

    states: int
    matrix_games: int
    disk_bytes: int
    memory_bytes: int
    seconds: float
    jobs: int
    """The shards that run at once: fewer than asked for if the memory budget says so."""


@dataclass(frozen=True, eq=False)
class Solution:
    opening: Opening
    error_bound: float
    """No value in the table is further than this from the truth."""
    states: int
    matrix_games: int
    seconds: float
    """The time that this call took."""


def _plan(rules: Rules) -> Plan:
    check_rules(rules)
    return plan_for(solved_as(rules), first_position(rules))


def _manifest(folder: Path, plan: Plan) -> tuple[Manifest, bool]:
    """The stored manifest or else a new one, and whether it is the stored one."""
    with suppress(DamagedTable):
        if stored := read_manifest(folder, plan.rules):
            return stored, True
    return Manifest(plan.rules, {k: cut_layer(plan, k) for k in plan.rules.deck}), False


def _by_layer(shards: list[tuple[int, int]]) -> _Shards:
    return {k: [index for layer, index in shards if layer == k] for k in sorted({k for k, _ in shards})}


def _unsound(table: Table, progress: Progress) -> Iterator[tuple[int, int]]:
    """The shards that are missing or fail their checks."""
    for shard in table.shards():
        try:
            table.check(*shard)
            progress(0, 0)
        except DamagedTable:
            yield shard


def _estimate(plan: Plan, table: Table, wanted: _Shards, jobs: int | None, memory: int | None) -> Estimate:
    costs = {k: layer_cost(plan, k) for k in table.cuts}
    jobs, memory = fit_in_memory(plan, {k: len(table.cuts[k]) for k in wanted}, job_count(jobs), memory)
    shares = {k: share_of_layer(plan, k, table.cuts[k], wanted[k]) for k in wanted}
    return Estimate(
        states=sum(cost.states for cost in costs.values()),
        matrix_games=sum(cost.matrix_games for cost in costs.values()),
        disk_bytes=int(sum(costs[k].disk_bytes * shares[k] + 400 * len(wanted[k]) for k in wanted)),
        memory_bytes=memory,
        seconds=sum(costs[k].core_seconds * shares[k] / min(jobs, len(wanted[k])) for k in wanted),
        jobs=jobs,
    )


def estimate(
    rules: Rules = Rules(), cache: CachePath = None, *, jobs: int | None = None, memory: int | None = None
) -> Estimate:
    """What `solve` would take. `memory` is a budget in bytes; a game that cannot be solved within it is refused."""
    plan, folder = _plan(rules), cache_folder(cache) / table_name(rules)
    table = Table(folder, _manifest(folder, plan)[0])
    missing = _by_layer([shard for shard in table.shards() if not table.path(*shard).exists()])
    return _estimate(plan, table, missing, jobs, memory)


def lack_of_disk(needed: int, cache: CachePath) -> str | None:
    """Why so many bytes will not fit in the cache, if they will not."""
    folder = cache_folder(cache)
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free
    if needed * _DISK_MARGIN <= free:
        return None
    return (
        f"This needs about {size_text(needed)} of disk, and {folder} has {size_text(free)} free. "
        "Make room, use another --cache, or use fewer cards."
    )


def _solve_to_disk(folder: Path, rules: Rules, k: int, index: int, tick: Tick) -> None:
    """One unit of work, for a thread or for a worker on another machine."""
    manifest, plan = read_manifest(folder, rules), _plan(rules)
    if manifest is None:
        raise GopsError(f"A worker cannot see {folder}. Every worker needs the cache folder at that same path.")
    table = Table(folder, manifest)

    def read(prizes: int, pot: int) -> tuple[Block, float]:
        if found := table.block(prizes, pot):
            return found
        raise damage(folder, rules, f"Layer {k - 1}", "a shard is missing")

    table.write(k, index, solve_shard(plan, k, shard_purses(plan.stakes[k], table.cuts[k], index), read, tick))


@contextmanager
def _runner(jobs: int, scheduler: str | None) -> Iterator[Runner]:
    if scheduler is None:
        yield on_threads(jobs)
    else:
        with connect(scheduler) as client:
            yield partial(run_on_cluster, client)


def _build(
    plan: Plan, folder: Path, jobs: int | None, memory: int | None, scheduler: str | None, progress: Progress
) -> None:
    manifest, stored = _manifest(folder, plan)
    table = Table(folder, manifest)
    for leftover in folder.glob(f"{UNFINISHED}*"):
        leftover.unlink(missing_ok=True)
    unsound = list(_unsound(table, progress))
    if damaged := sum(table.path(*shard).exists() for shard in unsound):
        logging.getLogger(__name__).info("Rebuilding %d damaged shard%s.", damaged, "s" * (damaged > 1))
    wanted = _by_layer(unsound)
    needs = _estimate(plan, table, wanted, jobs, memory)
    if lack := lack_of_disk(needs.disk_bytes, folder):
        raise InputError(lack)
    with _runner(needs.jobs, scheduler) as run:
        folder.mkdir(exist_ok=True)
        if not stored:
            write_manifest(folder, manifest)
        run_layers(plan, table.cuts, wanted, partial(_solve_to_disk, folder, plan.rules), run, progress)


def _twice_if_damaged(build: Callable[[], None]) -> None:
    """A shard may be damaged after the check that a build begins with."""
    with suppress(DamagedTable):
        return build()
    gc.collect()  # the error's traceback keeps that shard mapped, and Windows cannot replace a mapped file
    return build()


def _is_whole(folder: Path, plan: Plan, progress: Progress) -> bool:
    manifest, stored = _manifest(folder, plan)
    table = Table(folder, manifest)
    return stored and table.finished and not any(_unsound(table, progress))


def _opening(table: Table, rules: Rules) -> Opening:
    moves = []
    for prize in can_show(rules, rules.deck):
        found = read_matrix(Values(table.block, rules.cards), rules, position := first_position(rules, prize))
        if found is None:
            raise damage(table.folder, rules, f"Layer {rules.cards - 1}", "a shard is missing")
        moves.append(solved_strategy(position, *found, "table"))
    return opening_of(rules, moves)


def solve(
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    jobs: int | None = None,
    memory: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Solution:
    """Solve the game and store its table. Finished shards are checked and kept, and damaged ones rebuilt.

    `memory` is a budget in bytes, and `scheduler` the address of a Dask scheduler to use in place of threads.
    """
    began, plan, folder = time.perf_counter(), _plan(rules), cache_folder(cache) / table_name(rules)
    size = estimate(rules, cache, jobs=jobs, memory=memory)
    try:
        if not _is_whole(folder, plan, progress):  # a whole table needs no lock, so its cache may be read-only
            folder.parent.mkdir(parents=True, exist_ok=True)
            with writing(folder, progress):
                _twice_if_damaged(partial(_build, plan, folder, jobs, memory, scheduler, progress))
    except OSError as error:
        raise GopsError(
            f"Cannot write the table in {folder}: {error.strerror or error}. The finished shards are kept: "
            "make room or allow writing, then run the same command again. Or use another --cache."
        ) from error
    table = Table(folder, _manifest(folder, plan)[0])
    opening = _opening(table, rules)
    bound = max(opening.error_bound, table.check(rules.cards, 0)["error_bound"])
    return Solution(opening, bound, size.states, size.matrix_games, time.perf_counter() - began)

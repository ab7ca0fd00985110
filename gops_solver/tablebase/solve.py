"""Solve a whole game into a stored table, going on from whatever is there already."""

import errno
import time
from dataclasses import dataclass
from pathlib import Path

from gops_solver.game.arrays import Positions
from gops_solver.game.rules import Rules
from gops_solver.solver.plan import Plan
from gops_solver.support.errors import DamagedTable, GopsError, InputError, NotSolved
from gops_solver.support.outputs import clear_leftovers
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import duration_text, size_text
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.answers import Opening, PayoffMatrix, first_moves, opening_of, solved_strategy
from gops_solver.tablebase.building import Allowance, build, is_complete
from gops_solver.tablebase.cache import CachePath, has_foreign_manifest, table_folder, writing
from gops_solver.tablebase.estimate import Estimate, estimate, stored_keep
from gops_solver.tablebase.lookup import Lookup, read_rule_book
from gops_solver.tablebase.manifest import MANIFEST, WHOLE, checked_keep, damage
from gops_solver.tablebase.table import Table
from gops_solver.tablebase.work import intended_table, plan_of

UNASKED_SECONDS = 600.0
"""Work that is estimated to take longer is started only for a caller who asks for it."""


@dataclass(frozen=True, eq=False)
class Solution:
    opening: Opening
    error_bound: float
    """No value in the table is further than this from the truth."""
    states: int
    matrix_games: int
    seconds: float
    """The time that this call took."""
    exploitability: float | None = None
    """With hidden bids: what the best reply gains. `error_bound` is then the same, `states` counts one seat's
    information sets, and the opening's matrices are NaN."""
    iterations: int | None = None


def _complete(plan: Plan, folder: Path, keep: int, allowance: Allowance, progress: Progress) -> None:
    if is_complete(plan, folder, keep, progress):
        clear_leftovers(folder)  # of a trim or a fill that was killed before it changed anything
        return  # without taking the lock, so a complete table may be read-only
    folder.parent.mkdir(parents=True, exist_ok=True)
    with writing(folder, progress):
        try:
            build(plan, folder, keep, allowance, progress)
        except DamagedTable:  # a shard was damaged after the check that a build begins with
            build(plan, folder, keep, allowance, progress)


def _opening(table: Table, rules: Rules) -> Opening:
    positions = first_moves(rules)
    lookup = Lookup(Positions.joined(*(Positions.of(position, rules) for position in positions)), rules)
    table.read(lookup)
    read_rule_book(rules, lookup)  # for a deck of one card
    if lookup.missing.size:
        raise damage(table.folder, rules, f"Layer {rules.cards - 1}", "a shard is missing", table.keep)
    payoffs = map(PayoffMatrix, lookup.matrices, lookup.errors.tolist())
    pairs = zip(positions, payoffs, strict=True)
    return opening_of(rules, [solved_strategy(position, rules, matrix, "table") for position, matrix in pairs])


def _refuse_a_foreign_folder(folder: Path) -> None:
    if has_foreign_manifest(folder):
        raise InputError(
            f"{folder / MANIFEST} is not a table's manifest, and the table would take its place.",
            Phrase("Move it away, or use another {}.", Option("cache")),
        )


def _refuse_a_long_refill(rules: Rules, keep: int, needs: Estimate) -> None:
    """Someone chose to make this table small, and may only have forgotten to say so again."""
    if keep != WHOLE and needs.seconds > UNASKED_SECONDS:
        raise NotSolved(
            f"Making this trimmed table whole takes about {duration_text(needs.seconds)} and "
            f"{size_text(needs.disk_bytes)}.",
            Phrase(
                "Run {} to do that, or {} to leave it small.",
                Command("solve", rules, keep=WHOLE),
                Command("solve", rules, keep=keep),
            ),
        )


def _cannot_write(folder: Path, error: OSError) -> GopsError:
    if error.errno in (errno.EMFILE, errno.ENFILE):
        cause = f"Too many files are open to solve {folder}: each job needs one."
        remedy = Phrase("raise the limit (`ulimit -n`) or give fewer {}, and solve again.", Option("jobs"))
    else:
        cause = f"Cannot write the table in {folder}: {error.strerror or error}."
        remedy = Phrase(
            "make room or allow writing, then run the same command again. Or use another {}.", Option("cache")
        )
    return GopsError(cause, Phrase("The finished shards are kept: {}", remedy))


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
    """The open game. `analysis/solving.py` explains the options."""
    began = time.perf_counter()
    needs = estimate(rules, cache, jobs=jobs, memory=memory, keep=keep)
    plan = plan_of(rules)
    folder = table_folder(rules, cache)
    _refuse_a_foreign_folder(folder)
    if keep is None:
        _refuse_a_long_refill(rules, stored_keep(rules, cache), needs)
    keep = checked_keep(keep, rules)
    try:
        _complete(plan, folder, keep, Allowance(jobs, memory, scheduler), progress)
        table = intended_table(plan, folder, keep)
        opening = _opening(table, rules)
        top_shard = table.check(rules.cards, 0)  # its bound covers every layer below
    except OSError as error:
        raise _cannot_write(folder, error) from error
    return Solution(
        opening,
        error_bound=max(opening.error_bound, top_shard.error_bound),
        states=needs.states,
        matrix_games=needs.matrix_games,
        seconds=time.perf_counter() - began,
    )

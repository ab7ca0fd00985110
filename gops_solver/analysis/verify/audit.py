"""An audit from beginning to end: what is sampled, and which checks run."""

import random
from collections.abc import Iterator
from pathlib import Path

from gops_solver.analysis.verify.checks import (
    check_checksums,
    check_lowest_layer,
    check_published,
    check_values_and_mixes,
)
from gops_solver.analysis.verify.hidden import check_strategy
from gops_solver.analysis.verify.on_demand import affordable
from gops_solver.analysis.verify.result import Audit, Check
from gops_solver.analysis.verify.sampling import sample_positions
from gops_solver.game.chance import chosen_seed
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, check_rules, solved_as
from gops_solver.support.errors import DamagedTable, InputError, NotSolved
from gops_solver.support.progress import Progress, part_of, silent
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Phrase
from gops_solver.tablebase.cache import CachePath, table_folder
from gops_solver.tablebase.manifest import WHOLE, read_manifest, solve_command
from gops_solver.tablebase.table import Table

MAX_SAMPLES = 10_000
ON_DEMAND_SECONDS = 300.0


def _finished_table(folder: Path, rules: Rules) -> Table:
    manifest = read_manifest(folder, solved_as(rules))
    if manifest and (table := Table(folder, manifest)).finished:
        return table
    command = solve_command(rules, manifest.keep if manifest else WHOLE)
    raise NotSolved(f"There is no finished table at {folder}.", Phrase("Run {} first.", command))


def _run_checks(table: Table, positions: list[Position], max_seconds: float, progress: Progress) -> Iterator[Check]:
    """Each check as it ends, so that damage in a later one loses none."""
    upper = [position for position in positions if len(position.prizes) >= table.keep]
    lowest = [position for position in positions if len(position.prizes) < table.keep]
    to_solve = affordable(lowest, table.rules, max_seconds)  # it may refuse, so it comes before any long work

    checksums = check_checksums(table, part_of(progress, 0, parts=2))
    yield checksums
    if checksums.problems:
        return
    yield from check_values_and_mixes(table, upper, part_of(progress, 1, parts=2))
    if lowest:
        yield check_lowest_layer(table, to_solve, len(lowest), progress)
    yield check_published(table)


def verify(
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    samples: int = 30,
    seed: int | None = None,
    max_seconds: float = ON_DEMAND_SECONDS,
    progress: Progress = silent,
) -> Audit:
    """Check every checksum, solve `samples` positions of each layer again with HiGHS, and compare published figures.

    Nothing lies under a trimmed table's lowest layer, so its samples are solved on demand: as many of them as are
    estimated to fit in `max_seconds` on one core. With 0, none is.

    With hidden bids nothing is sampled: the stored exploitability is worked out again, by an exact best reply.
    """
    check_rules(rules)
    if not 1 <= whole_number(samples, "The number of samples") <= MAX_SAMPLES:
        raise InputError(f"Cannot take {samples} samples of each layer. Choose from 1 to {MAX_SAMPLES}.")
    if not max_seconds >= 0:
        raise InputError(f"Cannot solve positions in {max_seconds} seconds. Give a time of 0 or more.")
    seed = chosen_seed(seed)
    checks = []
    try:
        if rules.hidden_bids:
            running = check_strategy(table_folder(rules, cache), rules, progress)
        else:
            table = _finished_table(table_folder(rules, cache), rules)
            lowest_layer = max(table.keep - 1, 1)
            positions = list(sample_positions(table.rules, lowest_layer, samples, random.Random(seed)))
            running = _run_checks(table, positions, max_seconds, progress)
        for check in running:
            checks.append(check)
    except DamagedTable as error:
        checks.append(Check("reading", count=1, worst_difference=0.0, problems=(error.message,)))
    return Audit(ok=not any(check.problems for check in checks), checks=tuple(checks), seed=seed)

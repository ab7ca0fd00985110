"""An audit from beginning to end: what is sampled, and which checks run."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from gops_solver.analysis.verify.checks import (
    Check,
    check_checksums,
    check_lowest_layer,
    check_published,
    check_strategy,
    check_values_and_mixes,
)
from gops_solver.analysis.verify.stored_values import matchup_of, stored_mask
from gops_solver.game.chance import chosen_seed
from gops_solver.game.position import Position, after_bids, decided_value, first_position, turn_up, with_counted_lead
from gops_solver.game.rules import Rules, can_show, check_rules, solved_as
from gops_solver.solver.plan import plan_for
from gops_solver.support.errors import DamagedTable, InputError, NotSolved
from gops_solver.support.progress import Progress, part_of, silent
from gops_solver.support.quantities import duration_text, whole_number
from gops_solver.support.remedies import Phrase
from gops_solver.tablebase.cache import CachePath, table_folder
from gops_solver.tablebase.estimate import command_for_whole_table
from gops_solver.tablebase.manifest import read_manifest, solve_command
from gops_solver.tablebase.sources import ample_limit
from gops_solver.tablebase.subgame import seconds_on_a_modest_core
from gops_solver.tablebase.table import Table

MAX_SAMPLES = 10_000
ON_DEMAND_SECONDS = 300.0

_MOVES_TRIED = 20  # for each position to sample: enough to find all the positions of a small layer
_SETUP_SECONDS = 0.05  # for each position, with HiGHS


@dataclass(frozen=True)
class Audit:
    ok: bool
    checks: tuple[Check, ...]
    seed: int


def _finished_table(folder: Path, rules: Rules) -> Table:
    manifest = read_manifest(folder, solved_as(rules))
    if manifest and (table := Table(folder, manifest)).finished:
        return table
    command = solve_command(rules, manifest.keep) if manifest else command_for_whole_table(rules, folder.parent)
    raise NotSolved(f"There is no finished table at {folder}.", Phrase("Run {} first.", command))


def _run_checks(table: Table, positions: list[Position], max_seconds: float, progress: Progress) -> Iterator[Check]:
    """Each check as it ends, so that damage in a later one loses none."""
    upper = [position for position in positions if len(position.prizes) >= table.keep]
    lowest = [position for position in positions if len(position.prizes) < table.keep]
    to_solve = _affordable(lowest, table.rules, max_seconds)  # it may refuse, so it comes before any long work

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
            positions = list(_sample_positions(table.rules, lowest_layer, samples, random.Random(seed)))
            running = _run_checks(table, positions, max_seconds, progress)
        for check in running:
            checks.append(check)
    except DamagedTable as error:
        checks.append(Check("reading", count=1, worst_difference=0.0, problems=(error.message,)))
    return Audit(ok=not any(check.problems for check in checks), checks=tuple(checks), seed=seed)


def _stored_state(position: Position, rules: Rules) -> tuple[object, ...]:
    """Positions for which this is equal read the same stored value."""
    matchup = matchup_of(position)
    return matchup.number, stored_mask(position, rules), position.pot, matchup.side * position.lead


def _next_layer(layer: list[Position], rules: Rules, samples: int, rng: random.Random) -> list[Position]:
    moves_each = _MOVES_TRIED * samples // len(layer)
    children = {}
    for position in layer:
        moves = list(product(can_show(rules, position.prizes), position.mine, position.theirs))
        for prize, bid, reply in rng.sample(moves, min(len(moves), moves_each)):
            child = with_counted_lead(after_bids(turn_up(position, prize), rules, bid, reply), rules)
            children[_stored_state(child, rules)] = child
    shuffled = rng.sample(list(children.values()), len(children))
    # Left to chance, most late positions would be decided already, and say little.
    undecided_first = sorted(shuffled, key=lambda position: decided_value(position, rules) is not None)
    return undecided_first[:samples]


def _sample_positions(rules: Rules, lowest_layer: int, samples: int, rng: random.Random) -> Iterator[Position]:
    """Positions between the rounds of real games, from the first down: up to `samples` a layer, no two stored alike."""
    layer = [first_position(rules)]
    while len(layer[0].prizes) >= lowest_layer:
        yield from layer
        layer = _next_layer(layer, rules, samples, rng)


def _affordable(positions: Sequence[Position], rules: Rules, max_seconds: float) -> list[Position]:
    """Each position in turn that still fits in the time. It goes by a modest core, so that a seed means one audit."""
    chosen = []
    left = max_seconds
    cheapest = float("inf")
    for position in positions:
        seconds = _SETUP_SECONDS + seconds_on_a_modest_core(plan_for(rules, position))
        cheapest = min(cheapest, seconds)
        if seconds <= left:
            chosen.append(position)
            left -= seconds
        if chosen and left < cheapest:
            break
    if positions and max_seconds and not chosen:
        raise NotSolved(
            f"The lowest layer of this trimmed table is checked by solving positions of {len(positions[0].prizes)} "
            f"cards a hand, and the quickest takes about {duration_text(cheapest)} on one core.",
            Phrase("Give {} or more, or 0 to leave that check out.", ample_limit(cheapest)),
        )
    return chosen

"""The audit of a stored table, which takes nothing on the kernel's word."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from gops_solver.analysis.published import FIGURES
from gops_solver.analysis.verify.on_demand import affordable, value_on_demand
from gops_solver.analysis.verify.stored_values import matchup_of, stored_value
from gops_solver.errors import DamagedTable, InputError, NotSolved
from gops_solver.game.cards import to_mask
from gops_solver.game.chance import chosen_seed
from gops_solver.game.position import Position, after_bids, first_position, turn_up
from gops_solver.game.rules import Rules, can_show, check_rules, solved_as
from gops_solver.integers import whole_number
from gops_solver.matrix.certificate import MAX_GAP
from gops_solver.matrix.fallback import Floats, solve_carefully
from gops_solver.progress import Progress, silent
from gops_solver.tablebase.answers import Strategy
from gops_solver.tablebase.cache import CachePath, cache_folder
from gops_solver.tablebase.manifest import WHOLE, read_manifest, solve_command, table_name
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.table import Table

MAX_SAMPLES = 10_000
ON_DEMAND_SECONDS = 300.0

_TOLERANCE = 2 * MAX_GAP  # for one step of the recursion: the kernel's half gap, that of HiGHS, and rounding
_MOVES_TRIED = 20  # for each position to sample: enough to find all the positions of a small layer


@dataclass(frozen=True)
class Check:
    name: str
    count: int
    worst_difference: float
    problems: tuple[str, ...]
    sampled: str = ""
    """What was sampled, where `samples` alone does not say."""


@dataclass(frozen=True)
class Audit:
    ok: bool
    checks: tuple[Check, ...]
    seed: int


def _check(name: str, findings: Sequence[tuple[float, float, Position]]) -> Check:
    """Each finding is a difference, the most that it may be, and where it was seen."""
    problems = [f"Off by {size:.2g} at {where}." for size, allowed, where in findings if not size <= allowed]
    return Check(name, len(findings), max((size for size, _, _ in findings), default=0.0), tuple(problems))


def _checksums(table: Table, progress: Progress) -> Check:
    shards, problems = list(table.manifest.kept_shards()), []
    for done, shard in enumerate(shards):
        progress(done, 2 * len(shards))
        try:
            table.check(*shard)
        except DamagedTable as error:
            problems.append(str(error))
    return Check("checksums", len(shards), 0.0, tuple(dict.fromkeys(problems)))


def _sample(rules: Rules, lowest: int, samples: int, rng: random.Random) -> Iterator[Position]:
    """Positions between the rounds of real games: up to `samples` a layer, each for another stored value."""
    layer = [first_position(rules)]
    while len(layer[0].prizes) >= lowest:
        yield from layer
        following: dict[object, Position] = {}
        for position in layer:
            moves = list(product(can_show(rules, position.prizes), position.mine, position.theirs))
            for prize, bid, reply in rng.sample(moves, min(len(moves), _MOVES_TRIED * samples // len(layer))):
                child = after_bids(turn_up(position, prize), rules, bid, reply)
                child = child if rules.objective == "win" else replace(child, lead=0)
                number, _, side = matchup_of(child)
                following[number, child.prizes, child.pot, side * child.lead] = child
        # Left to chance, most late positions would be decided already, and say little.
        layer = rng.sample(list(following.values()), len(following))
        layer = sorted(layer, key=lambda position: abs(position.lead) > sum(position.prizes) + position.pot)[:samples]


def _payoffs(table: Table, position: Position) -> Floats:
    def worth(bid: int, reply: int) -> float:
        child = after_bids(position, table.rules, bid, reply)
        return stored_value(table, child) + (child.lead - position.lead) * (table.rules.objective == "points")

    return np.array([[worth(bid, reply) for reply in position.theirs] for bid in position.mine], float)


def _best_deviation(matrix: Floats, strategy: Strategy) -> float:
    """The most that either side gains by leaving its mix. Nashpy's own test wants exact equality, so it is no use."""
    import nashpy

    game, pure = nashpy.Game(matrix), np.eye(len(matrix))
    mine, theirs = np.array(list(strategy.mine.values())), np.array(list(strategy.theirs.values()))
    paid = game[mine, theirs]
    gains = [gain for bid in pure for gain in (game[bid, theirs][0] - paid[0], game[mine, bid][1] - paid[1])]
    return float(max(*gains, abs(mine.sum() - 1), abs(theirs.sum() - 1), -mine.min(), -theirs.min()))


def _resolved(table: Table, cache: CachePath, positions: Sequence[Position], progress: Progress) -> list[Check]:
    tablebase, values, mixes = Tablebase(table.rules, cache), [], []
    for done, position in enumerate(positions):
        progress(len(positions) + done, 2 * len(positions))
        shown = [turn_up(position, prize) for prize in can_show(table.rules, position.prizes)]
        matrices = [_payoffs(table, one) for one in shown]
        if not np.isfinite(matrices).all():
            raise DamagedTable(f"{table.folder} holds a value that is not a number, just after {position}.")
        again = sum(solve_carefully(matrix)[0] for matrix in matrices) / len(matrices)
        values.append((abs(stored_value(table, position) - again), _TOLERANCE, position))
        for one, matrix in zip(shown, matrices, strict=True):
            mixes.append((_best_deviation(matrix, tablebase.strategy(one)), _TOLERANCE, one))
    return [_check("values", values), _check("best_responses", mixes)]


def _lowest_layer(table: Table, positions: Sequence[Position], drawn: int, progress: Progress) -> Check:
    findings = []
    for done, position in enumerate(positions):
        report = partial(_report_part, progress, done, len(positions))
        value, bound = value_on_demand(position, table.rules, report)
        stored_bound = found[1] if (found := table.block(to_mask(position.prizes), position.pot)) else 0.0
        findings.append((abs(stored_value(table, position) - value), stored_bound + bound + _TOLERANCE, position))
    sampled = (
        f"The table's lowest layer has {table.keep - 1} cards a hand. Of {drawn} positions drawn from it, "
        f"{len(positions)} had time to be solved on demand."
    )
    return replace(_check("lowest_layer", findings), sampled=sampled)


def _report_part(progress: Progress, parts_done: int, parts: int, done: float, total: float) -> None:
    progress(parts_done + done / (total or 1), parts)


def _published(table: Table) -> Check:
    findings = []
    for figure in FIGURES:
        if len(figure.position.prizes) < table.keep:
            continue
        if figure.rules.cards <= table.rules.cards and replace(figure.rules, cards=table.rules.cards) == table.rules:
            mix = solve_carefully(_payoffs(table, figure.position))[2]
            findings.append((float(abs(mix - figure.mix).max()), figure.tolerance, figure.position))
    return _check("published", findings)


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
    """
    check_rules(rules)
    if not 1 <= whole_number(samples, "The number of samples") <= MAX_SAMPLES:
        raise InputError(f"Cannot take {samples} samples of each layer. Choose from 1 to {MAX_SAMPLES}.")
    if not max_seconds >= 0:
        raise InputError(f"Cannot solve positions in {max_seconds} seconds. Give a time of 0 or more.")
    seed = chosen_seed(seed)
    folder, checks = cache_folder(cache) / table_name(rules), []
    try:
        manifest = read_manifest(folder, solved_as(rules))
        if manifest is None or not (table := Table(folder, manifest)).finished:
            command = solve_command(rules, manifest.keep if manifest else WHOLE)
            raise NotSolved(f"There is no finished table at {folder}. Run `{command}` first.")
        positions = list(_sample(table.rules, max(table.keep - 1, 1), samples, random.Random(seed)))
        upper = [position for position in positions if len(position.prizes) >= table.keep]
        lowest = positions[len(upper) :]
        chosen = affordable(lowest, table.rules, max_seconds)
        checks.append(_checksums(table, progress))
        if not checks[0].problems:
            checks += _resolved(table, cache, upper, progress)
            if lowest:
                checks.append(_lowest_layer(table, chosen, len(lowest), progress))
            checks.append(_published(table))
    except DamagedTable as error:
        checks.append(Check("reading", 1, 0.0, (str(error),)))
    return Audit(not any(check.problems for check in checks), tuple(checks), seed)

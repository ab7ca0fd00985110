"""The checks that make up an audit. Stored values come from the second reader, and games are solved by HiGHS."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gops_solver.analysis.verify.published import FIGURES, Figure
from gops_solver.analysis.verify.stored_values import stored_mask, stored_value
from gops_solver.game.arrays import Positions
from gops_solver.game.position import Position, after_bids, turn_up
from gops_solver.game.rules import Rules, can_show, differ_in_size_at_most
from gops_solver.game.scoring import banked
from gops_solver.hidden.response import best_reply
from gops_solver.hidden.stored import read_checkpoint, strategy_from
from gops_solver.matrix.certificate import MAX_GAP
from gops_solver.matrix.fallback import Floats, solve_carefully
from gops_solver.support.errors import DamagedTable, NotSolved
from gops_solver.support.progress import Progress, part_of
from gops_solver.support.remedies import Command, Phrase
from gops_solver.tablebase.answers import Strategy
from gops_solver.tablebase.lookup import Lookup
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.subgame import solve_subgame
from gops_solver.tablebase.table import Table

_TOLERANCE = 2 * MAX_GAP  # for one step of the recursion: the kernel's half gap, that of HiGHS, and rounding
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Check:
    name: str
    count: int
    worst_difference: float
    problems: tuple[str, ...]
    sampled: str = ""
    """What was sampled, where `samples` alone does not say."""


class _Difference(NamedTuple):
    size: float
    allowed: float
    position: Position


def _check_of(name: str, differences: Sequence[_Difference]) -> Check:
    problems = tuple(
        f"Off by {difference.size:.2g} at {difference.position}."
        for difference in differences
        if not difference.size <= difference.allowed  # written so that NaN fails too
    )
    worst = max((difference.size for difference in differences), default=0.0)
    return Check(name, len(differences), worst, problems)


def check_checksums(table: Table, progress: Progress) -> Check:
    shards = list(table.manifest.kept_shards())
    problems = []
    for done, shard in enumerate(shards):
        progress(done, len(shards))
        try:
            table.check(*shard)
        except DamagedTable as error:
            if error.message not in problems:
                problems.append(error.message)
    return Check("checksums", count=len(shards), worst_difference=0.0, problems=tuple(problems))


def _payoffs(table: Table, position: Position) -> Floats:
    def payoff_of(bid: int, reply: int) -> float:
        child = after_bids(position, table.rules, bid, reply)
        banked_swing: int = banked(table.rules, child.lead - position.lead)
        return stored_value(table, child) + banked_swing

    return np.array([[payoff_of(bid, reply) for reply in position.theirs] for bid in position.mine], float)


def _distance_from_equilibrium(matrix: Floats, strategy: Strategy) -> float:
    """The most that either side gains by leaving its mix, or by which a mix fails to be probabilities.

    Nashpy's own test wants exact equality, so it is no use.
    """
    import nashpy

    game = nashpy.Game(matrix)
    mine = np.array(list(strategy.mine.values()))
    theirs = np.array(list(strategy.theirs.values()))
    my_payoff, their_payoff = game[mine, theirs]
    pure_bids = np.eye(len(matrix))
    distances = [game[bid, theirs][0] - my_payoff for bid in pure_bids]
    distances += [game[mine, bid][1] - their_payoff for bid in pure_bids]
    for mix in (mine, theirs):
        distances += [abs(mix.sum() - 1), -mix.min()]
    return float(np.max(distances))


def check_values_and_mixes(table: Table, positions: Sequence[Position], progress: Progress) -> list[Check]:
    """Solve each position again from the values below it, and test the mixes that a probe gives for it."""
    tablebase = Tablebase(table.rules, cache=table.folder.parent)
    of_values = []
    of_mixes = []
    for done, position in enumerate(positions):
        progress(done, len(positions))
        with_each_prize = [turn_up(position, prize) for prize in can_show(table.rules, position.prizes)]
        matrices = [_payoffs(table, shown) for shown in with_each_prize]
        if not np.isfinite(matrices).all():
            raise DamagedTable(f"{table.folder} holds a value that is not a number, just after {position}.")
        solved_again = sum(solve_carefully(matrix)[0] for matrix in matrices) / len(matrices)
        of_values.append(_Difference(abs(stored_value(table, position) - solved_again), _TOLERANCE, position))
        for shown, matrix in zip(with_each_prize, matrices, strict=True):
            distance = _distance_from_equilibrium(matrix, tablebase.strategy(shown))
            of_mixes.append(_Difference(distance, _TOLERANCE, shown))
    return [_check_of("values", of_values), _check_of("best_responses", of_mixes)]


def _stored_bound(table: Table, position: Position) -> float:
    found = table.block(stored_mask(position, table.rules), position.pot)
    if found is None:
        return 0.0
    _, error_bound = found
    return error_bound


def _value_on_demand(position: Position, rules: Rules, progress: Progress) -> tuple[float, float]:
    """The value of a position between rounds and its error bound, from a solve that reads nothing stored."""
    with_each_prize, _ = Positions.of(position, rules).turned_up(rules)
    lookup = Lookup(with_each_prize, rules)
    solve_subgame(position, rules, jobs=None, progress=progress).read(lookup)
    values = [solve_carefully(matrix)[0] for matrix in lookup.matrices]
    return sum(values) / len(values), float(lookup.errors.max())


def check_lowest_layer(table: Table, positions: Sequence[Position], drawn: int, progress: Progress) -> Check:
    """Solve positions of a trimmed table's lowest layer on demand. They are those of `drawn` that there is time for."""
    differences = []
    for done, position in enumerate(positions):
        value, bound = _value_on_demand(position, table.rules, part_of(progress, done, len(positions)))
        allowed = _stored_bound(table, position) + bound + _TOLERANCE
        differences.append(_Difference(abs(stored_value(table, position) - value), allowed, position))
    sampled = f"The table's lowest layer has {table.keep - 1} cards a hand. "
    if positions:
        sampled += f"Its samples were solved on demand: {len(positions)} of {drawn}, as time allowed."
    else:
        sampled += "None of its samples was solved on demand, so this check was left out."
    return replace(_check_of("lowest_layer", differences), sampled=sampled)


def _holds(table: Table, figure: Figure) -> bool:
    same_but_for_the_deck = differ_in_size_at_most(figure.rules, table.rules)
    is_kept = len(figure.position.prizes) >= table.keep
    return same_but_for_the_deck and figure.rules.cards <= table.rules.cards and is_kept


def check_published(table: Table) -> Check:
    differences = []
    for figure in FIGURES:
        if _holds(table, figure):
            _, _, my_mix, _ = solve_carefully(_payoffs(table, figure.position))
            size = float(abs(my_mix - figure.mix).max())
            differences.append(_Difference(size, figure.tolerance, figure.position))
    return _check_of("published", differences)


def check_strategy(folder: Path, rules: Rules, progress: Progress) -> Iterator[Check]:
    """For hidden bids: the checksums, and the certificate by a fresh best reply."""
    stored = read_checkpoint(folder, rules)
    if stored is None or not stored.header.finished:
        raise NotSolved(f"There is no finished strategy at {folder}.", Phrase("Run {} first.", Command("solve", rules)))
    yield Check("arrays", count=len(stored.state), worst_difference=0.0, problems=())

    strategy = strategy_from(rules, stored.header, stored.state.total)
    stated = stored.header.exploitability
    found = best_reply(strategy, progress=progress).value
    difference = abs(found - stated)
    problems = []
    if not (stored.state.total >= 0).all():
        problems.append("The strategy has weights that are no probabilities.")
    if not difference <= _ROUNDING:  # written so that NaN fails too
        problems.append(f"Its exploitability is stated as {stated:.6g}, but the best reply gains {found:.6g}.")
    summary = f"The best reply gains {found:.3g}."
    yield Check("certificate", strategy.information_set_count, difference, tuple(problems), summary)

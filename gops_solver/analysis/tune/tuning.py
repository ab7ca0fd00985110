"""`tune`: check the request, climb, write the table, and grade it before and after."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gops_solver.analysis.exploit.exploit import MIN_GAMES, exploit
from gops_solver.analysis.export.writing import solved_files, write_prize_table
from gops_solver.analysis.loading import load_player
from gops_solver.analysis.matches.match import match
from gops_solver.analysis.run_settings import RunSettings, checked_settings
from gops_solver.analysis.tune.ascent import climb_against, climbed
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_formats import PLAYABLE_PRIZE_SUFFIXES
from gops_solver.game.arrays import Floats
from gops_solver.game.rules import Rules, check_open_bids, written_rules
from gops_solver.players.names import named_apart
from gops_solver.players.player import Player
from gops_solver.players.registry import PlayerSpec, named_table, player_files
from gops_solver.players.tables import table_player
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.outputs import check_not_input, check_suffix, check_writable
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import counted, whole_number
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.solve import UNASKED_SECONDS

FORMAT_VERSION = 1
MAX_STEPS = 1_000_000
MAX_OPPONENTS = 100

_EVEN_SHARE = 0.1  # of a start's bids. A table that never tries a bid cannot find that it pays
_DIGITS = 6  # significant ones in a written weight
_NO_EQUILIBRIUM = "It is not the equilibrium, whose mix depends on the position, so a player who knows it can gain."


@dataclass(frozen=True)
class Grade:
    """A figure for a table, in the unit of `rules.objective`, from play that the tuning did not see."""

    opponent: str | None
    """With a name, `value` is the table's mean payoff against that player. With None it is its exploitability."""
    value: float
    exact: bool
    """An exploitability that is not exact is the sampled lower bound of `exploit`."""
    interval: tuple[float, float] | None
    """The 95% interval of a value that is not exact."""


@dataclass(frozen=True)
class Tuning:
    """`before` grades the table that it started from and `after` the file as it plays, rounding included."""

    path: Path
    rules: Rules
    seed: int
    steps: int
    games: int
    """Behind each grade that is not exact."""
    before: tuple[Grade, ...]
    after: tuple[Grade, ...]
    weights: dict[int, tuple[float, ...]]
    """For each prize, the file's chance of each bid from a whole hand."""
    notes: tuple[str, ...]

    @property
    def improved(self) -> bool:
        """Whether the grades are better after than before: on average, if there are several."""
        rise = sum(grade.value for grade in self.after) - sum(grade.value for grade in self.before)
        return rise < 0 if self.after[0].opponent is None else rise > 0

    def as_dict(self) -> dict[str, Any]:
        """The result as `gops tune --json` prints it."""
        plain = {"path": str(self.path), "rules": written_rules(self.rules), "improved": self.improved}
        return {"version": FORMAT_VERSION} | asdict(self) | plain


def tune(
    path: str | Path,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    against: Iterable[PlayerSpec] = (),
    start: str | Path | None = None,
    steps: int | None = None,
    games: int = 5000,
    seed: int | None = None,
    max_seconds: float = UNASKED_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Tuning:
    """Write the per-prize table that is hardest to exploit, or that does best on average `against` those players.

    `start` is a table's file or a built-in table's name; by default every bid starts as likely as the others.
    `games` is for the grades that are sampled. `jobs` is for solving a table that an opponent needs.
    Steps that would take more than `max_seconds` are refused after the first few.
    """
    path = Path(path)
    settings = checked_settings(rules, games, seed, cache)
    specs = _checked_opponents(against, rules)
    _check_amounts(steps, settings.games)
    _check_output(path, [*specs, start], cache)
    first = _prize_table(start, rules) if start is not None else PrizeTable({})
    opponents = named_apart([load_player(spec, rules, cache) for spec in specs])
    for opponent in opponents:
        opponent.prepare(jobs, progress)

    with climb_against(opponents, rules, settings.seed) as usual_climb:
        climb = usual_climb._replace(steps=int(steps or usual_climb.steps))
        weights = climbed(_starting_weights(first, rules), climb, rules, max_seconds, progress)
    tuned = _described(weights, opponents, settings, climb.steps)
    notes = write_prize_table(path, tuned).notes

    logging.getLogger(__name__).info("The table is written. Grading it before and after.")
    written = _prize_table(path, rules)
    return Tuning(
        path=path,
        rules=rules,
        seed=settings.seed,
        steps=climb.steps,
        games=settings.games,
        before=_grades(first, opponents, settings, progress),
        after=_grades(written, opponents, settings, progress),
        weights=dict(written.as_chances().rows),
        notes=notes,
    )


def _checked_opponents(against: Iterable[PlayerSpec], rules: Rules) -> list[PlayerSpec]:
    if isinstance(against, str) or not isinstance(against, Iterable):
        raise InputError('Give the opponents as a list, such as ["random", "matching"].')
    specs = list(against)
    if len(specs) > MAX_OPPONENTS:
        raise InputError(f"Cannot tune against {len(specs)} players. Name at most {MAX_OPPONENTS}.")
    if not specs:
        remedy = Phrase(
            "Name opponents with {}, or tune for open bids: hiding them cannot make a table more exploitable.",
            Option("against"),
        )
        check_open_bids(rules, "Tuning against the best response", remedy)
    return specs


def _check_amounts(steps: int | None, games: int) -> None:
    if steps is not None and not 1 <= whole_number(steps, "The number of steps") <= MAX_STEPS:
        raise InputError(f"Cannot take {steps} steps. Choose from 1 to {MAX_STEPS:,}.")
    if games < MIN_GAMES:
        raise InputError(f"{games} games are too few to grade a table. Play at least {MIN_GAMES}.")


def _check_output(path: Path, inputs: Sequence[object], cache: CachePath) -> None:
    check_suffix(path.suffix, PLAYABLE_PRIZE_SUFFIXES, "A tuned table")
    check_writable(path)
    named = [os.fspath(spec) for spec in inputs if isinstance(spec, str | os.PathLike)]
    check_not_input(path, [*player_files(named), *solved_files(cache)])


def _prize_table(name: str | Path, rules: Rules) -> PrizeTable:
    table = named_table(name, rules)
    if not isinstance(table, PrizeTable):
        raise InputError(f"{quoted(str(name))} is a full table. Tuning starts from one with a row for each prize.")
    return table


def _starting_weights(first: PrizeTable, rules: Rules) -> Floats:
    even = np.full(rules.cards, 1 / rules.cards)
    rows = first.as_chances().rows
    mixes = np.array([rows.get(prize, even) for prize in rules.prizes])
    weights: Floats = (1 - _EVEN_SHARE) * mixes + _EVEN_SHARE * even
    return weights


def _described(weights: Floats, opponents: Sequence[Player], settings: RunSettings, steps: int) -> PrizeTable:
    """The opponents' names stay out of the notes, where a reader could take a user's text for part of the table."""
    rules = settings.rules
    rows = {
        prize: tuple(float(f"{weight:.{_DIGITS}g}") for weight in row)
        for prize, row in zip(rules.prizes, weights.tolist(), strict=True)
    }
    aim = "to do best against chosen players" if opponents else "to be hard to exploit"
    notes = f"Tuned {aim}, in {counted(steps, 'step')} from seed {settings.seed}.", _NO_EQUILIBRIUM
    facts = {
        "table": "tuned",
        "rules": written_rules(rules),
        "against": [opponent.name for opponent in opponents],
        "steps": steps,
        "seed": settings.seed,
    }
    return PrizeTable(rows, f"Goofspiel, a tuned table: {rules}", notes, facts)


def _grades(
    table: PrizeTable, opponents: Sequence[Player], settings: RunSettings, progress: Progress
) -> tuple[Grade, ...]:
    player = table_player("the table", table, settings.rules)
    rules = settings.rules
    cache = settings.cache
    games = settings.games
    seed = settings.seed
    if not opponents:
        found = exploit(player, rules, cache, games=games, seed=seed, decisions=0, progress=progress)
        return (Grade(None, found.exploitability, found.exact, found.interval),)
    grades = []
    for opponent in opponents:
        played = match(player, opponent, rules, cache, games=games, seed=seed, luck=False, progress=progress)
        payoff = played.players[0].payoff
        grades.append(Grade(opponent.name, payoff.mean, exact=False, interval=(payoff.low, payoff.high)))
    return tuple(grades)

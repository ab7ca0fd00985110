"""The games that a bulk review goes through: once to check and count them, and once to grade them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gops_solver.analysis.review.bulk.prize_order import OrderWatch
from gops_solver.analysis.review.replay import check_reviewable
from gops_solver.formats.records.entries import Entry, StatedRules, check_as_stated
from gops_solver.formats.records.streaming import file_entries
from gops_solver.game.record import Record
from gops_solver.game.rules import Objective, Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.progress import Progress
from gops_solver.support.remedies import Option, Phrase

GamesSpec = str | os.PathLike[str] | Iterable[Record]

_REASONS_KEPT = 20
_GAMES_PER_REPORT = 1000


class NumberedGame(NamedTuple):
    number: int
    """Its place among the games, from 1. Skipped games count too."""
    record: Record
    rules: Rules
    """With the aim that it is judged for."""


@dataclass
class Survey:
    games: Counter[Rules] = field(default_factory=Counter)
    skipped: int = 0
    skip_reasons: list[str] = field(default_factory=list)


class Games:
    def __init__(self, games: GamesSpec, stated: StatedRules, objective: Objective | None, from_round: int) -> None:
        if not isinstance(games, str | os.PathLike | Iterable):
            raise InputError(f"Give a file of games or a list of records, not {quoted(games)}.")
        self.path = Path(games) if isinstance(games, str | os.PathLike) else None
        self._records = [] if isinstance(games, str | os.PathLike) else list(games)
        self._stated = stated
        self._objective = objective
        self._from_round = from_round

    def survey(self, skip_illegal: bool, progress: Progress) -> Survey:
        survey = Survey()
        orders = OrderWatch()
        for number, game in enumerate(self._games_and_faults()):
            if number % _GAMES_PER_REPORT == 0:
                progress(0, 0)
            if isinstance(game, NumberedGame):
                survey.games[game.rules] += 1
                orders.see(game.record)
            elif skip_illegal:
                survey.skipped += 1
                if survey.skipped <= _REASONS_KEPT:
                    survey.skip_reasons.append(game.message)
            else:
                raise InputError(game.message, Phrase("Or pass over such games with {}.", Option("skip_illegal", True)))
        if survey.skipped and not survey.games:
            raise InputError(Phrase("No game can be reviewed. {}", survey.skip_reasons[0]))
        if not survey.games:
            raise InputError(f"{self.path or 'The list'} holds no game. Give at least one.")
        if self.path and "order" not in self._stated:
            orders.warn()
        return survey

    def surveyed(self, survey: Survey) -> Iterator[NumberedGame]:
        """The games that the survey counted. Any that were added to the file since are left for the next review."""
        left = survey.games.copy()
        for game in islice(self._games_and_faults(), survey.games.total() + survey.skipped):
            if isinstance(game, NumberedGame) and left[game.rules]:
                left[game.rules] -= 1
                yield game
        if left.total():
            raise InputError(f"{self.path} was changed during the review. Run it again.")

    def _games_and_faults(self) -> Iterator[NumberedGame | InputError]:
        entries = file_entries(self.path, self._stated) if self.path else (Entry(0, one) for one in self._records)
        for number, (line, game) in enumerate(entries, 1):
            if isinstance(game, InputError):
                yield game
                continue
            try:
                check_reviewable(game, self._from_round)
                check_as_stated(game, self._stated)
            except InputError as error:
                yield error.within(f"{self.path}, line {line}: " if self.path else f"Game {number}: ")
            else:
                yield NumberedGame(number, game, replace(game.rules, objective=self._objective or game.rules.objective))

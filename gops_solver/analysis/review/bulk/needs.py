"""Whether the solved values for all the games can be had in time. That is settled before the first is graded."""

import math
from collections.abc import Mapping

from gops_solver.game.position import first_position
from gops_solver.game.rules import Rules, solved_as
from gops_solver.support.errors import InputError, NotSolved
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import duration_text
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.endgames import QUICK_ENDGAME
from gops_solver.tablebase.estimate import estimate, stored_keep
from gops_solver.tablebase.manifest import WHOLE
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.subgame import can_keep_whole, seconds_to_solve
from gops_solver.tablebase.trimmed import endgame_seconds, how_to_fill, what_it_lacks

_SECONDS_PER_GAME = 0.03  # beside its solve: setting that up, and asking about each position alone


class Needs:
    def __init__(self, cache: CachePath, jobs: int | None, from_round: int, max_seconds: float) -> None:
        self._cache = cache
        self._jobs = jobs
        self._from_round = from_round
        self._max_seconds = max_seconds

    def meet(self, games: Mapping[Rules, int], progress: Progress) -> None:
        """Solve the tables that are worth it for so many games. Any refusal comes before the first solve."""
        tablebases = [Tablebase(rules, self._cache, jobs=self._jobs, progress=progress) for rules in games]
        lacking = [tablebase for tablebase in tablebases if self._lacks_table(tablebase, games[tablebase.rules])]
        for tablebase in lacking:
            tablebase.require(max_seconds=self._max_seconds)

    def _lacks_table(self, tablebase: Tablebase, games: int) -> bool:
        """Whether a table is to be solved first. Raises `NotSolved` if there is no way within the time."""
        if tablebase.stored:
            return False
        rules = tablebase.rules
        hand = rules.cards - self._from_round + 1
        if (keep := stored_keep(rules, self._cache)) != WHOLE:
            self._check_trimmed(rules, keep, games, min(hand, keep - 1))
            return True  # it may be unfinished

        table_seconds = self._table_seconds(rules)
        one_by_one = math.inf if self._from_round == 1 else self._one_by_one(rules, games, hand)
        seconds = min(table_seconds, one_by_one)
        if seconds > self._max_seconds:
            raise self._needs_table(rules, games)
        return table_seconds <= one_by_one

    def _check_trimmed(self, rules: Rules, keep: int, games: int, hand: int) -> None:
        seconds = self._one_by_one(rules, games, hand)
        root = first_position(rules)
        if can_keep_whole(root, solved_as(rules)):
            seconds = min(seconds, seconds_to_solve(root, solved_as(rules), self._jobs))
        if seconds > self._max_seconds:
            cost = f"Solving the rest of {games:,} games takes about {duration_text(seconds)}."
            raise NotSolved(f"{what_it_lacks(rules, keep)} {cost}", how_to_fill(rules))

    def _one_by_one(self, rules: Rules, games: int, hand: int) -> float:
        """The time to solve the end of each game, from hands of that size."""
        return games * (_SECONDS_PER_GAME + endgame_seconds(rules, hand, self._jobs))

    def _table_seconds(self, rules: Rules) -> float:
        try:
            return estimate(rules, self._cache, jobs=self._jobs).seconds
        except InputError:  # too large even to count
            return math.inf

    def _needs_table(self, rules: Rules, games: int) -> NotSolved:
        cause = f"This review needs the table for {rules}."
        solve = Command("solve", rules)
        for hand in range(min(QUICK_ENDGAME, rules.cards - self._from_round), 1, -1):
            if self._one_by_one(rules, games, hand) <= self._max_seconds:
                later = Option("from_round", rules.cards - hand + 1)
                return NotSolved(cause, Phrase("Run {} first, or review only the ends, with {}.", solve, later))
        return NotSolved(cause, Phrase("Run {} first.", solve))

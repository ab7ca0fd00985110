"""Where an answer comes from: the sources in the order that they are asked, and the plan for what none of them holds.

A source fills the rows of a `Lookup` that it has, and solves nothing. The plan takes the quickest way to solve the
rest, or refuses before any work is begun.
"""

import json
import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Positions
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, can_show, solved_as
from gops_solver.solver.exact import exact_matrix
from gops_solver.solver.plan import Plan, plan_for
from gops_solver.solver.stakes import rounding_in
from gops_solver.support.errors import InputError, NotSolved
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import duration_text
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.answers import PayoffMatrix
from gops_solver.tablebase.approximated import LARGEST_ENDING, LEAVING_IT_OUT, is_modelled, why_unreal, with_offer
from gops_solver.tablebase.cache import is_stored
from gops_solver.tablebase.estimate import (
    Estimate,
    command_for_whole_table,
    estimate,
    how_to_fill,
    stored_keep,
    what_it_lacks,
)
from gops_solver.tablebase.lookup import Lookup, read_rule_book
from gops_solver.tablebase.manifest import WHOLE, solve_command, table_name
from gops_solver.tablebase.memo import recall, remember
from gops_solver.tablebase.solve import UNASKED_SECONDS, solve
from gops_solver.tablebase.subgame import (
    MOST_KEPT,
    KeptSubgames,
    bytes_to_keep,
    jobs_that_fit,
    plan_for_many,
    seconds_on_a_modest_core,
    seconds_to_solve,
    solve_plan,
    subgame_memory,
)
from gops_solver.tablebase.table import StoredTables
from gops_solver.tablebase.work import plan_of

BRIEF_SECONDS = 2.0  # not worth storing a table for

_UNASKED_BYTES = 5_000_000_000
_SETUP_SECONDS = 0.01  # for any solve on demand
_FEW = 3  # cards a hand, and positions: fractions solve those sooner than the kernel, and need no compiling
_WORTH_A_NOTE_SECONDS = 1.0
_WORTH_OF_A_WHOLE_GAME = 2  # times the work that it saves now, since it serves later questions too
_TIME_MARGIN = 1.1
_NEARLY_SURE = 0.999  # in a sample of 9-card positions, the models put each win by force above 0.9999
_MOST_SECONDS_TO_MAKE_SURE = 12.0  # as estimated; so lopsided a position takes about a sixth of that

Read = Callable[[Lookup], None]


class Source(NamedTuple):
    name: str
    """What an answer gives as its `source`."""
    read: Read


class Way(NamedTuple):
    """Some solving that could be done, with its estimated time."""

    seconds: float
    solve: Callable[[], object] = lambda: None


_NOTHING_TO_DO = Way(0.0)
_NO_WAY = Way(math.inf)


class Sources:
    def __init__(self, rules: Rules, cache: Path, jobs: int | None, progress: Progress) -> None:
        self.rules = rules
        self.cache = cache
        self.jobs = jobs
        self.progress = progress
        self._solved_as = solved_as(rules)
        self._has_model = False
        self._tables = StoredTables(cache, self._solved_as)
        self._subgames = KeptSubgames((cache, self._solved_as))
        self._seconds_on_demand = 0.0  # as estimated, for all that earlier batches have solved
        self._in_order = [
            Source("table", self._tables.read),
            Source("precomputed", partial(_read_opening, self._solved_as)),
            Source("solved", partial(read_rule_book, rules)),
            Source("memo", partial(recall, cache, self._solved_as)),
            Source("solved", self._subgames.read),
        ]

    def add_model(self, read: Read, read_tables: bool) -> None:
        """It comes after all that is exact and at hand, unless the answers must not depend on what was solved here."""
        _, openings, rule_book, _, subgames = self._in_order
        model = Source("approximate", read)
        self._in_order = [*self._in_order, model] if read_tables else [openings, rule_book, model, subgames]
        self._has_model = True

    def look_up(self, parts: Sequence[Positions], max_seconds: float, *, use_memo: bool) -> list[Lookup]:
        """Find every matrix. Each part has one hand size, and the largest comes first.

        The memo is for one position or one game. It is too slow for batches, which may have the whole game solved.
        """
        lookups = [Lookup(positions, self.rules) for positions in parts]
        if lacking := self._read(lookups, use_memo):
            self._solve(lacking, max_seconds, may_solve_whole_game=not use_memo and not self._has_model)
        if self._has_model and scoring.lead_counts(self.rules):
            for lookup in lookups:
                self._solve_the_nearly_sure(lookup, max_seconds)
        if use_memo:
            for lookup in lookups:
                remember(self.cache, self._solved_as, lookup)
        return lookups

    @property
    def stored(self) -> bool:
        return self._reads_tables and bool(self._tables.find()) and is_stored(self.rules, self.cache)

    @property
    def _reads_tables(self) -> bool:
        return self._in_order[0].name == "table"

    def close(self) -> None:
        self._tables.close()
        self._subgames.clear()

    def _way_to_table(self, max_seconds: float) -> Way:
        """Solving this deck's table, or going on with it as it was begun."""
        keep = stored_keep(self.rules, self.cache)
        if keep != WHOLE and any(table.rules == self._solved_as and table.finished for table in self._tables.find()):
            return _NOTHING_TO_DO
        needs = estimate(self.rules, self.cache, jobs=self.jobs, keep=keep)
        seconds = needs.seconds
        if seconds > max_seconds or _is_too_large(needs, max_seconds):
            command = (
                command_for_whole_table(self.rules, self.cache) if keep == WHOLE else solve_command(self.rules, keep)
            )
            cost = "too long" if seconds > max_seconds else "too much disk"
            cause = f"The game of {self.rules} is not solved yet, and that takes {cost} to start unasked."
            raise NotSolved(cause, Phrase("Run {} first.", command))
        return Way(seconds, partial(solve, self.rules, self.cache, jobs=self.jobs, keep=keep, progress=self.progress))

    def way_to_opening(self, max_seconds: float) -> Way:
        return _NOTHING_TO_DO if _shipped_opening(self._solved_as) or self.stored else self._way_to_table(max_seconds)

    def way_to_games(self, games: int, hand_size: int, max_seconds: float) -> Way:
        """What to solve before so many games are gone through, from hands of that size on.

        It refuses now, and not in the middle of a game, if their endings would take too long to solve.
        """
        if self.stored:
            return _NOTHING_TO_DO
        ending = min(hand_size, self._largest_ending())
        if ending == self.rules.cards:
            return self._way_to_table(max_seconds)

        seconds = self.seconds_for_endings(games, ending)
        if self._has_model:
            if seconds > max_seconds:
                raise NotSolved(f"Solving the ends of {games:,} games takes about {duration_text(seconds)}.")
            return _NOTHING_TO_DO

        keep = stored_keep(self.rules, self.cache)
        if keep == WHOLE:
            is_quicker = seconds <= max_seconds and (seconds <= BRIEF_SECONDS or seconds < self._whole_game_seconds)
            return _NOTHING_TO_DO if is_quicker else self._way_to_table(max_seconds)

        cost = f"Solving the rest takes about {duration_text(seconds / games)} for each game."
        if seconds > max_seconds and self._whole_game_seconds > max_seconds:
            raise NotSolved(f"{what_it_lacks(self.rules, keep)} {cost}", how_to_fill(self.rules, self.cache))
        if seconds / games > _WORTH_A_NOTE_SECONDS:
            _note_once(f"{what_it_lacks(self.rules, keep)} {cost}")
        return self._way_to_table(max_seconds)

    def seconds_for_endings(self, games: int, hand_size: int) -> float:
        return games * (_SETUP_SECONDS + seconds_to_solve(_dear_ending(self.rules, hand_size), self.jobs))

    def games_in_step(self) -> int | None:
        """Half of the room for subgames is left to another player."""
        if self.stored or (not self._has_model and self._whole_game_seconds < math.inf):
            return None
        bytes_each = bytes_to_keep(_dear_ending(self.rules, self._largest_ending()))
        return max(int(min(MOST_KEPT, subgame_memory() / (bytes_each + 1)) // 2), 1)

    def _largest_ending(self) -> int:
        """The largest hand of a real game that may have to be solved on demand."""
        keep = stored_keep(self.rules, self.cache) if self._reads_tables else WHOLE
        under_table = self.rules.cards if keep == WHOLE else keep - 1
        return min(under_table, LARGEST_ENDING) if self._has_model else under_table

    def _read(self, lookups: Sequence[Lookup], use_memo: bool) -> list[Lookup]:
        """Ask the sources in turn, and return the lookups that still lack a matrix."""
        lacking = []
        for lookup in lookups:
            for source in self._in_order:
                if use_memo or source.name != "memo":
                    lookup.sources[lookup.missing] = source.name  # until a later one is asked
                    source.read(lookup)
                    if not lookup.missing.size:
                        break
            else:
                lacking.append(lookup)
        return lacking

    def _solve(self, lacking: Sequence[Lookup], max_seconds: float, may_solve_whole_game: bool) -> None:
        roots = [_roots(lookup) for lookup in lacking]
        if self._has_model:
            _refuse_unreal(roots, self.rules)
        one_by_one = Way(self._seconds_one_by_one(roots), partial(self._solve_one_by_one, lacking))
        way = min(one_by_one, self._all_together(roots, lacking), key=lambda way: way.seconds)

        if may_solve_whole_game and self._seconds_on_demand + one_by_one.seconds > BRIEF_SECONDS:
            worth = self._seconds_on_demand + _WORTH_OF_A_WHOLE_GAME * way.seconds
            if self._solve_whole_game(min(worth, max_seconds)):
                if lacking := self._read(lacking, use_memo=False):  # no game comes to these
                    self._solve(lacking, max_seconds, may_solve_whole_game=False)
                return

        if way.seconds > max_seconds:
            raise self._too_long(lacking, roots, way.seconds)
        self._seconds_on_demand += way.seconds
        for lookup in lacking:
            lookup.sources[lookup.missing] = "solved"
        way.solve()
        self._solve_one_by_one(lacking)  # nothing is left, unless a subgame outgrew its memory

    def _solve_the_nearly_sure(self, lookup: Lookup, max_seconds: float) -> None:
        """A model cannot tell a win by force from one that is nearly sure, and its mix might throw the first away.

        So lopsided a position is quick to solve. That is judged alike on every machine.
        """
        i_can_force = lookup.matrices.min(axis=2).max(axis=1) >= _NEARLY_SURE
        they_can_force = lookup.matrices.max(axis=1).min(axis=1) <= -_NEARLY_SURE
        for row in np.flatnonzero((i_can_force | they_can_force) & (lookup.sources == "approximate")).tolist():
            plan = plan_for(self._solved_as, lookup.positions.at(row, self.rules))
            if seconds_on_a_modest_core(plan) <= min(max_seconds, _MOST_SECONDS_TO_MAKE_SURE):
                lookup.forget(row)
                lookup.sources[row] = "solved"
                self._subgames.read(lookup)
                self._solve_one_by_one([lookup])

    def _seconds_one_by_one(self, roots: Sequence[Positions]) -> float:
        """The first root of each hand size stands for all of that size."""
        seconds_each = [
            seconds_to_solve(plan_for(self._solved_as, part.at(0, self.rules)), self.jobs) for part in roots
        ]
        return sum(part.size * (_SETUP_SECONDS + each) for part, each in zip(roots, seconds_each, strict=True))

    def _solve_one_by_one(self, lacking: Sequence[Lookup]) -> None:
        """The largest hands come first, since their subgames may hold the others."""
        for lookup in lacking:
            if lookup.hand_size <= _FEW and lookup.missing.size <= _FEW:
                _solve_in_fractions(self._solved_as, lookup)
            while missing := lookup.missing.size:
                self._solve_subgame(plan_for(self._solved_as, _roots(lookup).at(0, self.rules)), lacking)
                assert lookup.missing.size < missing, "a root's own children are always solved"

    def _all_together(self, roots: Sequence[Positions], lacking: Sequence[Lookup]) -> Way:
        if all(part.size == 1 for part in roots):
            return _NO_WAY
        plan = plan_for_many(self._solved_as, roots)
        if plan is None or bytes_to_keep(plan) > subgame_memory():
            return _NO_WAY
        return Way(_SETUP_SECONDS + seconds_to_solve(plan, self.jobs), partial(self._solve_subgame, plan, lacking))

    def _solve_subgame(self, plan: Plan, lacking: Sequence[Lookup] = ()) -> None:
        subgame = solve_plan(plan, self.jobs, self.progress)
        self._subgames.add(subgame)
        for lookup in lacking:
            subgame.read(lookup)

    @cached_property
    def _whole_game_seconds(self) -> float:
        """A trimmed table stays small, so there the whole game must fit in memory."""
        with suppress(InputError):  # it does not fit this machine
            if stored_keep(self.rules, self.cache) == WHOLE:
                return estimate(self.rules, self.cache, jobs=self.jobs).seconds
            if bytes_to_keep(plan_of(self.rules)) <= subgame_memory():
                return seconds_to_solve(plan_of(self.rules), self.jobs)
        return math.inf

    def _solve_whole_game(self, max_seconds: float) -> bool:
        """Whether it was solved."""
        if self.stored or self._whole_game_seconds > max_seconds:
            return False
        self._seconds_on_demand = 0.0
        try:
            if stored_keep(self.rules, self.cache) == WHOLE:
                self._way_to_table(max_seconds).solve()
            else:
                self._solve_subgame(plan_of(self.rules))
        except InputError:  # there is no room for it
            return False
        return True

    def _too_long(self, lacking: Sequence[Lookup], roots: Sequence[Positions], seconds: float) -> NotSolved:
        if sum(part.size for part in roots) == 1:
            return _one_too_long(roots[0].at(0, self.rules), self._solved_as, self.cache, seconds)
        count = sum(lookup.missing.size for lookup in lacking)
        cause = (
            f"No stored table holds {count:,} of these positions, "
            f"and solving them takes about {duration_text(seconds)}."
        )
        keep = stored_keep(self.rules, self.cache)
        if keep == WHOLE:
            store = Phrase(
                "For all that real games reach, run {}.",
                command_for_whole_table(self.rules, self.cache, may_trim=False),
            )
        else:
            store = Phrase("{} {}", what_it_lacks(self.rules, keep), how_to_fill(self.rules, self.cache))
        # No command that asks about many positions has a time limit to raise.
        return NotSolved(cause, Phrase("{0}", store, python="{0} Or give a larger `max_seconds`."))


@cache
def _shipped_opening(rules: Rules) -> dict[int, PayoffMatrix]:
    """By the prize showing, the first-move matrices that ship with the package. Most rules have none."""
    file = files("gops_solver.tablebase") / "openings" / f"{table_name(rules)}.json"
    if not file.is_file():
        return {}
    opening = json.loads(file.read_text(encoding="ascii"))
    matrices = (PayoffMatrix(np.array(matrix), opening["error_bound"]) for matrix in opening["matrices"])
    return dict(zip(opening["prizes"], matrices, strict=True))


def _read_opening(rules: Rules, lookup: Lookup) -> None:
    if lookup.hand_size < rules.cards or not _shipped_opening(rules):
        return
    for row in lookup.missing.tolist():
        position = lookup.positions.at(row, rules)
        if position.showing is not None and not scoring.counted_lead(rules, position.lead) and not position.pot:
            lookup.fill(row, *_shipped_opening(rules)[position.showing])


def _solve_in_fractions(rules: Rules, lookup: Lookup) -> None:
    for row in lookup.missing.tolist():
        lookup.fill(row, np.array(exact_matrix(lookup.positions.at(row, rules), rules), np.float64), rounding_in(rules))


def _roots(lookup: Lookup) -> Positions:
    """The missing positions. Those that differ only in the prize showing share a root, in which none shows."""
    missing = lookup.positions.take(lookup.missing)
    roots, places = missing._replace(showing=np.zeros_like(missing.showing)).distinct()
    roots.showing[places] = np.where(np.bincount(places)[places] == 1, missing.showing, 0)
    return roots


def _refuse_unreal(roots: Sequence[Positions], rules: Rules) -> None:
    """Whoever asks for an approximation wants no long solve, and a wrong lead is likelier than a handicap."""
    for part in roots:
        if reason := why_unreal(part.at(0, rules), rules):
            raise NotSolved(reason, Phrase("Correct it, or {} to solve it exactly.", LEAVING_IT_OUT))


@lru_cache(maxsize=4)
def _dear_ending(rules: Rules, size: int) -> Plan:
    """With hands of that size: high prizes, unlike hands, and an odd lead in the balance."""
    low_cards = rules.deck[:size]
    high_cards = rules.deck[-size:]
    odd_lead = rules.cards | 1
    prizes = rules.prizes[-size:]
    root = Position(low_cards, high_cards, prizes, showing=can_show(rules, prizes)[0], lead=odd_lead)
    return plan_for(solved_as(rules), root)


@lru_cache(maxsize=16)
def _note_once(text: str) -> None:
    logging.getLogger(__name__).info(text)


def _is_too_large(needs: Estimate, max_seconds: float) -> bool:
    """A fast machine would fill its disk within the usual time. A caller who allows more time has asked for it."""
    return needs.disk_bytes > _UNASKED_BYTES and max_seconds <= UNASKED_SECONDS


def ample_limit(seconds: float) -> Option:
    """A time limit to advise, under which work of so many estimated seconds is sure to be started."""
    return Option("max_seconds", round(seconds * _TIME_MARGIN + 1))


def _one_too_long(root: Position, rules: Rules, cache: Path, seconds: float) -> NotSolved:
    cause = f"No stored table holds this position, and solving it takes about {duration_text(seconds)}."
    ask_again = Phrase("Run {0} with {1}", Command("strategy"), ample_limit(seconds), python="Ask with {1}")
    try:
        jobs_that_fit(plan_for(rules, root), jobs=1)
    except InputError as lack:
        return NotSolved(Phrase("{} {}", cause, lack.cause), "Ask about a later round, or on a larger machine.")
    if why_unreal(root, rules):
        return NotSolved(cause, Phrase("{} to solve it.", ask_again))
    remedy = Phrase(
        "{} to solve just this one. For every position that a real game reaches, run {}.",
        ask_again,
        command_for_whole_table(rules, cache),
    )
    if is_modelled(root, rules) and root.showing is not None:
        remedy = with_offer(remedy, Phrase("{}", Option("approximate", True), python="`approximate_strategy`"))
    return NotSolved(cause, remedy)

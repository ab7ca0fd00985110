"""The tablebase: answers for any position, from wherever they come cheapest."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gops_solver.errors import GopsError, InputError, NotSolved
from gops_solver.game.position import Position, check_position, first_position, require_showing, turn_up
from gops_solver.game.rules import Rules, as_options, can_show, check_rules, payoff, solved_as
from gops_solver.matrix.fallback import Floats
from gops_solver.progress import Progress, silent
from gops_solver.resources import duration_text, job_count
from gops_solver.solver.stakes import Ints
from gops_solver.tablebase.answers import Opening, Probes, Source, Strategy
from gops_solver.tablebase.batch import Batch, as_batch, position_at, probe_batch, with_answers
from gops_solver.tablebase.cache import CachePath, cache_folder, tables_in
from gops_solver.tablebase.estimate import estimate, sound_manifest
from gops_solver.tablebase.lookup import Values
from gops_solver.tablebase.manifest import WHOLE, read_manifest, solve_command, table_name
from gops_solver.tablebase.memo import recall, remember
from gops_solver.tablebase.mixes import opening_of, solved_strategy
from gops_solver.tablebase.precomputed import precomputed_matrix
from gops_solver.tablebase.solve import UNASKED_SECONDS as UNASKED_SECONDS
from gops_solver.tablebase.solve import solve
from gops_solver.tablebase.subgame import read_matrix, seconds_to_solve, solve_position
from gops_solver.tablebase.table import Table

_BRIEF_SECONDS = 2.0  # not worth storing a table for
_SETUP_SECONDS = 0.02  # for any position that is solved on demand

_Found = tuple[Floats, float, Source]  # a payoff matrix, the error bound of its cells, and where it came from


class Tablebase:
    """The equilibrium under one set of rules. Safe to share between threads.

    Work that is estimated to take more than `max_seconds` is not started: `NotSolved` says what to run.
    """

    def __init__(
        self, rules: Rules = Rules(), cache: CachePath = None, *, jobs: int | None = None, progress: Progress = silent
    ) -> None:
        check_rules(rules)
        self.rules = rules
        self._solved_as, self._cache, self._progress = solved_as(rules), cache_folder(cache), progress
        self._jobs = None if jobs is None else job_count(jobs)
        self._tables: dict[int, Table] = {}

    @property
    def stored(self) -> bool:
        """Whether a finished table holds the whole game. A larger deck's table may."""
        first_moves = [first_position(self.rules, prize) for prize in can_show(self.rules, self.rules.deck)]
        return any(
            table.finished and all(read_matrix(_values(table), self.rules, position) for position in first_moves)
            for table in self._find_tables()
            if table.rules.cards >= self.rules.cards
        )

    def require(self, *, max_seconds: float = UNASKED_SECONDS) -> None:
        """Solve and store the whole game, unless a table holds it already."""
        if self.stored:
            return
        begun = sound_manifest(self._cache / table_name(self.rules), self._solved_as)
        keep = begun.keep if begun else WHOLE
        seconds = estimate(self.rules, self._cache, jobs=self._jobs, keep=keep).seconds
        if seconds > max_seconds:
            raise NotSolved(
                f"The game of {self.rules} is not solved yet, which takes about {duration_text(seconds)}. "
                f"Run `{solve_command(self.rules, keep)}` first."
            )
        solve(self.rules, self._cache, jobs=self._jobs, keep=keep, progress=self._progress)
        self._find_tables()

    def strategy(self, position: Position, *, max_seconds: float = UNASKED_SECONDS) -> Strategy:
        """Both mixes, the value and what each bid is worth, for a position with a prize showing."""
        check_position(position, self.rules)
        require_showing(position)
        return solved_strategy(position, *(self._known(position) or self._solve(position, max_seconds)[position]))

    def value(self, position: Position, *, max_seconds: float = UNASKED_SECONDS) -> float:
        """The value of any position: also between rounds, and when the game is over."""
        check_position(position, self.rules)
        if position.showing:
            return self.strategy(position, max_seconds=max_seconds).value
        if not position.prizes:
            return float(payoff(self.rules, position.lead * (self.rules.objective == "win")))
        shown = [turn_up(position, prize) for prize in can_show(self.rules, position.prizes)]
        known = {one: found for one in shown if (found := self._known(one))}
        if len(known) < len(shown):
            known = self._solve(position, max_seconds)
        return sum(solved_strategy(one, *known[one]).value for one in shown) / len(shown)

    def opening(self, *, max_seconds: float = UNASKED_SECONDS) -> Opening:
        """The first move. Unless it is stored or ships with the package, this solves and stores the game."""
        first_moves = [first_position(self.rules, prize) for prize in can_show(self.rules, self.rules.deck)]
        if not precomputed_matrix(first_moves[0], self._solved_as):
            self.require(max_seconds=max_seconds)
        return opening_of(self.rules, [self.strategy(position) for position in first_moves])

    def probe(
        self,
        mine: ArrayLike,
        theirs: ArrayLike,
        prizes: ArrayLike,
        showing: ArrayLike,
        lead: ArrayLike = 0,
        pot: ArrayLike = 0,
        *,
        max_seconds: float = UNASKED_SECONDS,
    ) -> Probes:
        """`strategy` for many positions. Hands and prizes are booleans [position, card], or bit masks.

        Positions that no table holds are solved one by one, or else the whole table is, if that is quicker.
        """
        batch = as_batch(self.rules, (mine, theirs, prizes), (showing, lead, pot))
        probes, missing, seconds = self._from_tables(batch)
        if seconds > _BRIEF_SECONDS:
            with suppress(InputError):
                self.require(max_seconds=min(seconds, max_seconds))
                probes, missing, seconds = self._from_tables(batch)
        if seconds > max_seconds:
            raise NotSolved(
                f"No stored table holds {len(missing):,} of these positions, the first in row {missing[0]}, and "
                f"solving them takes about {duration_text(seconds)}. `gops solve{as_options(self.rules)}` stores all "
                "that real games reach. For others, give a larger max_seconds."
            )
        return with_answers(
            probes, missing, lambda row: self.strategy(position_at(batch, row), max_seconds=max_seconds)
        )

    def close(self) -> None:
        """Let go of the tables' files, which Windows cannot remove while they are open. Asking opens them again."""
        self._tables = {}

    def _from_tables(self, batch: Batch) -> tuple[Probes, Ints, float]:
        """What the tables hold, the rows that they lack, and the time to solve those, by the first of each size."""
        probes = probe_batch(batch, self.rules, [_values(table) for table in self._find_tables()])
        rows = np.flatnonzero(np.isnan(probes.values))
        _, firsts, counts = np.unique(np.bitwise_count(batch.prizes[rows]), return_index=True, return_counts=True)
        samples = [position_at(batch, row) for row in rows[firsts]]
        seconds = sum(
            count * (_SETUP_SECONDS + seconds_to_solve(position, self._solved_as, self._jobs))
            for position, count in zip(samples, counts.tolist(), strict=True)
            if len(position.prizes) > 1 and not precomputed_matrix(position, self._solved_as)
        )
        return probes, rows, seconds

    def _find_tables(self) -> list[Table]:
        """The tables of any deck for these rules otherwise: this deck's first, then the largest."""
        tables = {}
        for name, rules in tables_in(self._cache).items():
            if rules != replace(self._solved_as, cards=rules.cards):
                continue
            try:
                manifest = read_manifest(self._cache / name, rules)
            except GopsError:
                if rules == self._solved_as:
                    raise
                continue  # another deck's table is only a shortcut
            if manifest:
                known = self._tables.get(rules.cards)
                same = known and (known.cuts, known.keep) == (manifest.cuts, manifest.keep)
                tables[rules.cards] = known if known and same else Table(self._cache / name, manifest)
        self._tables = dict(sorted(tables.items(), key=lambda entry: (entry[0] != self.rules.cards, -entry[0])))
        return list(self._tables.values())

    def _known(self, position: Position) -> _Found | None:
        for tables in (self._tables.values, self._find_tables):  # look again on a miss: a solve may have ended since
            for table in tables():
                if found := read_matrix(_values(table), self.rules, position):
                    return *found, "table"
        if found := precomputed_matrix(position, self._solved_as):
            return *found, "precomputed"
        if found := recall(self._cache, position, self._solved_as):
            return *found, "memo"
        return None

    def _solve(self, root: Position, max_seconds: float) -> dict[Position, _Found]:
        solved = solve_position(root, self._solved_as, max_seconds, self._jobs, self._progress)
        for position, found in solved.items():
            remember(self._cache, position, self._solved_as, *found)
        return {position: (*found, "solved") for position, found in solved.items()}


def _values(table: Table) -> Values:
    return Values(table.block, table.rules.cards)

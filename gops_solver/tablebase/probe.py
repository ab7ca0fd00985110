"""The tablebase: answers for any position, from wherever they come cheapest."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from gops_solver.errors import InputError, NotSolved
from gops_solver.forks import delays_forks
from gops_solver.game.arrays import Ints
from gops_solver.game.position import Position, check_position, first_position, require_showing, turn_up
from gops_solver.game.rules import Rules, as_options, can_show, check_rules, solved_as
from gops_solver.game.scoring import payoff
from gops_solver.matrix.fallback import Floats
from gops_solver.progress import Progress, silent
from gops_solver.quantities import duration_text
from gops_solver.resources import job_count
from gops_solver.tablebase.answers import Opening, Probes, Source, Strategy
from gops_solver.tablebase.batch import Batch, as_batch, game_by_game, position_at, probe_batch, with_answers
from gops_solver.tablebase.cache import CachePath, cache_folder
from gops_solver.tablebase.estimate import estimate, stored_keep
from gops_solver.tablebase.kept import KeptSubgames
from gops_solver.tablebase.manifest import WHOLE, solve_command
from gops_solver.tablebase.memo import recall, remember
from gops_solver.tablebase.mixes import opening_of, solved_strategy
from gops_solver.tablebase.precomputed import precomputed_matrix
from gops_solver.tablebase.solve import UNASKED_SECONDS as UNASKED_SECONDS
from gops_solver.tablebase.solve import solve
from gops_solver.tablebase.stored import StoredTables, values_of
from gops_solver.tablebase.subgame import (
    Subgame,
    can_keep_whole,
    read_matrix,
    refuse_long_solve,
    seconds_to_solve,
    solve_subgame,
)
from gops_solver.tablebase.trimmed import check_endgames, how_to_fill, what_it_lacks

BRIEF_SECONDS = 2.0  # not worth storing a table for

_SETUP_SECONDS = 0.02  # for any position that is solved on demand

_Found = tuple[Floats, float, Source]  # a payoff matrix, the error bound of its cells, and where it came from


class Tablebase:
    """The equilibrium under one set of rules. Safe to share between threads, to pickle, and to use after a fork.

    Work that is estimated to take more than `max_seconds` is not started: `NotSolved` says what to run.
    """

    def __init__(
        self, rules: Rules = Rules(), cache: CachePath = None, *, jobs: int | None = None, progress: Progress = silent
    ) -> None:
        check_rules(rules)
        self.rules = rules
        self._solved_as = solved_as(rules)
        self._cache = cache_folder(cache)
        self._progress = progress
        self._jobs = None if jobs is None else job_count(jobs)
        self._tables = StoredTables(self._cache, self._solved_as)
        self._subgames = KeptSubgames(self._cache, self._solved_as)
        self._seconds_of_batches = 0.0

    @property
    @delays_forks
    def stored(self) -> bool:
        """Whether a finished table holds the whole game. A larger deck's table may, and a trimmed one does not."""
        first_moves = self._first_moves()
        return any(
            table.finished and all(read_matrix(values_of(table), self.rules, position) for position in first_moves)
            for table in self._tables.find()
            if table.rules.cards >= self.rules.cards and table.keep == WHOLE
        )

    @delays_forks
    def require(self, *, max_seconds: float = UNASKED_SECONDS) -> None:
        """Solve and store the whole game, unless a table holds it already.

        A trimmed table is never filled. It serves if the end of a game can be solved within `max_seconds`.
        """
        if self.stored:
            return
        if (keep := stored_keep(self.rules, self._cache)) != WHOLE:
            check_endgames(self.rules, keep, self._jobs, max_seconds)
        self._finish_table(max_seconds)

    @delays_forks
    def strategy(self, position: Position, *, max_seconds: float = UNASKED_SECONDS) -> Strategy:
        """Both mixes, the value and what each bid is worth, for a position with a prize showing."""
        check_position(position, self.rules)
        require_showing(position)
        found = self._known(position) or self._answer_from(self._subgame(position, max_seconds), position)
        assert found is not None, "a root's own children are always solved"
        return solved_strategy(position, *found)

    @delays_forks
    def value(self, position: Position, *, max_seconds: float = UNASKED_SECONDS) -> float:
        """The value of any position: also between rounds, and when the game is over."""
        check_position(position, self.rules)
        if position.showing:
            return self.strategy(position, max_seconds=max_seconds).value
        if not position.prizes:
            return float(payoff(self.rules, position.lead * (self.rules.objective == "win")))
        values = []
        subgame = None
        for prize in can_show(self.rules, position.prizes):
            shown = turn_up(position, prize)
            if (found := self._known(shown)) is None:
                subgame = subgame or self._subgame(position, max_seconds)
                found = self._answer_from(subgame, shown)
            assert found is not None, "a root's own children are always solved"
            values.append(solved_strategy(shown, *found).value)
        return sum(values) / len(values)

    @delays_forks
    def opening(self, *, max_seconds: float = UNASKED_SECONDS) -> Opening:
        """The first move. Unless it is stored or ships with the package, this solves and stores the game."""
        first_moves = self._first_moves()
        if not precomputed_matrix(first_moves[0], self._solved_as) and not self.stored:
            self._finish_table(max_seconds)
        return opening_of(self.rules, [self.strategy(position) for position in first_moves])

    @delays_forks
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

        Positions that no table holds are solved game by game, or else the whole game is, if that is quicker.
        """
        batch = as_batch(self.rules, (mine, theirs, prizes), (showing, lead, pot))
        probes, missing, seconds = self._at_hand(batch)
        if seconds:
            with suppress(InputError):
                if self._solve_whole_game(seconds, max_seconds):
                    probes, missing, seconds = self._at_hand(batch)
        if seconds > max_seconds:
            raise self._too_many(missing, seconds)
        self._seconds_of_batches += seconds

        def answer(row: int) -> Strategy:
            return self.strategy(position_at(batch, row), max_seconds=max_seconds)

        return with_answers(probes, game_by_game(batch, missing), answer)

    @delays_forks
    def close(self) -> None:
        """Let go of the kept subgames, and of the tables' files, which Windows cannot remove while they are open.

        Asking opens the files again.
        """
        self._tables.close()
        self._subgames.clear()

    def _first_moves(self) -> list[Position]:
        return [first_position(self.rules, prize) for prize in can_show(self.rules, self.rules.deck)]

    def _finish_table(self, max_seconds: float) -> None:
        """Solve this deck's table, or go on with it as it was begun."""
        keep = stored_keep(self.rules, self._cache)
        if keep != WHOLE and any(table.rules == self._solved_as and table.finished for table in self._tables.find()):
            return
        seconds = estimate(self.rules, self._cache, jobs=self._jobs, keep=keep).seconds
        if seconds > max_seconds:
            raise NotSolved(
                f"The game of {self.rules} is not solved yet, which takes about {duration_text(seconds)}. "
                f"Run `{solve_command(self.rules, keep)}` first."
            )
        solve(self.rules, self._cache, jobs=self._jobs, keep=keep, progress=self._progress)
        self._tables.find()

    def _solve_whole_game(self, seconds_saved: float, max_seconds: float) -> bool:
        """Solve the whole game for a batch if that pays, and say whether it was. `NotSolved` means no too."""
        if stored_keep(self.rules, self._cache) == WHOLE:
            if seconds_saved <= BRIEF_SECONDS:
                return False
            self.require(max_seconds=min(seconds_saved, max_seconds))
            return True
        # A trimmed table stays small, so this is kept in memory. Many small batches justify it as one large one does.
        root = first_position(self.rules)
        if not can_keep_whole(root, self._solved_as):
            return False
        self._subgame(root, min(self._seconds_of_batches + seconds_saved, max_seconds))
        return True

    def _at_hand(self, batch: Batch) -> tuple[Probes, Ints, float]:
        """What is solved already, the rows that it lacks, and the time to solve those, by the first of each size."""
        solved = [values_of(table) for table in self._tables.find()]
        solved += [subgame.values for subgame in self._subgames.latest_first()]
        probes = probe_batch(batch, self.rules, solved)
        rows = np.flatnonzero(np.isnan(probes.values))
        _, firsts, counts = np.unique(np.bitwise_count(batch.prizes[rows]), return_index=True, return_counts=True)
        samples = [position_at(batch, row) for row in rows[firsts]]
        seconds = sum(
            count * (_SETUP_SECONDS + seconds_to_solve(position, self._solved_as, self._jobs))
            for position, count in zip(samples, counts.tolist(), strict=True)
            if len(position.prizes) > 1 and not precomputed_matrix(position, self._solved_as)
        )
        return probes, rows, seconds

    def _too_many(self, missing: Ints, seconds: float) -> NotSolved:
        remedy = f"`gops solve{as_options(self.rules)}` stores all that real games reach. For others, give"
        if (keep := stored_keep(self.rules, self._cache)) != WHOLE:
            remedy = f"{what_it_lacks(self.rules, keep)} {how_to_fill(self.rules)} Or give"
        return NotSolved(
            f"No stored table holds {len(missing):,} of these positions, the first in row {missing[0]}, and "
            f"solving them takes about {duration_text(seconds)}. {remedy} a larger max_seconds."
        )

    def _stored_or_shipped(self, position: Position) -> _Found | None:
        if found := self._tables.matrix(position):
            return *found, "table"
        if found := precomputed_matrix(position, self._solved_as):
            return *found, "precomputed"
        return None

    def _known(self, position: Position) -> _Found | None:
        if known := self._stored_or_shipped(position):
            return known
        if found := recall(self._cache, position, self._solved_as):
            return *found, "memo"
        for subgame in self._subgames.latest_first():
            if known := self._answer_from(subgame, position):
                return known
        return None

    def _answer_from(self, subgame: Subgame, position: Position) -> _Found | None:
        found = read_matrix(subgame.values, self.rules, position)
        if found is None:
            return None
        remember(self._cache, position, self._solved_as, *found)
        return *found, "solved"

    def _subgame(self, root: Position, max_seconds: float) -> Subgame:
        if subgame := self._subgames.under(root):
            return subgame
        refuse_long_solve(root, self._solved_as, self._jobs, max_seconds)
        subgame = solve_subgame(root, self._solved_as, self._jobs, self._progress)
        self._subgames.add(root, subgame)
        return subgame

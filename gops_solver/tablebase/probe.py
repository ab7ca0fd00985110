"""The tablebase: answers for any position, from wherever they come cheapest."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gops_solver.game.arrays import Ints, Positions
from gops_solver.game.position import Position, check_position, first_position, require_showing, turn_up
from gops_solver.game.rules import Rules, can_show, check_open_bids, solved_as
from gops_solver.game.scoring import counted_lead, payoff
from gops_solver.support.errors import InputError, NotSolved
from gops_solver.support.forks import delays_forks
from gops_solver.support.machine import job_count
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import duration_text
from gops_solver.support.remedies import Phrase
from gops_solver.tablebase.answers import Opening, PayoffMatrix, Probes, Source, Strategy
from gops_solver.tablebase.batch import game_by_game, hand_sizes, probe_batch, with_strategies
from gops_solver.tablebase.cache import CachePath, cache_folder
from gops_solver.tablebase.equilibria import first_moves, opening_of, solved_strategy
from gops_solver.tablebase.estimate import estimate, stored_keep
from gops_solver.tablebase.given_arrays import as_positions
from gops_solver.tablebase.kept import KeptSubgames
from gops_solver.tablebase.lookup import read_matrix
from gops_solver.tablebase.manifest import WHOLE, solve_command
from gops_solver.tablebase.memo import recall, remember
from gops_solver.tablebase.precomputed import precomputed_matrix
from gops_solver.tablebase.solve import UNASKED_SECONDS, solve
from gops_solver.tablebase.stored import StoredTables, values_of
from gops_solver.tablebase.subgame import Subgame, can_keep_whole, refuse_long_solve, seconds_to_solve, solve_subgame
from gops_solver.tablebase.table import Table
from gops_solver.tablebase.trimmed import check_endgames, how_to_fill, what_it_lacks

BRIEF_SECONDS = 2.0  # not worth storing a table for

_SETUP_SECONDS = 0.02  # for any position that is solved on demand


class Found(NamedTuple):
    payoffs: PayoffMatrix
    source: Source


class _AtHand(NamedTuple):
    """What can be said of a batch without solving any position on demand."""

    probes: Probes
    missing_rows: Ints
    seconds_for_missing: float


class Tablebase:
    """The equilibrium under one set of rules. Safe to share between threads, to pickle, and to use after a fork.

    Work that is estimated to take more than `max_seconds` is not started: `NotSolved` says what to run.
    """

    def __init__(
        self, rules: Rules = Rules(), cache: CachePath = None, *, jobs: int | None = None, progress: Progress = silent
    ) -> None:
        check_open_bids(rules, "A table of positions")
        self.rules = rules
        self._solved_as = solved_as(rules)
        self._cache = cache_folder(cache)
        self._progress = progress
        self._jobs = None if jobs is None else job_count(jobs)
        self._tables = StoredTables(self._cache, self._solved_as)
        self._subgames = KeptSubgames(self._cache, self._solved_as)
        self._seconds_of_batches = 0.0  # as estimated, for all that earlier batches solved on demand

    @property
    @delays_forks
    def stored(self) -> bool:
        """Whether a finished table holds the whole game. A larger deck's table may, and a trimmed one does not."""
        return any(self._holds_whole_game(table) for table in self._tables.find())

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
        found = self._known(position) or self._from_root(self._subgame(position, max_seconds), position)
        return solved_strategy(position, found.payoffs, found.source)

    @delays_forks
    def value(self, position: Position, *, max_seconds: float = UNASKED_SECONDS) -> float:
        """The value of any position: also between rounds, and when the game is over."""
        check_position(position, self.rules)
        if position.showing:
            return self.strategy(position, max_seconds=max_seconds).value
        if not position.prizes:
            return float(payoff(self.rules, counted_lead(self.rules, position.lead)))
        values = []
        subgame = None
        for prize in can_show(self.rules, position.prizes):
            shown = turn_up(position, prize)
            if (found := self._known(shown)) is None:
                subgame = subgame or self._subgame(position, max_seconds)
                found = self._from_root(subgame, shown)
            values.append(solved_strategy(shown, found.payoffs, found.source).value)
        return sum(values) / len(values)

    @delays_forks
    def opening(self, *, max_seconds: float = UNASKED_SECONDS) -> Opening:
        """The first move. Unless it is stored or ships with the package, this solves and stores the game."""
        positions = first_moves(self.rules)
        if not precomputed_matrix(positions[0], self._solved_as) and not self.stored:
            self._finish_table(max_seconds)
        return opening_of(self.rules, [self.strategy(position) for position in positions])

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
        positions = as_positions((mine, theirs, prizes, showing, lead, pot), self.rules)
        at_hand = self._at_hand(positions)
        if at_hand.seconds_for_missing:
            with suppress(InputError):  # the whole game takes too long, or does not fit
                if self._solve_whole_game(at_hand.seconds_for_missing, max_seconds):
                    at_hand = self._at_hand(positions)
        if at_hand.seconds_for_missing > max_seconds:
            raise self._too_many(at_hand)
        self._seconds_of_batches += at_hand.seconds_for_missing

        rows = game_by_game(positions, at_hand.missing_rows)
        strategies = ((row, self.strategy(positions.at(row), max_seconds=max_seconds)) for row in rows)
        return with_strategies(at_hand.probes, strategies)

    @delays_forks
    def close(self) -> None:
        """Let go of the kept subgames, and of the tables' files, which Windows cannot remove while they are open.

        Asking opens the files again.
        """
        self._tables.close()
        self._subgames.clear()

    def _holds_whole_game(self, table: Table) -> bool:
        if table.rules.cards < self.rules.cards or table.keep != WHOLE or not table.finished:
            return False
        return all(read_matrix(values_of(table), self.rules, position) for position in first_moves(self.rules))

    def _finish_table(self, max_seconds: float) -> None:
        """Solve this deck's table, or go on with it as it was begun."""
        keep = stored_keep(self.rules, self._cache)
        if keep != WHOLE and any(table.rules == self._solved_as and table.finished for table in self._tables.find()):
            return
        seconds = estimate(self.rules, self._cache, jobs=self._jobs, keep=keep).seconds
        if seconds > max_seconds:
            raise NotSolved(
                f"The game of {self.rules} is not solved yet, which takes about {duration_text(seconds)}.",
                Phrase("Run {} first.", solve_command(self.rules, keep)),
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

    def _at_hand(self, positions: Positions) -> _AtHand:
        sources = [values_of(table) for table in self._tables.find()]
        sources += [subgame.values for subgame in self._subgames.latest_first()]
        probes = probe_batch(positions, self.rules, sources)
        missing_rows = np.flatnonzero(np.isnan(probes.values))
        return _AtHand(probes, missing_rows, self._seconds_on_demand(positions.take(missing_rows)))

    def _seconds_on_demand(self, positions: Positions) -> float:
        """The time to solve these one by one. The first position of each hand size stands for all of that size."""
        _, first_rows, counts = np.unique(hand_sizes(positions), return_index=True, return_counts=True)
        seconds = 0.0
        for row, count in zip(first_rows.tolist(), counts.tolist(), strict=True):
            sample = positions.at(row)
            if len(sample.prizes) > 1 and not precomputed_matrix(sample, self._solved_as):
                seconds += count * (_SETUP_SECONDS + seconds_to_solve(sample, self._solved_as, self._jobs))
        return seconds

    def _too_many(self, at_hand: _AtHand) -> NotSolved:
        rows = at_hand.missing_rows
        cause = (
            f"No stored table holds {len(rows):,} of these positions, the first in row {rows[0]}, and "
            f"solving them takes about {duration_text(at_hand.seconds_for_missing)}."
        )
        keep = stored_keep(self.rules, self._cache)
        if keep == WHOLE:
            store = Phrase("{} stores all that real games reach.", solve_command(self.rules))
        else:
            store = Phrase("{} {}", what_it_lacks(self.rules, keep), how_to_fill(self.rules))
        # No command that asks about many positions has a time limit to raise.
        return NotSolved(cause, Phrase("{0}", store, python="{0} Or give a larger `max_seconds`."))

    def _stored_or_shipped(self, position: Position) -> Found | None:
        if payoffs := self._tables.matrix(position):
            return Found(payoffs, "table")
        if payoffs := precomputed_matrix(position, self._solved_as):
            return Found(payoffs, "precomputed")
        return None

    def _known(self, position: Position) -> Found | None:
        """The matrix from the cheapest place that has it without a solve."""
        if found := self._stored_or_shipped(position):
            return found
        if payoffs := recall(self._cache, position, self._solved_as):
            return Found(payoffs, "memo")
        for subgame in self._subgames.latest_first():
            if payoffs := read_matrix(subgame.values, self.rules, position):
                return self._remembered(position, payoffs)
        return None

    def _from_root(self, subgame: Subgame, position: Position) -> Found:
        return self._remembered(position, subgame.root_matrix(position, self.rules))

    def _remembered(self, position: Position, payoffs: PayoffMatrix) -> Found:
        remember(self._cache, position, self._solved_as, payoffs)
        return Found(payoffs, "solved")

    def _subgame(self, root: Position, max_seconds: float) -> Subgame:
        if subgame := self._subgames.under(root):
            return subgame
        refuse_long_solve(root, self._solved_as, self._cache, self._jobs, max_seconds)
        subgame = solve_subgame(root, self._solved_as, self._jobs, self._progress)
        self._subgames.add(root, subgame)
        return subgame

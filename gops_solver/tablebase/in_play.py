"""A tablebase as a player consults it, round after round."""

from functools import cached_property

from gops_solver.game.position import Position, check_position, first_position
from gops_solver.support.forks import delays_forks
from gops_solver.tablebase.answers import PayoffMatrix, Strategy
from gops_solver.tablebase.equilibria import solved_strategy
from gops_solver.tablebase.lookup import read_matrix
from gops_solver.tablebase.precomputed import precomputed_matrix
from gops_solver.tablebase.probe import BRIEF_SECONDS, Found, Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS
from gops_solver.tablebase.subgame import seconds_to_solve


class TablebaseInPlay(Tablebase):
    """Below a trimmed table, a game's answers come from the subgame of its own first position there.

    Values from two roots may differ in their last digits, and so choose between two equilibria differently. The memo
    and other games' subgames are therefore passed over: a seeded game must not depend on what was played before it.
    """

    _root: Position | None = None
    """The root of the subgame that the game in progress is played from."""

    def note_hand(self, size: int) -> None:
        """Call this for every position, also one that is not asked about: a larger hand begins another game."""
        if self._root and size > len(self._root.prizes):
            self._root = None

    @delays_forks
    def next_strategy(self, position: Position) -> Strategy:
        check_position(position, self.rules)
        if payoffs := self._from_this_games_root(position):
            return solved_strategy(position, payoffs, "solved")
        if found := self._stored_or_shipped(position):
            return solved_strategy(position, found.payoffs, found.source)
        return solved_strategy(position, self._from_a_new_root(position), "solved")

    def _from_this_games_root(self, position: Position) -> PayoffMatrix | None:
        subgame = self._subgames.under(self._root) if self._root else None
        return read_matrix(subgame.values, self.rules, position) if subgame else None

    def _from_a_new_root(self, position: Position) -> PayoffMatrix:
        if self._is_brief:
            start = first_position(self.rules)
            whole_game = self._subgame(start, UNASKED_SECONDS)
            if payoffs := read_matrix(whole_game.values, self.rules, position):
                self._root = start
                return payoffs
        subgame = self._subgame(position, UNASKED_SECONDS)
        self._root = position
        return subgame.root_matrix(position, self.rules)

    @cached_property
    def _is_brief(self) -> bool:
        """Whether to solve the whole game in memory, once for all games. It goes by one core, to be alike anywhere."""
        return seconds_to_solve(first_position(self.rules), self._solved_as, jobs=1) <= BRIEF_SECONDS


class InPlayWithoutTables(TablebaseInPlay):
    """It answers as with an empty cache, whatever is stored."""

    def _stored_or_shipped(self, position: Position) -> Found | None:
        payoffs = precomputed_matrix(position, self._solved_as)
        return Found(payoffs, "precomputed") if payoffs else None

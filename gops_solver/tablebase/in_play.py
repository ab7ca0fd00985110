"""A tablebase as a player consults it, round after round."""

from functools import cached_property

from gops_solver.forks import delays_forks
from gops_solver.game.position import Position, check_position, first_position
from gops_solver.tablebase.answers import Strategy
from gops_solver.tablebase.mixes import solved_strategy
from gops_solver.tablebase.probe import BRIEF_SECONDS, UNASKED_SECONDS, Tablebase
from gops_solver.tablebase.subgame import read_matrix, seconds_to_solve


class TablebaseInPlay(Tablebase):
    """Below a trimmed table, a game's answers come from the subgame of its own first position there.

    Values from two roots may differ in their last digits, and so choose between two equilibria differently. The memo
    and other games' subgames are therefore passed over: a seeded game must not depend on what was played before it.
    """

    _root: Position | None = None

    def note_hand(self, size: int) -> None:
        """Call this for every position, also one that is not asked about: a larger hand begins another game."""
        if self._root and size > len(self._root.prizes):
            self._root = None

    @delays_forks
    def next_strategy(self, position: Position) -> Strategy:
        check_position(position, self.rules)
        subgame = self._subgames.under(self._root) if self._root else None
        if subgame and (found := read_matrix(subgame.values, self.rules, position)):
            return solved_strategy(position, *found, "solved")
        if known := self._stored_or_shipped(position):
            return solved_strategy(position, *known)
        roots = [first_position(self.rules), position] if self._is_brief else [position]
        for root in roots:
            if found := read_matrix(self._subgame(root, UNASKED_SECONDS).values, self.rules, position):
                self._root = root
                return solved_strategy(position, *found, "solved")
        raise AssertionError("a root's own children are always solved")

    @cached_property
    def _is_brief(self) -> bool:
        """Whether to solve the whole game in memory, once for all games. It goes by one core, to be alike anywhere."""
        return seconds_to_solve(first_position(self.rules), self._solved_as, 1) <= BRIEF_SECONDS

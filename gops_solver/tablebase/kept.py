"""The subgames that this process solved last, kept so that the next rounds of their games need no solve.

They are shared by every tablebase, so both seats of a game and its hints solve once, and one bound covers them all.
"""

import threading
from pathlib import Path
from typing import NamedTuple

from gops_solver.game.cards import Cards
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import counted_lead
from gops_solver.tablebase.subgame import Subgame, subgame_memory

_MOST_SUBGAMES = 16  # each is asked about a position that no table holds


class _Key(NamedTuple):
    cache: Path
    rules: Rules
    hands: tuple[Cards, ...]
    prizes: Cards
    showing: int | None
    lead: int
    pot: int


_kept: dict[_Key, Subgame] = {}  # the one that was used last comes last
_lock = threading.Lock()


class KeptSubgames:
    """Those of one cache and one set of rules."""

    def __init__(self, cache: Path, rules: Rules) -> None:
        self._cache = cache
        self._rules = rules

    def latest_first(self) -> list[Subgame]:
        with _lock:
            return [subgame for key, subgame in reversed(_kept.items()) if self._owns(key)]

    def under(self, root: Position) -> Subgame | None:
        """The subgame that was solved from this very root."""
        key = self._key(root)
        with _lock:
            if key not in _kept:
                return None
            _kept[key] = _kept.pop(key)  # to the end
            return _kept[key]

    def add(self, root: Position, subgame: Subgame) -> None:
        room = subgame_memory()
        if not 0 < subgame.size <= room:
            return
        with _lock:
            _kept[self._key(root)] = subgame
            while len(_kept) > _MOST_SUBGAMES or sum(held.size for held in _kept.values()) > room:
                unused_for_longest = next(iter(_kept))
                del _kept[unused_for_longest]

    def clear(self) -> None:
        with _lock:
            for key in [key for key in _kept if self._owns(key)]:
                del _kept[key]

    def _owns(self, key: _Key) -> bool:
        return key.cache == self._cache and key.rules == self._rules

    def _key(self, root: Position) -> _Key:
        """A subgame holds every state from both seats, so neither the seat nor the sign of the lead matters."""
        return _Key(
            cache=self._cache,
            rules=self._rules,
            hands=tuple(sorted((root.mine, root.theirs))),
            prizes=root.prizes,
            showing=root.showing,
            lead=abs(counted_lead(self._rules, root.lead)),
            pot=root.pot,
        )

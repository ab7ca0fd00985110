"""Studied players as the policies of a walk.

A walk leaves out of its positions whatever no side has read so far. So when a bot turns out to read more, the walk
starts again, and a bot that reads more than a position holds cannot be walked at all.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from gops_solver.game.arrays import Positions
from gops_solver.game.cards import from_mask
from gops_solver.game.rules import Rules
from gops_solver.game.view import View, bare_view
from gops_solver.players.watching import Reads, scores_reveal
from gops_solver.support.errors import InputError
from gops_solver.walk.batches import FEW_POSITIONS, slices
from gops_solver.walk.groups import Floats
from gops_solver.walk.policies import equilibrium_policy
from gops_solver.walk.sides import PolicySide
from gops_solver.walk.studied import StudiedPlayer

Result = TypeVar("Result")

_VIEWS_AT_ONCE = 256
_cards_in = cache(from_mask)


class NotExact(InputError):
    """There is no exact answer. The message is the reason, as a clause; callers add what to do instead."""


class _ReadMore(Exception):
    """The bot looked at something that the walk had left out of its positions."""


class StudiedPolicy:
    """A studied player's policy for one walk."""

    def __init__(self, studied: StudiedPlayer) -> None:
        self.studied = studied
        self.reads = studied.reads
        """What it had read when the walk began."""
        self.seconds = 0.0
        """The processor time spent in asking it."""
        self._mixes = equilibrium_policy(studied.tablebase) if studied.tablebase else self._ask_bot

    def __call__(self, positions: Positions) -> Floats:
        started = self.studied.clock()
        mixes = self._mixes(positions)
        self.seconds += self.studied.clock() - started
        return mixes

    def side(self, seat: int) -> PolicySide:
        return PolicySide(self, self.studied.rules, seat, self.reads)

    def _ask_bot(self, positions: Positions) -> Floats:
        ask = self.studied.mixes_in_arrays if self.studied.takes_arrays else self._ask_in_views
        rows = np.empty((positions.size, self.studied.rules.cards))
        for part in slices(positions.size, FEW_POSITIONS if self.studied.takes_arrays else _VIEWS_AT_ONCE):
            try:
                rows[part] = ask(positions.take(part))
            finally:  # also after an error, which the missing part of the view may have caused
                if self.studied.reads > self.reads:
                    raise _ReadMore
        return rows

    def _ask_in_views(self, positions: Positions) -> Floats:
        rules = self.studied.rules
        deck = rules.deck
        mixes = self.studied.mixes(list(_views(positions, rules)))
        return np.array([[mix.get(card, 0.0) for card in deck] for mix in mixes])


def _views(positions: Positions, rules: Rules) -> Iterator[View]:
    columns = [column.tolist() for column in positions]
    for mine, theirs, prizes, showing, lead, pot in zip(*columns, strict=True):
        yield bare_view(rules, _cards_in(mine), _cards_in(theirs), _cards_in(prizes), showing, lead, pot)


def with_policies(players: Sequence[StudiedPlayer], work: Callable[..., Result]) -> Result:
    """Call `work` with a `StudiedPolicy` for each player, and again whenever one of them turns out to read more."""
    while True:
        for studied in players:
            _check_positional(studied)
        try:
            result = work(*map(StudiedPolicy, players))
        except _ReadMore:
            continue
        for studied in players:
            studied.check_steady()
            studied.confirm_positional()
            _check_positional(studied)
        return result


def _check_positional(studied: StudiedPlayer) -> None:
    name = studied.player.name
    if studied.remembers:
        raise NotExact(f"{name} keeps state within a game, so its mix depends on more than the position")
    if studied.reads == Reads.HISTORY:
        may_be_scores = scores_reveal(studied.rules) == Reads.HISTORY and not studied.is_program
        also = " or the scores (use view.lead)" if may_be_scores else ""
        raise NotExact(f"{name} reads the history{also}, so its mix depends on more than the position")
    if not studied.positional:
        raise NotExact(f"{name} may keep state (set `positional = True` on a class that keeps none)")

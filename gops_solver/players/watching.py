"""Noticing what a bot looks at.

A bot that has read only its hand and the prize would have answered alike whatever else the view held, so one
answer serves all those positions. A bot that reads the history has no one answer for a position.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any

from gops_solver.game.rules import Rules, can_discard, has_pot
from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.callables import bids_of


class Reads(IntEnum):
    """The most that a bot has looked at so far. Each level includes those before it."""

    HAND = 0  # and the prize showing
    PRIZES = 1
    THEIR_HAND = 2  # and the pot
    LEAD = 3
    HISTORY = 4


def scores_reveal(rules: Rules) -> Reads:
    """The scores tell how much was discarded, which the position does not."""
    return Reads.HISTORY if can_discard(rules) else Reads.LEAD


class Watcher:
    """The bot, shown views that raise `reads` as their fields are read. It serves one set of rules."""

    def __init__(self, bot: Bot) -> None:
        self.reads = Reads.HAND
        self._bot = bot
        self._watched_view: type[View] | None = None

    def __call__(self, view: View) -> Bid:
        return self._bot(self._watched(view))

    def bids(self, views: Sequence[View]) -> Iterator[Bid]:
        return bids_of(self._bot, [self._watched(view) for view in views])

    def note(self, rules: Rules, field: str) -> None:
        """Count a field as read, for a bot that was shown it in an array and not in a view."""
        self.reads = max(self.reads, _reveals(rules).get(field, Reads.HAND))

    def _watched(self, view: View) -> View:
        if self._watched_view is None:
            self._watched_view = _watched_view(self, view.rules)
        return self._watched_view(
            view.rules, view.hands, view.prizes, view.showing, view.scores, view.pot, view.history
        )


def _reveals(rules: Rules) -> dict[str, Reads]:
    return {
        "prizes": Reads.PRIZES,
        "theirs": Reads.THEIR_HAND,
        "hands": Reads.THEIR_HAND,
        "pot": Reads.THEIR_HAND if has_pot(rules) else Reads.HAND,
        "lead": Reads.LEAD,
        "scores": scores_reveal(rules),
        "history": Reads.HISTORY,
    }


def _watched_view(watcher: Watcher, rules: Rules) -> type[View]:
    reveals = _reveals(rules)
    unseen = object.__getattribute__

    class WatchedView(View):
        __slots__ = ()

        def __getattribute__(self, name: str) -> Any:
            if name in reveals and reveals[name] > watcher.reads:
                watcher.reads = reveals[name]
            # The properties of `View` would read `hands` and `scores`, which reveal more than these two do.
            if name == "mine":
                return unseen(self, "hands")[0]
            if name == "lead":
                mine, theirs = unseen(self, "scores")
                return int(mine - theirs)
            return unseen(self, name)

    return WatchedView

"""What is found out about a bot: what it looks at, and whether it changes.

A bot that has read only its hand and the prize would have answered alike whatever else the view held, so one
answer serves all those positions. A bot that reads the history has no one answer for a position.
"""

from collections.abc import Callable, Iterable
from enum import Flag, IntEnum, auto
from typing import Any

from gops_solver.game.rules import Rules, can_discard, has_pot
from gops_solver.game.scoring import lead_counts
from gops_solver.game.view import View


class Reads(IntEnum):
    """The most that a bot has looked at so far. Each level includes those before it."""

    HAND = 0  # and the prize showing
    PRIZES = 1
    THEIR_HAND = 2  # and the pot
    LEAD = 3
    HISTORY = 4


class Change(Flag):
    """What has changed in a bot while it was watched. Any of these rules out an exact figure."""

    NOTHING = 0
    DRAWS = auto()
    """It has drawn random numbers."""
    NOTES = auto()
    """Something that it keeps has changed."""
    UNSEEN = auto()
    """Its state cannot be looked at."""


def _levels(rules: Rules) -> dict[str, Reads]:
    """By the name of a field of `View` or `Batch`."""
    return {
        "prizes": Reads.PRIZES,
        "pot": Reads.THEIR_HAND if has_pot(rules) else Reads.HAND,
        "lead": Reads.LEAD,
        "scores": Reads.HISTORY if can_discard(rules) else Reads.LEAD,  # they tell how much was discarded
        **dict.fromkeys(["theirs", "hands", "rivals"], Reads.THEIR_HAND),
        **dict.fromkeys(["history", "past_prizes", "past_bids", "all_past_bids", "outcomes"], Reads.HISTORY),
    }


def reads_of(fields: Iterable[str], rules: Rules) -> Reads:
    levels = _levels(rules)
    return max((levels.get(field, Reads.HAND) for field in fields), default=Reads.HAND)


def equilibrium_reads(rules: Rules) -> Reads:
    return Reads.LEAD if lead_counts(rules) else Reads.THEIR_HAND


def watching(rules: Rules, fields_read: set[str]) -> Callable[[View], View]:
    """Makes copies of views that add the name of a field to `fields_read` when it is read."""
    levels = _levels(rules)
    unseen = object.__getattribute__

    class WatchedView(View):
        __slots__ = ()

        def __getattribute__(self, name: str) -> Any:
            if name in levels:
                fields_read.add(name)
            # The properties of `View` would read `hands` and `scores`, which tell more than these two do.
            if name == "mine":
                return unseen(self, "hands")[0]
            if name == "lead":
                mine, theirs = unseen(self, "scores")
                return round(mine - theirs)
            return unseen(self, name)

    return lambda view: WatchedView(
        view.rules, view.hands, view.prizes, view.showing, view.scores, view.pot, view.history
    )

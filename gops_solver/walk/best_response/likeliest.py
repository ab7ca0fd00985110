"""The likeliest lines of play between a reply and a studied player.

The walk cannot serve here: a line keeps its history, which the player may read, and the deck may be of any size.
"""

import heapq
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from gops_solver.game.position import first_position
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.view import View, next_views, their_view, view_of
from gops_solver.players.player import Mix
from gops_solver.walk.best_response.replies import Reply
from gops_solver.walk.studied import StudiedPlayer

LINES_A_ROUND = 200


class LineOfPlay(NamedTuple):
    """A game so far, from the reply's side, and the chance of its coming to this."""

    view: View
    chance: float


class PlayedLine(NamedTuple):
    """A line, with what both sides do next."""

    view: View
    chance: float
    bid: int
    their_mix: Mix


def first_lines(rules: Rules) -> list[LineOfPlay]:
    showable = can_show(rules, rules.deck)
    return [LineOfPlay(view_of(first_position(rules, prize), rules), 1 / len(showable)) for prize in showable]


def play_lines(lines: Sequence[LineOfPlay], reply: Reply, studied: StudiedPlayer) -> list[PlayedLine]:
    mixes = studied.mixes([their_view(line.view, line.view.showing) for line in lines])
    return [PlayedLine(view, chance, reply(view), mix) for (view, chance), mix in zip(lines, mixes, strict=True)]


def next_lines(played: Sequence[PlayedLine], studied: StudiedPlayer) -> list[LineOfPlay]:
    """The likeliest lines a round later. Those that the player cannot tell apart are merged."""
    lines: dict[Hashable, LineOfPlay] = {}
    for view, chance, bid, mix in played:
        for their_bid, probability in mix.items():
            views = next_views(view, bid, their_bid)
            for later in views:
                key = _position_of(later) if studied.positional else later
                chance_before = lines[key].chance if key in lines else 0.0
                lines[key] = LineOfPlay(later, chance_before + chance * probability / len(views))
    return heapq.nlargest(LINES_A_ROUND, lines.values(), key=lambda line: line.chance)


def _position_of(view: View) -> Hashable:
    """What `view.position` holds, without the time that its checks take."""
    return view.hands, view.prizes, view.showing, view.lead, view.pot

"""Where a player loses what it loses to a reply.

A game's solved value starts at 0 and ends at its result. So the reply's gain is the sum, over the positions of
their games, of the chance of the position times the value that changes hands there. The likeliest are priced here.
"""

import heapq
from collections.abc import Hashable
from dataclasses import dataclass

from gops_solver.errors import NotSolved
from gops_solver.game.position import Position, first_position, swap_seats
from gops_solver.game.rules import can_show
from gops_solver.game.view import View, view_of
from gops_solver.players.best_response.lookahead import edges, next_views, their_mix
from gops_solver.players.best_response.replies import Reply
from gops_solver.players.best_response.subject import Subject
from gops_solver.tablebase.probe import Tablebase

POSITIONS_A_ROUND = 200

_NOTICEABLE = 1e-7


@dataclass(frozen=True)
class Decision:
    """A position from the graded player's side, and what its mix gives away there."""

    position: Position
    mix: dict[int, float]
    equilibrium: dict[int, float]
    reply: int
    """The card that the best response bids."""
    loss: float
    """How far the solved value falls, on average, when the mix meets that card."""
    chance: float
    """Of a game coming here, along the lines that were followed."""
    cost: float
    """Loss times chance: this decision's share of the exploitability."""


def costly_decisions(subject: Subject, reply: Reply, tablebase: Tablebase) -> tuple[list[Decision], int]:
    """The decisions that cost something, the costliest first, and how many rounds the solved values covered."""
    rules, decisions = subject.rules, []
    opening = can_show(rules, rules.deck)
    likeliest = [(1 / len(opening), view_of(first_position(rules, prize), rules)) for prize in opening]
    priced = 0
    while priced < rules.cards:
        try:
            strategies = [tablebase.strategy(view.position, max_seconds=0) for _, view in likeliest]
        except NotSolved:
            break
        following: dict[Hashable, tuple[float, View]] = {}
        for (chance, view), strategy in zip(likeliest, strategies, strict=True):
            bid, mix = reply(view), their_mix(view, subject, view.showing)
            if (loss := edges(strategy, mix)[bid]) > _NOTICEABLE + 2 * strategy.error_bound:
                position = swap_seats(view.position)
                solved = tablebase.strategy(position, max_seconds=0).mine
                decisions.append(Decision(position, mix, solved, bid, loss, chance, loss * chance))
            for card, probability in mix.items() if len(view.mine) > 1 else ():
                for later in (views := list(next_views(view, bid, card))):
                    key = (later.hands, later.prizes, later.showing, later.lead, later.pot)
                    before = following.get(merged := key if subject.positional else later, (0.0, later))[0]
                    following[merged] = before + chance * probability / len(views), later
        likeliest = heapq.nlargest(POSITIONS_A_ROUND, following.values(), key=lambda found: found[0])
        priced += 1
    return sorted(decisions, key=lambda decision: -decision.cost), priced

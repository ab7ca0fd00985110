"""What a player knows of the other hand: for each card that it has bid, how that round came out.

Knowledge is packed into one number, with two bits for each card. As in `scoring`, `Numbers` is one integer or an array.
"""

from functools import cache

import numpy as np

from gops_solver.game.arrays import Bools
from gops_solver.game.scoring import LOST, TIED, WON, Numbers

NOTHING = 0
"""The knowledge before the first bid."""

_BITS = 2
_IN_HAND = 0


def _mark(outcome: Numbers) -> Numbers:
    return outcome - LOST + 1


def _mark_on(knowledge: Numbers, card: Numbers) -> Numbers:
    return knowledge >> _BITS * (card - 1) & (1 << _BITS) - 1


def after(knowledge: Numbers, bid: Numbers, outcome: Numbers) -> Numbers:
    return knowledge | _mark(outcome) << _BITS * (bid - 1)


def holds(knowledge: Numbers, card: Numbers) -> Numbers:
    return _mark_on(knowledge, card) == _IN_HAND


def came_out(knowledge: Numbers, card: Numbers, outcome: int) -> Numbers:
    return _mark_on(knowledge, card) == _mark(outcome)


def _finds_cards_for(knowledge: Numbers, outcome: int, cards: range) -> Numbers:
    """Whether each bid with that outcome can have met a card of theirs that comes earlier in `cards`."""
    spare = 0
    found = True
    for card in cards:
        spare = spare - came_out(knowledge, card, outcome)
        found = found & (spare >= 0)
        spare = spare + 1 - came_out(knowledge, card, TIED)
    return found


def is_possible(knowledge: Numbers, cards: int) -> Numbers:
    """Whether any bids of theirs give these outcomes. My wins take their lowest cards, and my losses their highest."""
    rising = range(1, cards + 1)
    return _finds_cards_for(knowledge, WON, rising) & _finds_cards_for(knowledge, LOST, rising[::-1])


@cache
def possible(cards: int) -> Bools:
    """`is_possible` for all knowledge of this deck."""
    table: Bools = is_possible(np.arange(1 << _BITS * cards), cards)
    return table

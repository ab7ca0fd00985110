"""Slots: how arrays and bit masks tell prizes apart, since two may be equal.

The deck's prizes, in rising order, fill the slots from 1 on, so in the ordinary deck a prize is its own slot.
All that users see names a prize by its value. Of equal prizes, the lowest slot is taken to go first.
"""

from collections.abc import Iterable
from functools import lru_cache

from gops_solver.game.cards import Cards, from_mask, to_mask
from gops_solver.game.prizes import Prizes
from gops_solver.game.rules import Rules, can_show


def prizes_in(rules: Rules, mask: int) -> Prizes:
    slots = from_mask(mask)
    if rules.prize_deck is None:
        return slots
    deck = rules.prizes
    return tuple([deck[slot - 1] for slot in slots])


def prize_in(rules: Rules, slot: int) -> int:
    return slot if rules.prize_deck is None else rules.prizes[slot - 1]


def slots_in_turn(rules: Rules, order: Iterable[int]) -> Cards:
    """For prizes in the order in which they show, from the start of a game."""
    if rules.prize_deck is None:
        return tuple(order)
    deck = rules.prizes
    order = list(order)
    return tuple([1 + deck.index(prize) + order[:at].count(prize) for at, prize in enumerate(order)])


@lru_cache(maxsize=2**16)
def prize_mask(rules: Rules, left: Prizes) -> int:
    """For the prizes that are left."""
    if rules.prize_deck is None:
        return to_mask(left)
    return to_mask(slot_showing(rules, left, prize) + left[:at].count(prize) for at, prize in enumerate(left))


def slot_showing(rules: Rules, left: Prizes, showing: int | None) -> int:
    """The slot of one of the prizes left, or 0 between rounds."""
    if showing is None or rules.prize_deck is None:
        return showing or 0
    deck = rules.prizes
    return 1 + deck.index(showing) + deck.count(showing) - left.count(showing)


def slots_that_can_show(rules: Rules, mask: int) -> Cards:
    """`can_show` for a bit mask."""
    slots = from_mask(mask)
    if rules.order == "random":
        return slots
    left = prizes_in(rules, mask)
    return tuple(slots[left.index(prize)] for prize in can_show(rules, left))

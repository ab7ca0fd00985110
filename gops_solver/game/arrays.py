"""Many positions at once, as NumPy arrays, and the sets of cards in them. Prizes go by their slots: see `slots.py`."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game import scoring
from gops_solver.game.cards import MAX_CARDS, from_mask, to_mask
from gops_solver.game.position import MAX_LEAD, Position, check_position, possible_pots
from gops_solver.game.rules import Rules, has_pot
from gops_solver.game.slots import prize_in, prize_mask, prizes_in, slot_showing, slots_that_can_show
from gops_solver.support.errors import InputError

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]

_FIELD_BITS = MAX_CARDS  # room for a bit mask, a pot or a card, where several are packed into one number to sort by


def card_masks(cards: Ints) -> Ints:
    """Each card as a bit mask of its own."""
    return 1 << (cards - 1)


def held(masks: Ints, rules: Rules) -> Bools:
    """Bit masks as rows with a column for each card of the deck."""
    return _held_by_mask(rules.cards).take(masks, axis=0)


@cache
def _held_by_mask(deck_size: int) -> Bools:
    return (np.arange(1 << deck_size)[:, None] >> np.arange(deck_size) & 1).astype(bool)


def cards_in(masks: Ints, rules: Rules) -> NDArray[np.int8]:
    """Equally large sets of cards, each as a row of its cards in rising order."""
    return cards_by_mask(rules.cards).take(masks, axis=0)[:, : int(masks[0]).bit_count()]


@cache
def cards_by_mask(deck_size: int) -> NDArray[np.int8]:
    """For each bit mask, its cards in rising order, and then the other cards."""
    return 1 + np.argsort(~_held_by_mask(deck_size), axis=1, kind="stable").astype(np.int8)


def places_in(cards: Ints, hands: Ints) -> Ints:
    """Of each card in its hand, from 0."""
    lower_cards = hands & (card_masks(cards) - 1)
    places: Ints = np.bitwise_count(lower_cards).astype(np.int64)
    return places


def by_card(by_place: Floats, hands: Ints, rules: Rules) -> Floats:
    """From a column for each card of the hand to one for each card of the deck."""
    figures = np.zeros((len(hands), rules.cards))
    figures[held(hands, rules)] = by_place.ravel()
    return figures


def by_place(by_card: Floats, hands: Ints, rules: Rules) -> Floats:
    """From a column for each card of the deck to one for each card of the hand."""
    return by_card[held(hands, rules)].reshape(len(hands), -1)


def prizes_at(rules: Rules, slots: scoring.Numbers) -> scoring.Numbers:
    """The prize in each slot, and 0 for none."""
    return slots if rules.prize_deck is None else np.array((0, *rules.prizes))[slots]


def _slots_holding(rules: Rules, left: Ints, prizes: Ints) -> Ints:
    """For each bit mask, the lowest of its slots that holds that prize, or 0 if none does."""
    holds_it = held(left, rules) & (np.array(rules.prizes) == prizes[:, None])
    slots: Ints = (holds_it.argmax(axis=1) + 1) * holds_it.any(axis=1)
    return slots


def at_stake(rules: Rules, showing: scoring.Numbers, pot: scoring.Numbers) -> scoring.Numbers:
    """For the slots that show."""
    return prizes_at(rules, showing) + pot


@lru_cache(maxsize=16)
def sums_by_mask(by_slot: tuple[int, ...]) -> Ints:
    sums = np.zeros(1, np.int64)
    for figure in by_slot:  # the masks with this bit follow all those without it
        sums = np.concatenate([sums, sums + figure])
    return sums


def points_in_masks(rules: Rules, prizes: scoring.Numbers, pot: scoring.Numbers = 0) -> scoring.Numbers:
    """`scoring.points_in_play` for each bit mask, or for a single one."""
    return sums_by_mask(tuple(map(abs, rules.prizes)))[prizes] + abs(pot) * (prizes != 0)


def can_show_masks(rules: Rules, prizes: Ints) -> Ints:
    """`can_show` from bit masks to bit masks."""
    if rules.order == "random":
        return prizes
    sets, set_of_row = np.unique(prizes, return_inverse=True)
    masks = [to_mask(slots_that_can_show(rules, mask)) for mask in sets.tolist()]
    return np.array(masks, np.int64)[set_of_row]


class Positions(NamedTuple):
    """The fields of `Position` as equally long columns.

    Hands and prizes are bit masks, and `showing` is a slot, or 0 between rounds. `len` counts the columns; `size`
    counts the rows.
    """

    mine: Ints
    theirs: Ints
    prizes: Ints
    showing: Ints
    lead: Ints
    pot: Ints

    @classmethod
    def first(cls, rules: Rules, games: int = 1) -> "Positions":
        """The start of so many games, before a prize is turned up."""
        deck = np.full(games, to_mask(rules.deck), np.int64)
        zero = np.zeros(games, np.int64)
        return cls(deck, deck, deck, zero, zero, zero)

    @classmethod
    def of(cls, position: Position, rules: Rules) -> "Positions":
        """A single row."""
        masks = to_mask(position.mine), to_mask(position.theirs), prize_mask(rules, position.prizes)
        showing = slot_showing(rules, position.prizes, position.showing)
        return cls(*np.array([[*masks, showing, position.lead, position.pot]], np.int64).T)

    @classmethod
    def joined(cls, *parts: "Positions") -> "Positions":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.mine)

    def at(self, row: int, rules: Rules) -> Position:
        mine, theirs, prizes, slot, lead, pot = (int(column[row]) for column in self)
        showing = prize_in(rules, slot) if slot else None
        return Position(from_mask(mine), from_mask(theirs), prizes_in(rules, prizes), showing, lead, pot)

    def take(self, rows: slice | Ints | Bools) -> "Positions":
        return Positions(*(column[rows] for column in self))

    def swapped(self) -> "Positions":
        """The same positions from the other seat."""
        return self._replace(mine=self.theirs, theirs=self.mine, lead=-self.lead)

    def showable(self, rules: Rules) -> Bools:
        """For each position between rounds and each prize of the deck, whether that prize can show next."""
        return held(can_show_masks(rules, self.prizes), rules)

    def turned_up(self, rules: Rules) -> tuple["Positions", Ints]:
        """Each position between rounds with each prize that can show, and the row that each comes from."""
        rows, columns = np.nonzero(self.showable(rules))
        return self.take(rows)._replace(showing=columns + 1), rows

    def after_bids(self, rules: Rules, my_bids: Ints, their_bids: Ints) -> "Positions":
        """The positions when the round is over and the next prize is not yet showing."""
        outcomes = scoring.outcome_of(my_bids, their_bids)
        swings, pots = scoring.settle_duel(rules, outcomes, at_stake(rules, self.showing, self.pot))
        return Positions(
            mine=self.mine ^ card_masks(my_bids),
            theirs=self.theirs ^ card_masks(their_bids),
            prizes=self.prizes ^ card_masks(self.showing),
            showing=np.zeros_like(self.showing),
            lead=self.lead + swings,
            pot=pots,
        )

    def with_counted_lead(self, rules: Rules) -> "Positions":
        """With a lead of 0 where it does not count, so that positions which are played alike are equal."""
        return self._replace(lead=scoring.counted_lead(rules, self.lead))

    def decided(self, rules: Rules) -> Bools:
        decided: Bools = scoring.is_decided(rules, points_in_masks(rules, self.prizes, self.pot), self.lead)
        return decided

    def distinct(self) -> tuple["Positions", Ints]:
        """The different positions, and for each row its place among them."""
        if self.size == 1:
            return self, np.zeros(1, np.int64)
        cards = self.mine << 2 * _FIELD_BITS | self.theirs << _FIELD_BITS | self.prizes
        numbers = (self.lead << 2 * _FIELD_BITS) + (self.pot << _FIELD_BITS) + self.showing
        order = np.lexsort((numbers, cards))
        is_new = np.ones(self.size, bool)
        is_new[1:] = (np.diff(cards[order]) != 0) | (np.diff(numbers[order]) != 0)
        places = np.empty_like(order)
        places[order] = np.cumsum(is_new) - 1
        return self.take(order[is_new]), places


def checked_positions(given: Positions, rules: Rules) -> Positions:
    """From a caller's positions, in which `showing` is a prize's value. The first that is not allowed is refused."""
    mine, theirs, prizes, showing, lead, pot = given
    if len(outside := np.flatnonzero(prizes >> rules.cards)):
        remedy = f"A mask has a bit for each of the {rules.cards} prizes, the lowest first."
        raise InputError(f"Position {outside[0]}: a prize is not in a deck of {rules.cards} cards.", remedy)
    slots = _slots_holding(rules, can_show_masks(rules, prizes), showing)
    sizes = np.bitwise_count(prizes)
    pots = possible_pots(rules) if has_pot(rules) else range(1)
    allowed = (
        (np.bitwise_count(mine) == sizes)
        & (np.bitwise_count(theirs) == sizes)
        & ((mine | theirs) >> rules.cards == 0)
        & (slots != 0)
        & (lead >= -MAX_LEAD)
        & (lead <= MAX_LEAD)
        & (pot >= pots[0])
        & (pot <= pots[-1])
    )
    if not allowed.all():
        row = int(allowed.argmin())
        try:  # the checks of a single position say what is wrong with it
            hands = from_mask(int(mine[row])), from_mask(int(theirs[row]))
            left = prizes_in(rules, int(prizes[row]))
            check_position(Position(*hands, left, showing[row], lead[row], pot[row]), rules)
        except InputError as error:
            raise error.within(f"Position {row}: ") from error
    return given._replace(showing=slots)

"""Rules of thumb. A function marked `@heuristic` is a built-in player, listed with its docstring's first line.

It names what it needs among `mine`, `rivals`, `prizes`, `showing`, `pot` and `rules`, and gives the cards that it draws
among evenly. Sets of cards are bit masks, for one game or in an array for many, so the text uses operators alone.
Each must bid legally from any position, with two players or three. With other prizes than 1 to n, it is shown each
prize as its rank in size.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, reduce
from operator import or_
from typing import Any

import numpy as np

from gops_solver.game.arrays import Floats, Ints, at_stake, held
from gops_solver.game.cards import MAX_CARDS, from_mask, to_mask
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import Numbers
from gops_solver.game.slots import prize_mask, slot_showing
from gops_solver.game.view import Mix, View
from gops_solver.game.views import Views
from gops_solver.players.player import Bot
from gops_solver.players.reads import reads_of

CardSet = Numbers
Heuristic = Callable[..., CardSet]

HEURISTICS: list[Heuristic] = []


def heuristic(rule: Heuristic) -> Heuristic:
    HEURISTICS.append(rule)
    return rule


@heuristic
def random(mine: CardSet) -> CardSet:
    """Bids any card in its hand, each as likely as the others."""
    return mine


@heuristic
def matching(mine: CardSet, showing: Numbers) -> CardSet:
    """Bids the card that equals the prize: the best reply to random (Ross, 1971)."""
    return _lowest(_either(_above(mine, showing - 1), _highest(mine)))


@heuristic
def highest(mine: CardSet) -> CardSet:
    """Bids its highest card."""
    return _highest(mine)


@heuristic
def lowest(mine: CardSet) -> CardSet:
    """Bids its lowest card."""
    return _lowest(mine)


@heuristic
def one_above(mine: CardSet, showing: Numbers) -> CardSet:
    """Bids one above the prize, and its ace on the top prize: the best reply to matching."""
    return _lowest(_either(_above(mine, showing), mine))


@heuristic
def rank_matching(mine: CardSet, prizes: CardSet, showing: Numbers, pot: Numbers) -> CardSet:
    """Bids its k-th highest card on the k-th highest prize left, counting the pot into the prize.

    Without a pot it keeps its hand equal to the prizes, and so plays as `matching` does.
    """
    others = prizes ^ (1 << showing - 1)
    rank = _count(others ^ _above(others, showing + pot - 1))
    return _lowest(_from_place(mine, rank))


@heuristic
def saving(mine: CardSet, showing: Numbers, pot: Numbers, rules: Rules) -> CardSet:
    """Saves its high cards for the high prizes, and throws its lowest card at the rest.

    A prize in the upper half of the deck gets any of the high cards, at random.
    """
    half = rules.cards // 2
    high_cards = _either(_above(mine, half), _highest(mine))
    return _either(high_cards * (showing + pot > half), _lowest(mine))


@heuristic
def counting(mine: CardSet, rivals: Sequence[CardSet], prizes: CardSet, showing: Numbers) -> CardSet:
    """Counts the cards that the others have left, and wins as cheaply as it safely can.

    With k cards that nobody can match, it takes each of the k best prizes with the cheapest of them. On any other
    prize it spends at most one rank more than the prize has: enough to beat their card of the prize's rank if it
    can, and otherwise just enough to beat their lowest.
    """
    rank = _count(prizes ^ _above(prizes, showing - 1))
    unmatched = _beating(mine, rivals)
    is_sure = rank >= _count(mine ^ unmatched)
    affordable = mine & ~unmatched & ~_from_place(mine, rank + 2)
    beating_the_rank = _beating(affordable, [_lowest(_from_place(hand, rank)) for hand in rivals])
    beating_the_lowest = _beating(affordable, [_lowest(hand) for hand in rivals])
    return _lowest(_either(unmatched * is_sure, beating_the_rank, beating_the_lowest, affordable))


def _either(cards: CardSet, *others: CardSet) -> CardSet:
    """The first of these sets that is not empty."""
    for other in others:
        cards = cards + other * (cards == 0)
    return cards


def _lowest(cards: CardSet) -> CardSet:
    return cards & -cards


def _highest(cards: CardSet) -> CardSet:
    if isinstance(cards, int):
        return 1 << cards.bit_length() >> 1
    for shift in (1, 2, 4, 8):  # fills in every card below it
        cards = cards | cards >> shift
    return cards ^ cards >> 1


def _above(cards: CardSet, card: Numbers) -> CardSet:
    return cards >> card << card


def _beating(cards: CardSet, rivals: Sequence[CardSet]) -> CardSet:
    """Those that are above all cards of the rivals."""
    return cards & -2 * _highest(reduce(or_, rivals))


def _count(cards: CardSet) -> Numbers:
    return cards.bit_count() if isinstance(cards, int) else np.bitwise_count(cards).astype(np.int64)


def _from_place(cards: CardSet, place: Numbers) -> CardSet:
    """Without so many of the lowest."""
    for dropped in range(place if isinstance(place, int) else MAX_CARDS):
        cards = cards & cards - (dropped < place)
    return cards


def needs_of(rule: Heuristic) -> list[str]:
    return list(inspect.signature(rule).parameters)


_mask_of = cache(to_mask)
_IN_ONE_VIEW: dict[str, Callable[[View], Any]] = {
    "mine": lambda view: _mask_of(view.hands[0]),
    "rivals": lambda view: [_mask_of(hand) for hand in view.hands[1:]],
    "prizes": lambda view: _mask_of(view.prizes),
    "showing": lambda view: view.showing,
    "pot": lambda view: view.pot,
    "rules": lambda view: view.rules,
}


class HeuristicBot(Bot):
    def __init__(self, rule: Heuristic, rules: Rules) -> None:
        self._rule = rule
        self._needs = needs_of(rule)
        self._readers = [_IN_ONE_VIEW[need] for need in self._needs]
        self.reads = reads_of(self._needs, rules)

    def mixes(self, views: Views) -> Floats:
        views = ranked_views(views)
        arguments = [views.hands[1:] if need == "rivals" else getattr(views, need) for need in self._needs]
        cards: Ints = self._rule(*arguments)
        return _even_mixes(views.rules.cards).take(cards, axis=0)

    def __call__(self, view: View) -> Mix:
        view = ranked_view(view)
        return _even_mix(self._rule(*[read(view) for read in self._readers])).copy()


def ranked_views(views: Views) -> Views:
    """With the prizes left and the pot as `_by_rank` has them."""
    if views.rules.prize_deck is None:
        return views
    prizes, showing, pot = _by_rank(views.rules, views.prizes, views.showing, views.pot)
    return replace(views, prizes=prizes, showing=showing, pot=pot)


def ranked_view(view: View) -> View:
    rules = view.rules
    if rules.prize_deck is None:
        return view
    slot = slot_showing(rules, view.prizes, view.showing)
    prizes, showing, pot = map(int, _by_rank(rules, prize_mask(rules, view.prizes), slot, view.pot))
    return replace(view, prizes=from_mask(prizes), showing=showing, pot=pot)


def _by_rank(rules: Rules, prizes: CardSet, showing: Numbers, pot: Numbers) -> tuple[CardSet, Numbers, Numbers]:
    """As if the prizes were 1 to n. The pot is what takes the prize showing to the rank of the stake's size."""
    sizes, rank_of_slot, ranks_by_mask = _ranks_in_size(rules)
    rank = rank_of_slot[showing - 1]
    rank_of_stake = 1 + sizes.searchsorted(abs(at_stake(rules, showing, pot)))
    return ranks_by_mask[prizes], rank, (rank_of_stake - rank) * (pot != 0)


@lru_cache(maxsize=8)
def _ranks_in_size(rules: Rules) -> tuple[Ints, Ints, Ints]:
    """The sizes in rising order, each slot's rank, and each mask's ranks. Equal prizes start from their lowest rank."""
    by_size = sorted(rules.prizes, key=abs)
    masks = np.arange(1 << rules.cards)
    ranks = np.zeros_like(masks)
    for prize in set(by_size):
        slots = to_mask(slot for slot in rules.deck if rules.prizes[slot - 1] == prize)
        ranks |= (1 << _count(masks & slots)) - 1 << by_size.index(prize)
    return np.abs(by_size), np.array([1 + by_size.index(prize) for prize in rules.prizes]), ranks


@cache
def _even_mix(mask: int) -> Mix:
    return dict.fromkeys(from_mask(mask), 1 / mask.bit_count())


@cache
def _even_mixes(deck_size: int) -> Floats:
    """By bit mask."""
    masks = np.arange(1 << deck_size)
    mixes: Floats = held(masks, Rules(deck_size)) / np.bitwise_count(masks).clip(1)[:, None]
    return mixes

"""Rules of thumb. A function marked `@heuristic` is a built-in player, listed with its docstring's first line.

Each must bid legally from any position, with two players or three.
"""

from bisect import bisect_left, bisect_right

from gops_solver.game.cards import Cards
from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.player import evenly

HEURISTICS: list[Bot] = []
NEED_THEIR_HAND: list[Bot] = []


def heuristic(bot: Bot) -> Bot:
    HEURISTICS.append(bot)
    return bot


def needs_their_hand(bot: Bot) -> Bot:
    """Such a heuristic is refused when bids are hidden."""
    NEED_THEIR_HAND.append(bot)
    return bot


def _at_least(hand: Cards, wanted: int) -> int:
    """That card, else the next one up, else the highest."""
    return hand[min(bisect_left(hand, wanted), len(hand) - 1)]


def _cheapest_above(hand: Cards, rival: int) -> int:
    """The lowest card that beats the rival, else the lowest of all."""
    place = bisect_right(hand, rival)
    return hand[place] if place < len(hand) else hand[0]


@heuristic
def random(view: View) -> Bid:
    """Bids any card in its hand, each as likely as the others."""
    return evenly(view.mine)


@heuristic
def matching(view: View) -> Bid:
    """Bids the card that equals the prize: the best reply to random (Ross, 1971)."""
    return _at_least(view.mine, view.showing)


@heuristic
def highest(view: View) -> Bid:
    """Bids its highest card."""
    return view.mine[-1]


@heuristic
def lowest(view: View) -> Bid:
    """Bids its lowest card."""
    return view.mine[0]


@heuristic
def one_above(view: View) -> Bid:
    """Bids one above the prize, and its ace on the top prize: the best reply to matching."""
    return _cheapest_above(view.mine, view.showing)


@heuristic
def rank_matching(view: View) -> Bid:
    """Bids its k-th highest card on the k-th highest prize left, counting the pot into the prize.

    Without a pot it keeps its hand equal to the prizes, and so plays as `matching` does.
    """
    rank = bisect_left(view.prizes, view.showing + view.pot)
    if view.pot:
        rank -= 1  # the prize showing was counted among those below its own sum with the pot
    return view.mine[rank]


@heuristic
def saving(view: View) -> Bid:
    """Saves its high cards for the high prizes, and throws its lowest card at the rest.

    A prize in the upper half of the deck gets any of the high cards, at random.
    """
    half = view.rules.cards // 2
    if view.showing + view.pot <= half:
        return view.mine[0]
    high_cards = view.mine[bisect_right(view.mine, half) :]
    return evenly(high_cards or view.mine[-1:])


@heuristic
@needs_their_hand
def counting(view: View) -> Bid:
    """Counts the cards that the others have left, and wins as cheaply as it safely can.

    With k cards that nobody can match, it takes each of the k best prizes with the cheapest of them. On any other
    prize it spends at most one rank more than the prize has: enough to beat their card of the prize's rank if it
    can, and otherwise just enough to beat their lowest.
    """
    mine = view.mine
    rank = view.prizes.index(view.showing)
    # Two rivals are taken as one, who holds the higher of their cards at each rank.
    theirs = view.theirs if len(view.hands) == 2 else tuple(map(max, *view.hands[1:]))
    matchable = bisect_right(mine, theirs[-1])
    if rank >= matchable:
        return mine[matchable]
    affordable = mine[: min(rank + 2, matchable)]
    to_beat = theirs[rank] if affordable[-1] > theirs[rank] else theirs[0]
    return _cheapest_above(affordable, to_beat)

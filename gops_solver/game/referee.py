"""The course of one game: who holds what, who may see what, and the score."""

from collections.abc import Sequence
from functools import lru_cache
from operator import add
from random import Random

from gops_solver.errors import InputError, quoted
from gops_solver.game.cards import Cards, card_name, card_names, without
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import settle
from gops_solver.game.view import Round, View


def deal(rules: Rules, chance: Random) -> Cards:
    """The prizes in the order in which they will show."""
    left, order = rules.deck, []
    while left:
        candidates = can_show(rules, left)
        # Only `random()` is promised to give the same numbers in every version of Python.
        order.append(prize := candidates[int(chance.random() * len(candidates))])
        left = without(left, prize)
    return tuple(order)


def check_seats(seats: int) -> None:
    if seats not in (2, 3):
        raise InputError(f"A game has two or three players, not {seats}: a deck has three suits beside the prizes.")


@lru_cache(maxsize=2**14)  # finding a round is quicker than making one
def _round(prize: int, bids: tuple[int, ...], seat: int) -> Round:
    return Round(prize, bids[seat:] + bids[:seat])


class Game:
    """A game in progress. It knows the order of the prizes, so hand a player only its `view`."""

    def __init__(self, rules: Rules, order: Cards, seats: int = 2) -> None:
        check_seats(seats)
        self.rules = rules
        self.order = order
        self.prizes = rules.deck
        self.hands: tuple[Cards, ...] = (self.prizes,) * seats
        self.scores: tuple[float, ...] = (0,) * seats
        self.pot = 0
        # Each seat sees its own bid first. Growing the histories apart spares every view from turning them round.
        self._histories: list[tuple[Round, ...]] = [()] * seats

    @property
    def history(self) -> tuple[Round, ...]:
        """The finished rounds, with the bids in seat order."""
        return self._histories[0]

    @property
    def over(self) -> bool:
        return not self.prizes

    @property
    def showing(self) -> int:
        return self.order[len(self._histories[0])]

    def view(self, seat: int) -> View:
        """What that seat, counted from 0, may know before it bids."""
        hands, scores, history = self.hands, self.scores, self._histories[seat]
        if seat:
            hands, scores = hands[seat:] + hands[:seat], scores[seat:] + scores[:seat]
        return View(self.rules, hands, self.prizes, self.order[len(history)], scores, self.pot, history)

    def play(self, bids: Sequence[int]) -> tuple[float, ...]:
        """Play a round with a bid from each seat, and return what each scored. A refused round changes nothing."""
        bids = tuple(bids)
        if len(bids) != len(self.hands):
            raise InputError(f"A round needs {len(self.hands)} bids, not {len(bids)}. Give one for each player.")
        try:
            self.hands = tuple(map(without, self.hands, bids))
        except ValueError:
            raise InputError(self._fault_in(bids)) from None
        showing = self.showing
        gains, self.pot = settle(self.rules, bids, showing, self.pot)
        self.scores = tuple(map(add, self.scores, gains))
        self.prizes = without(self.prizes, showing)
        for seat, history in enumerate(self._histories):
            self._histories[seat] = (*history, _round(showing, bids, seat))
        return gains

    def _fault_in(self, bids: tuple[int, ...]) -> str:
        if self.over:
            return "The game is over. Start a new one."
        seat = next(seat for seat, bid in enumerate(bids) if bid not in self.hands[seat])
        bid = card_name(bids[seat]) if type(bids[seat]) is int else quoted(bids[seat])
        return (
            f"In round {len(self.history) + 1}, player {seat + 1} bids {bid}, which is not in their hand. "
            f"Choose from {card_names(self.hands[seat])}."
        )

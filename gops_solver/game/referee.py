"""The course of one game: who holds what, who may see what, and the score."""

from collections.abc import Iterable, Sequence
from operator import add
from random import SystemRandom
from typing import Any

from gops_solver.game.cards import Cards, card_name, card_names, without
from gops_solver.game.chance import Chance, chosen_seed, deal, deals_of, stream_of
from gops_solver.game.position import check_prizes
from gops_solver.game.prizes import Prizes, as_prizes
from gops_solver.game.rules import (
    Rules,
    can_show,
    check_open_bids,
    check_rules,
    has_negative_prize,
    prize_name,
    prize_names,
)
from gops_solver.game.scoring import settle
from gops_solver.game.view import Round, View, concealed, open_round
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.quantities import whole_number

_OVER = "The game is over. Start a new one."


def check_seats(seats: int, rules: Rules = Rules()) -> None:
    if whole_number(seats, "The number of seats") not in (2, 3):
        raise InputError(f"A game has two or three players, not {seats}: a deck has three suits beside the prizes.")
    if seats != 2:
        check_open_bids(rules, "A game of three players")
        if has_negative_prize(rules):
            raise InputError(
                "Negative prizes are for two players: with three, Hols der Geier has another rule for tied bids. "
                "Play with two, or with prizes of 0 or more."
            )


class Game:
    """A game in progress. It knows the order of the prizes and all bids, so hand a player only its `view`.

    The prizes show in `order`, which may stop short for a game that was broken off. Without one they are dealt: by a
    `seed` as in the first game of a match, by a generator of `random` or NumPy in its place, or else unpredictably.
    """

    def __init__(
        self,
        rules: Rules = Rules(),
        order: Iterable[int] | None = None,
        seats: int = 2,
        *,
        seed: int | Chance | None = None,
    ) -> None:
        check_rules(rules)
        check_seats(seats, rules)
        if order is not None and seed is not None:
            raise InputError("A seed only orders the prizes. Give either `order` or `seed`.")
        self.rules = rules
        self.order = deal(rules, _chance(seed)) if order is None else _checked_order(rules, order)
        self.prizes = rules.prizes
        self.hands: tuple[Cards, ...] = (rules.deck,) * seats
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
        try:
            return self.order[len(self._histories[0])]
        except IndexError:
            unordered = "The order names no prize for this round. Start a game with a longer one."
            raise InputError(_OVER if self.over else unordered) from None

    def view(self, seat: int) -> View:
        """What that seat, counted from 0, may know before it bids."""
        hands = self.hands
        scores = self.scores
        if type(seat) is not int:
            seat = whole_number(seat, "A seat")
        if seat:
            if not 0 < seat < len(hands):
                raise InputError(f"There is no seat {quoted(seat)}. Seats count from 0 to {len(hands) - 1}.")
            hands = hands[seat:] + hands[:seat]
            scores = scores[seat:] + scores[:seat]
        view = View(self.rules, hands, self.prizes, self.showing, scores, self.pot, self._histories[seat])
        return concealed(view) if self.rules.hidden_bids else view

    def play(self, bids: Sequence[int]) -> tuple[float, ...]:
        """Play a round with a bid from each seat, and return what each scored. A refused round changes nothing."""
        try:
            bids = tuple(bids)
        except TypeError:
            raise InputError(f"A round needs a list with a bid for each player, not {quoted(bids)}.") from None
        if len(bids) != len(self.hands):
            raise InputError(f"A round needs {len(self.hands)} bids, not {len(bids)}. Give one for each player.")
        showing = self.showing
        try:
            self.hands = tuple(map(without, self.hands, bids))
        except ValueError:
            raise self._not_in_hand(bids) from None
        gains, self.pot = settle(self.rules, bids, showing + self.pot)
        self.scores = tuple(map(add, self.scores, gains))
        self.prizes = without(self.prizes, showing)
        for seat, history in enumerate(self._histories):
            self._histories[seat] = (*history, open_round(showing, bids[seat:] + bids[:seat]))
        return gains

    def _not_in_hand(self, bids: tuple[int, ...]) -> InputError:
        seat = next(seat for seat, bid in enumerate(bids) if bid not in self.hands[seat])
        bid = card_name(bids[seat]) if type(bids[seat]) is int else quoted(bids[seat])
        return InputError(
            f"In round {len(self.history) + 1}, player {seat + 1} bids {bid}, which is not in their hand. "
            f"Choose from {card_names(self.hands[seat])}."
        )


def _chance(seed: Any) -> Chance:
    if seed is None:
        return SystemRandom()
    return seed if hasattr(seed, "random") else stream_of(deals_of(chosen_seed(seed)))


def _checked_order(rules: Rules, order: Iterable[int]) -> Prizes:
    prizes = as_prizes(order, "The list of prizes")
    left = rules.prizes
    for number, prize in enumerate(prizes, 1):
        if prize not in (allowed := can_show(rules, left)):
            check_prizes(prizes, rules)
            raise InputError(
                f"In {rules.order} order, round {number} shows the {prize_names(rules, allowed)}, "
                f"not the {prize_name(rules, prize)}. Correct the prizes or the order."
            )
        left = without(left, prize)
    return prizes

"""A user's function or class as it runs, in our process or in its file's, and the checks on what it returns.

This imports no NumPy unless the bot does, since a file's process starts anew for every match.
"""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any

from gops_solver.game.cards import Cards
from gops_solver.game.rules import Rules
from gops_solver.game.view import Mix, View
from gops_solver.players.reads import Change, Reads, reads_of, watching
from gops_solver.players.user.state import StateWatch
from gops_solver.support.errors import Cancelled, GopsError, InputError, quoted

_PACKAGE = __file__.rpartition(f"{os.sep}players{os.sep}")[0] + os.sep
_LONGEST_QUOTE = 300  # of an exception's text
_TOO_LONG_TO_QUOTE = 10**9  # for a bid


def is_declared(bot: Any) -> bool:
    """Whether its author says that it keeps nothing from one bid to the next."""
    return getattr(bot, "positional", False) is True


class UserCode:
    """A function is the bot itself. A class is called once, so that its instance can learn."""

    def __init__(self, found: Any, name: str, rules: Rules) -> None:
        try:
            self._bot = found() if isinstance(found, type) else found
        except (Exception, SystemExit) as error:
            raise InputError(f"{name} could not be made without arguments.", failure_of(error).message) from error
        if not callable(self._bot):
            raise InputError(f"{name} cannot bid. Give the class a method `__call__(self, view)`.")
        self.array_policy = self._bot if getattr(self._bot, "takes_batches", False) is True else None
        self.is_declared = is_declared(self._bot)
        self.plays_in_step = self.is_declared or self.array_policy is not None
        self.fields_read: set[str] = set()
        self._rules = rules
        self._watched: Any = None
        self._state: StateWatch | None = None

    def watch(self) -> None:
        self._watched = watching(self._rules, self.fields_read)
        self._state = None if self.is_declared else StateWatch(self._bot)

    @property
    def reads(self) -> Reads:
        return reads_of(self.fields_read, self._rules)

    def change(self) -> Change:
        return self._state.change() if self._state else Change.NOTHING

    def mix(self, view: View) -> Mix:
        try:
            return checked_mix(self._bot(self._watched(view) if self._watched else view), view.hands[0])
        except (Exception, SystemExit) as error:
            raise failure_of(error) from error

    def mixes(self, views: Sequence[View]) -> Iterator[Mix]:
        """An error is raised in the place of the mix that failed."""
        return self.array_policy.each_mix(views, self.fields_read) if self.array_policy else map(self.mix, views)


def failure_of(error: BaseException) -> GopsError:
    """An exception from a bot, with the last line of the user's own code that it passed through."""
    import traceback

    if isinstance(error, Cancelled):
        return Cancelled(error.message)
    if isinstance(error, GopsError):
        return InputError(error.message)
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
    # The first frame outside this package is the bot's. Later ones may be in a library that it calls.
    own = [frame for frame in outside if frame.filename == outside[0].filename]
    place = f" in line {own[-1].lineno} of {os.path.basename(own[-1].filename)}" if own else ""  # noqa: PTH119
    text = str(error)[:_LONGEST_QUOTE]
    return InputError(f"It raised {type(error).__name__} ({text}){place}. Correct the bot and try again.")


def checked_mix(bid: Any, hand: Cards) -> Mix:
    """What a bot returned, as a mix."""
    if type(bid) is int and bid in hand:
        return {bid: 1.0}
    if type(bid) is dict and tuple(bid) == hand and set(map(type, bid.values())) == {float}:
        # The usual mix, with a float for every card, is checked in bulk. A NaN spoils the total.
        total = sum(bid.values())
        if min(bid.values()) >= 0 and 0 < total < math.inf:
            return {card: weight / total for card, weight in zip(hand, bid.values(), strict=True) if weight}
    if not isinstance(bid, Mapping):
        return {_held(bid, hand): 1.0}
    return _checked_weights(bid, hand)


def _checked_weights(given: Mapping[Any, Any], hand: Cards) -> Mix:
    weights = {}
    for card, figure in given.items():
        weight = figure if type(figure) is float else _number_or_nan(figure)
        if not 0 <= weight < math.inf:
            raise _illegal(f"the weight of {quoted(card)} is {quoted(figure)}, not a finite number from 0 up")
        if weight:
            weights[_held(card, hand)] = weight
    total = sum(weights.values())
    if not total:
        raise _illegal("no card has a weight above 0")
    if total == math.inf:
        raise _illegal("the weights are too large to add up")
    return {card: weights[card] / total for card in hand if card in weights}


def _number_or_nan(figure: Any) -> float:
    try:
        return math.nan if isinstance(figure, str) else float(figure)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _held(card: Any, hand: Cards) -> int:
    if type(card) is int and card in hand:
        return card
    if isinstance(card, bool) or not isinstance(card, Integral):
        raise _illegal(f"{quoted(card)} is not a card number")
    number = int(card)
    if number not in hand:
        shown = quoted(number) if abs(number) < _TOO_LONG_TO_QUOTE else "that card"
        raise _illegal(f"{shown} is not in its hand")
    return number


def _illegal(reason: str) -> InputError:
    return InputError(f"It made an illegal bid: {reason}. Give a card from its hand, or weights for such cards.")

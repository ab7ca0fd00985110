"""The one shape that every kind of player is brought into, and the one way to ask it for a bid."""

import math
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from gops_solver.game.cards import card_name, card_names
from gops_solver.game.view import Bot, View
from gops_solver.support.errors import GopsError, InputError, printable, quoted
from gops_solver.support.progress import Progress

if TYPE_CHECKING:
    from gops_solver.hidden.strategy import HiddenStrategy
    from gops_solver.players.oracle import Oracle

Mix = dict[int, float]

_PACKAGE = Path(__file__).parent.parent
_LONGEST_QUOTE = 300  # of an exception's text
_TOO_LONG_TO_QUOTE = 10**9  # for a bid


@dataclass(frozen=True)
class Player:
    """How to start a bot, and what is known about it. The bot is the function from a view to a bid."""

    name: str
    start: Callable[[], Bot]
    """A fresh bot, which keeps whatever it learns. For a series of games, `seated` also keeps it apart from others."""
    positional: bool = True
    """Whether its mix depends on the position alone, and not on the history or on earlier games."""
    is_user_code: bool = False
    """A user's code may keep state or draw its own random numbers whatever it declares."""
    oracle: "Oracle | None" = None
    """The solved table that it plays from, if any. `start` solves that table when it is missing."""
    solves_in_play: bool = False
    """Whether it runs the solver for its bids, though it has no oracle."""
    start_apart: Callable[[str], AbstractContextManager[Bot]] | None = None
    """In the place of `start`, for a player that keeps itself apart: a bot from a seed, which ends with the block."""
    path: Path | None = None
    """The user's file that it comes from."""
    target: "Player | None" = None
    """The player that it is the best response to."""
    prepare: Callable[[Progress], object] | None = None
    """Long work that `start` or `start_apart` would otherwise do unseen. Once it is done, a call does nothing."""
    strategy: "Callable[[], HiddenStrategy] | None" = None
    """With hidden bids, all its mixes at once, if it has them so."""
    solve: Callable[[int | None, Progress], object] | None = None
    """With hidden bids, stores the strategy that it plays if that is missing, on so many cores."""


class SoundMix(dict[int, float]):
    """A mix that is right by construction, and so is not checked again."""


def evenly(cards: Sequence[int]) -> Mix:
    """For built-in players: each of these cards of the hand, given in rising order, is as likely as the others."""
    return SoundMix(dict.fromkeys(cards, 1 / len(cards)))


def mix_of(bot: Bot, view: View, name: str) -> Mix:
    """The cards that a bot may bid, in rising order, each with its probability above zero."""
    try:
        return checked_mix(bot(view), view.hands[0])
    except IllegalBid as fault:
        raise InputError(
            f"{printable(name)} made an illegal bid {moment(view)}: {fault}. "
            "Return a card from view.mine, or a dict of such cards and their weights."
        ) from None
    except (Exception, SystemExit) as error:
        if not is_bots_fault(error):
            raise
        raise InputError(f"{printable(name)} failed {moment(view)}.", failure_text(error)) from error


def is_bots_fault(error: BaseException) -> bool:
    """Our own errors, but for plain bad input, are about a table and not about the bot that consulted it."""
    return type(error) is InputError or not isinstance(error, GopsError)


def draw(mix: Mix, chance: Random) -> int:
    """A card from the mix. It takes one random number even from a sure bid, so equal mixes play equal games."""
    left = chance.random()
    for card, probability in mix.items():
        left -= probability
        if left < 0:
            return card
    return card  # the probabilities were rounded to a sum just under 1


def failure_text(error: BaseException) -> str:
    """An exception from a bot, with the last line of the user's own code that it passed through."""
    if isinstance(error, InputError):
        return error.message
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if _PACKAGE not in Path(frame.filename).parents]
    # The first frame outside this package is the bot's. Later ones may be in a library that it calls.
    own = [frame for frame in outside if frame.filename == outside[0].filename]
    place = f" in line {own[-1].lineno} of {own[-1].filename}" if own else ""
    return f"It raised {type(error).__name__} ({str(error)[:_LONGEST_QUOTE]}){place}. Correct the bot and try again."


class IllegalBid(Exception):
    """The message is the reason, as a clause."""


def checked_mix(bid: Any, hand: tuple[int, ...]) -> Mix:
    """What a bot returned, as a mix. Raises `IllegalBid` with the reason."""
    if type(bid) is int and bid in hand:
        return {bid: 1.0}
    if type(bid) is SoundMix:
        return bid
    if type(bid) is dict and tuple(bid) == hand and set(map(type, bid.values())) == {float}:
        # The usual mix, with a float for every card, is checked in bulk. A NaN spoils the total.
        total = sum(bid.values())
        if min(bid.values()) >= 0 and 0 < total < math.inf:
            return {card: weight / total for card, weight in zip(hand, bid.values(), strict=True) if weight}
    if not isinstance(bid, Mapping):
        return {_held(bid, hand): 1.0}
    return _checked_weights(bid, hand)


def _checked_weights(given: Mapping[Any, Any], hand: tuple[int, ...]) -> Mix:
    weights = {}
    for card, figure in given.items():
        weight = _number_or_nan(figure)
        if not 0 <= weight < math.inf:
            raise IllegalBid(f"the weight of {quoted(card)} is {quoted(figure)}, not a finite number from 0 up")
        if weight:
            weights[_held(card, hand)] = weight
    total = sum(weights.values())
    if not total:
        raise IllegalBid("no card has a weight above 0")
    if total == math.inf:
        raise IllegalBid("the weights are too large to add up")
    return {card: weights[card] / total for card in hand if card in weights}


def _number_or_nan(figure: Any) -> float:
    try:
        return math.nan if isinstance(figure, str) else float(figure)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _held(card: Any, hand: tuple[int, ...]) -> int:
    if type(card) is int and card in hand:
        return card
    if isinstance(card, bool) or not isinstance(card, Integral):
        raise IllegalBid(f"{quoted(card)} is not a card number")
    number = int(card)
    if number not in hand:
        shown = quoted(number) if abs(number) < _TOO_LONG_TO_QUOTE else "that card"
        raise IllegalBid(f"{shown} is not in its hand")
    return number


def moment(view: View) -> str:
    others = "hidden" if view.rules.hidden_bids else " and ".join(map(card_names, view.hands[1:]))
    return (
        f"in round {view.rules.cards - len(view.mine) + 1} (mine {card_names(view.mine)}, theirs {others}, "
        f"prizes {card_names(view.prizes)}, {card_name(view.showing)} showing, lead {view.lead:g}, pot {view.pot})"
    )

"""What a user's bot may be: a function, or a class whose instances are called."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.player import failure_text
from gops_solver.support.errors import InputError


class BatchedBot(ABC):
    """A bot that answers many views together for about the price of one. `batched` makes them, with NumPy."""

    @abstractmethod
    def bids(self, views: Sequence[View]) -> Iterator[Bid]:
        """A bid for each view. An error is raised in the place of the bid that failed."""

    def __call__(self, view: View) -> Bid:
        return next(self.bids([view]))


def bids_of(bot: Bot, views: Sequence[View]) -> Iterator[Bid]:
    """Any bot's bids, asked for together if it is batched, and else one at a time as they are taken."""
    return bot.bids(views) if isinstance(bot, BatchedBot) and views else map(bot, views)


def is_positional(bot: Any) -> bool:
    """Whether its mix depends on the position alone. Unless it says, a function's does and a class's may not."""
    return bool(getattr(bot, "positional", not isinstance(bot, type)))


def started(bot: Any, name: str) -> Bot:
    """A function is the bot itself. A class is called once for each series, so its instance can learn."""
    try:
        instance: Bot = bot() if isinstance(bot, type) else bot
    except (Exception, SystemExit) as error:
        raise InputError(f"{name} could not be made without arguments.", failure_text(error)) from error
    if not callable(instance):
        raise InputError(f"{name} cannot bid. Give the class a method `__call__(self, view)`.")
    return instance

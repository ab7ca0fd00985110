"""What a user's bot may be: a function, or a class whose instances are called."""

from typing import Any

from gops_solver.errors import InputError
from gops_solver.game.view import Bot
from gops_solver.players.player import failure_text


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

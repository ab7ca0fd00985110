"""A user's own bot: a function or a class, handed over in Python or named as `file.py:name`."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from gops_solver.errors import InputError, quoted
from gops_solver.files import read_text
from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.player import Player, failure_text

MAX_FILE_BYTES = 10_000_000


def callable_player(bot: Callable[..., Any]) -> Player:
    """A function is the bot itself. A class is called once for each series, so its instance can learn."""
    name = getattr(bot, "__name__", type(bot).__name__)
    return Player(name, lambda: _started(bot, name), _positional(bot), foreign=True)


def file_player(path: Path, attribute: str) -> Player:
    """The file is run afresh for each series, so that no series sees what another left in its globals.

    What it prints goes to stderr, which keeps stdout for the results.
    """
    name, source = f"{path.name}:{attribute}", read_text(path, MAX_FILE_BYTES)

    def load() -> Any:
        found = vars(_run(source, path)).get(attribute)
        if not callable(found):
            raise InputError(
                f"{path} has no function or class named {quoted(attribute)}. "
                f"Name one that it defines, as in {path}:bot for `def bot(view): ...`."
            )
        return found

    def start() -> Bot:
        with redirect_stdout(sys.stderr):
            bot = _started(load(), name)

        def bid(view: View) -> Bid:
            with redirect_stdout(sys.stderr):
                return bot(view)

        return bid

    with redirect_stdout(sys.stderr):
        return Player(name, start, _positional(load()), foreign=True)


def _positional(bot: Any) -> bool:
    return bool(getattr(bot, "positional", not isinstance(bot, type)))


def _started(bot: Any, name: str) -> Bot:
    try:
        started: Bot = bot() if isinstance(bot, type) else bot
    except (Exception, SystemExit) as error:
        raise InputError(f"{name} could not be made without arguments. {failure_text(error)}") from error
    if not callable(started):
        raise InputError(f"{name} cannot bid. Give the class a method `__call__(self, view)`.")
    return started


def _run(source: str, path: Path) -> ModuleType:
    module = ModuleType(f"gops_bot_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # it may import its neighbours, which must not hide installed packages
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} could not be loaded. {failure_text(error)}") from error
    return module

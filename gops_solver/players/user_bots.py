"""A user's own bot: a function or a class, handed over in Python or named as `file.py:name`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gops_solver.inputs import read_text
from gops_solver.players.apart.file_bot import BotFile, FileBot
from gops_solver.players.callables import is_positional, started
from gops_solver.players.player import Player

MAX_FILE_BYTES = 10_000_000


def callable_player(bot: Callable[..., Any]) -> Player:
    name = getattr(bot, "__name__", type(bot).__name__)
    return Player(name, lambda: started(bot, name), is_positional(bot), is_user_code=True)


def file_player(path: Path, attribute: str) -> Player:
    """The file is tried once now, so that a broken one is refused before any long work. The player can be pickled."""
    start = partial(FileBot, BotFile(path, read_text(path, MAX_FILE_BYTES), attribute))
    with start() as trial:
        positional = trial.positional
    return Player(f"{path.name}:{attribute}", start, positional, is_user_code=True, start_apart=start, path=path)

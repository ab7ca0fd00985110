"""A user's own bot: a function or a class, handed over in Python or named as `file.py:name`, or a program."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gops_solver.game.rules import Rules, check_open_bids
from gops_solver.players.apart.file_bot import BotFile, FileBot
from gops_solver.players.apart.program_bot import ProgramBot, words_of
from gops_solver.players.callables import is_positional, started
from gops_solver.players.oversight import Oversight
from gops_solver.players.player import Player
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import read_text

MAX_FILE_BYTES = 10_000_000


def callable_player(bot: Callable[..., Any]) -> Player:
    name = getattr(bot, "__name__", type(bot).__name__)
    return Player(name, lambda: started(bot, name), is_positional(bot), is_user_code=True)


def file_player(path: Path, attribute: str, oversight: Oversight) -> Player:
    """The file is tried once now, so that a broken one is refused before any long work. The player can be pickled."""
    start = partial(FileBot, BotFile(path, read_text(path, MAX_FILE_BYTES), attribute), oversight)
    with start() as trial:
        positional = trial.positional
    return Player(f"{path.name}:{attribute}", start, positional, is_user_code=True, start_apart=start, path=path)


def program_player(name: str, command: str, rules: Rules, seats: int, oversight: Oversight) -> Player:
    """The program is not run yet. The player can be pickled."""
    if seats != 2:
        raise InputError(f"{name} cannot play: the protocol is for two players. With three, use a bot's file.")
    check_open_bids(rules, "The protocol of programs")
    words = words_of(command)
    if not oversight.forfeit and not shutil.which(words[0]):
        raise InputError(
            f"{name} cannot be started: there is no program {quoted(words[0])} that may be run. "
            'Check the path, or name its interpreter first, as in "run:perl bot.pl".'
        )
    start = partial(ProgramBot, name, words, oversight)
    return Player(name, start, is_user_code=True, start_apart=start)

"""From the way a user names a player to the player. What needs a solved table is imported only when asked for."""

import difflib
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, get_args

from gops_solver.errors import InputError, quoted
from gops_solver.game.rules import Objective, Rules
from gops_solver.game.view import Bot
from gops_solver.players.heuristics import HEURISTICS
from gops_solver.players.hunneyman import hunneyman
from gops_solver.players.player import Player
from gops_solver.players.tables import load_table
from gops_solver.players.user_bots import callable_player, file_player
from gops_solver.tablebase.cache import CachePath

PlayerSpec = str | os.PathLike[str] | Player | Bot | type
"""A built-in name, a table file, `file.py:name`, a function of a view, a class of such callables, or a player."""

BEST_RESPONSE = "best-response:"

_RESPONSES = re.compile(rf"^(\s*{BEST_RESPONSE})+", re.IGNORECASE)


@dataclass(frozen=True)
class BuiltIn:
    summary: str
    make: Callable[[Rules, CachePath], Player]
    needs_table: bool = False
    """Such a player is for two-player games, and its name may end in `:points` or `:win` to choose its table."""
    only_cards: int | None = None


def _module(name: str) -> Any:
    return import_module(f"gops_solver.players.{name}")


def _from_heuristic(bot: Bot) -> tuple[str, BuiltIn]:
    player = Player(bot.__name__.replace("_", "-"), lambda: bot)
    return player.name, BuiltIn((bot.__doc__ or "").partition("\n")[0], lambda rules, cache: player)


BUILT_INS: dict[str, BuiltIn] = dict(map(_from_heuristic, HEURISTICS)) | {
    "hunneyman": BuiltIn(
        "Draws from Shawn Hunneyman's 13-card table, with row 10 standing in for its missing row 11.",
        lambda rules, cache: hunneyman(rules),
        only_cards=13,
    ),
    "adaptive": BuiltIn(
        "Learns the opponent's habits and punishes them; follows the equilibrium until it has learnt one.",
        lambda rules, cache: _module("adaptive").adaptive(rules, cache),
        needs_table=True,
    ),
    "equilibrium": BuiltIn(
        "The solved strategy: nothing beats it on average, and it punishes no habit.",
        lambda rules, cache: _module("equilibrium").equilibrium(rules, cache),
        needs_table=True,
    ),
}


def built_ins_for(rules: Rules) -> list[str]:
    return [name for name, entry in BUILT_INS.items() if entry.only_cards in (None, rules.cards)]


def load_built_in(name: str, rules: Rules, cache: CachePath = None, *, seats: int = 2) -> Player:
    """A built-in player. It never opens a user's file or runs a user's code, and it solves nothing yet."""
    base, colon, objective = name.partition(":")
    entry = BUILT_INS.get(base)
    if entry is None or (colon and not (entry.needs_table and objective in get_args(Objective))):
        raise InputError(f"{quoted(name)} is not a built-in player. {_suggestion(name)}")
    if entry.needs_table:
        check_duel(name, seats)
    aim: Any = objective or rules.objective
    return replace(entry.make(replace(rules, objective=aim), cache), name=name)


def load_plain_player(spec: PlayerSpec, rules: Rules, cache: CachePath = None, *, seats: int = 2) -> Player:
    """Any kind of player but a best response, for a game of `seats` players."""
    if isinstance(spec, Player):
        return spec
    if callable(spec):
        return callable_player(spec)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"{quoted(spec)} is not a player. Give a built-in name, a file or a function of a view.")
    text = os.fspath(spec).strip()
    if isinstance(spec, str) and (name := text.lower().replace("_", "-")).partition(":")[0] in BUILT_INS:
        return load_built_in(name, rules, cache, seats=seats)
    if bot := _bot_in(text):
        return file_player(*bot)
    if text.lower().endswith(".py"):
        raise InputError(f"Say which function of {text} is the bot, as in {text}:bot.")
    if Path(text).suffix:
        return replace(load_table(Path(text), rules), path=Path(text))
    raise InputError(f"{quoted(text)} is not a player. {_suggestion(text)} A table file or FILE.py:NAME will also do.")


def split_responses(text: str) -> tuple[int, str]:
    """How many times a player's name begins with `best-response:`, and the name that follows."""
    target = _RESPONSES.sub("", text)
    prefixes = text.removesuffix(target)
    return prefixes.count(":"), target.strip()


def player_files(specs: Iterable[str]) -> list[Path]:
    """The files that these players would be read from, if they are files at all. Nothing is opened."""
    texts = (split_responses(spec)[1] for spec in specs)
    return [bot[0] if (bot := _bot_in(text)) else Path(text) for text in texts if "." in text]


def _bot_in(text: str) -> tuple[Path, str] | None:
    """The two parts of `file.py:name`."""
    file, _, attribute = text.rpartition(":")
    if not file.lower().endswith(".py"):
        return None
    return Path(os.path.expanduser(file)), attribute  # noqa: PTH111 (Path's raises on an unknown user)


def check_duel(name: str, seats: int) -> None:
    if seats != 2:
        raise InputError(
            f"{name} plays two-player games only: the game for three is not solved. "
            "With three players use heuristics, per-prize tables or your own bots."
        )


def _suggestion(name: str) -> str:
    with_aim = [
        f"{base}:{aim}" for base, entry in BUILT_INS.items() if entry.needs_table for aim in get_args(Objective)
    ]
    close = difflib.get_close_matches(name[:50].lower(), [*BUILT_INS, *with_aim], n=1)
    return f"Did you mean {close[0]}?" if close else f"The built-in players are {', '.join(BUILT_INS)}."

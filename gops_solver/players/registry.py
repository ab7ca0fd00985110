"""From the way a user names a player to the player. What needs a solved table is imported only when asked for."""

import difflib
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast, get_args

from gops_solver.errors import InputError, quoted
from gops_solver.game.rules import Objective, Rules
from gops_solver.game.view import Bot
from gops_solver.players.heuristics import HEURISTICS, NEED_THEIR_HAND
from gops_solver.players.hunneyman import hunneyman
from gops_solver.players.player import Player
from gops_solver.players.tables import load_table
from gops_solver.players.user_bots import callable_player, file_player
from gops_solver.tablebase.cache import CachePath

PlayerSpec = str | os.PathLike[str] | Player | Bot | type
"""A built-in name, a table file, `file.py:name`, a function of a view, a class of such callables, or a player."""

BEST_RESPONSE = "best-response:"

_RESPONSES = re.compile(rf"^(\s*{BEST_RESPONSE})+", re.IGNORECASE)
_LONGEST_COMPARED = 50  # characters of a misspelt name


@dataclass(frozen=True)
class BuiltIn:
    summary: str
    make: Callable[[Rules, CachePath], Player]
    needs_table: bool = False
    """Such a player is for two-player games, and its name may end in `:points` or `:win` to choose its table."""
    only_cards: int | None = None
    needs_their_hand: bool = False

    def can_see_enough(self, rules: Rules) -> bool:
        return not (self.needs_their_hand and rules.hidden_bids)


def _adaptive(rules: Rules, cache: CachePath) -> Player:
    from gops_solver.players.adaptive import adaptive

    return adaptive(rules, cache)


def _equilibrium(rules: Rules, cache: CachePath) -> Player:
    from gops_solver.players.equilibrium import equilibrium

    return equilibrium(rules, cache)


def _from_heuristic(bot: Bot) -> tuple[str, BuiltIn]:
    player = Player(bot.__name__.replace("_", "-"), lambda: bot)
    summary = (bot.__doc__ or "").partition("\n")[0]
    return player.name, BuiltIn(summary, lambda rules, cache: player, needs_their_hand=bot in NEED_THEIR_HAND)


BUILT_INS: dict[str, BuiltIn] = dict(map(_from_heuristic, HEURISTICS)) | {
    "hunneyman": BuiltIn(
        "Draws from Shawn Hunneyman's 13-card table, with row 10 standing in for its missing row 11.",
        lambda rules, cache: hunneyman(rules),
        only_cards=13,
    ),
    "adaptive": BuiltIn(
        "Learns the opponent's habits and punishes them; follows the equilibrium until it has learnt one.",
        _adaptive,
        needs_table=True,
        needs_their_hand=True,
    ),
    "equilibrium": BuiltIn(
        "The solved strategy: nothing beats it on average, and it punishes no habit.",
        _equilibrium,
        needs_table=True,
    ),
}


def built_ins_for(rules: Rules) -> list[str]:
    for_the_deck = [name for name, entry in BUILT_INS.items() if entry.only_cards in (None, rules.cards)]
    return [name for name in for_the_deck if BUILT_INS[name].can_see_enough(rules)]


def load_built_in(name: str, rules: Rules, cache: CachePath = None, *, seats: int = 2) -> Player:
    """A built-in player. It never opens a user's file or runs a user's code, and it solves nothing yet."""
    if name not in _built_in_names():
        raise InputError(f"{quoted(name)} is not a built-in player. {_suggestion(name)}")
    base, _, objective = name.partition(":")
    entry = BUILT_INS[base]
    if not entry.can_see_enough(rules):
        raise InputError(
            f"{name} needs the other hand, which a player cannot know when bids are hidden. "
            f"Choose from {', '.join(built_ins_for(rules))}."
        )
    if entry.needs_table:
        check_duel(name, seats)
    if objective:
        rules = replace(rules, objective=cast(Objective, objective))
    return replace(entry.make(rules, cache), name=name)


def _built_in_names() -> list[str]:
    with_table = [name for name, entry in BUILT_INS.items() if entry.needs_table]
    return [*BUILT_INS, *(f"{name}:{objective}" for name in with_table for objective in get_args(Objective))]


def load_plain_player(spec: PlayerSpec, rules: Rules, cache: CachePath = None, *, seats: int = 2) -> Player:
    """Any kind of player but a best response, for a game of `seats` players."""
    if isinstance(spec, Player):
        return spec
    if callable(spec):
        return callable_player(spec)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"{quoted(spec)} is not a player. Give a built-in name, a file or a function of a view.")
    text = os.fspath(spec).strip()
    name = text.lower().replace("_", "-")
    if isinstance(spec, str) and name.partition(":")[0] in BUILT_INS:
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
    """The files that these players would be read from, if they are files at all. Nothing is opened.

    The modules beside a bot's file count too, since it may import them.
    """
    files = []
    for spec in specs:
        _, text = split_responses(spec)
        if bot := _bot_in(text):
            path, _ = bot
            files += [path, *_modules_beside(path)]
        elif "." in text:
            files.append(Path(text))
    return files


def _modules_beside(path: Path) -> list[Path]:
    try:
        return list(path.resolve().parent.glob("*.py"))
    except (OSError, RuntimeError, ValueError):  # loading the bot will say what is wrong with its path
        return []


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
    close = difflib.get_close_matches(name[:_LONGEST_COMPARED].lower(), _built_in_names(), n=1)
    return f"Did you mean {close[0]}?" if close else f"The built-in players are {', '.join(BUILT_INS)}."

"""From the way a user names a player to the player. What needs a solved table is imported only when asked for."""

import difflib
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_files import read_table
from gops_solver.game.rules import Objective, Rules
from gops_solver.players.folders import files_in
from gops_solver.players.heuristics import HEURISTICS, Heuristic, HeuristicBot, needs_of
from gops_solver.players.player import Player
from gops_solver.players.tables import BUILT_IN_DECK, Table, hunneyman_table, table_player, tuned_table
from gops_solver.players.user.functions import function_player
from gops_solver.players.user.process import Limits
from gops_solver.players.user.programs import file_player, program_player, words_of
from gops_solver.support.errors import InputError, quoted
from gops_solver.tablebase.cache import CachePath

PlayerSpec = str | os.PathLike[str] | Player | Callable[..., Any]
"""A built-in name, a table file, `file.py:name`, `run:COMMAND`, a function of a view, a class of such, or a player."""

BEST_RESPONSE = "best-response:"
RUN = "run:"

_RESPONSES = re.compile(rf"^(\s*{BEST_RESPONSE})+", re.IGNORECASE)
_LONGEST_COMPARED = 50  # characters of a misspelt name


@dataclass(frozen=True)
class BuiltIn:
    summary: str
    make: Callable[[Rules, CachePath], Player]
    needs_table: bool = False
    has_aim: bool = False
    """Such a player is for two-player games, and its name may end in `:points` or `:win` to choose its aim."""
    only_cards: int | None = None
    needs_their_hand: bool = False

    def can_see_enough(self, rules: Rules) -> bool:
        return not (self.needs_their_hand and rules.hidden_bids)


def _needing_the_solver(module: str, name: str) -> Callable[[Rules, CachePath], Player]:
    """Numba is slow to import, so that waits until the player is asked for."""
    return lambda rules, cache: getattr(import_module(f"gops_solver.players.{module}"), name)(rules, cache)


def _from_heuristic(rule: Heuristic) -> tuple[str, BuiltIn]:
    def make(rules: Rules, cache: CachePath) -> Player:
        bot = HeuristicBot(rule, rules)
        return Player(rule.__name__, lambda name, seed: bot)

    summary = (rule.__doc__ or "").partition("\n")[0]
    return rule.__name__.replace("_", "-"), BuiltIn(summary, make, needs_their_hand="rivals" in needs_of(rule))


def _from_table(table: Callable[[Rules], PrizeTable], rules: Rules, cache: CachePath) -> Player:
    return table_player("table", table(rules), rules)


BUILT_INS: dict[str, BuiltIn] = dict(map(_from_heuristic, HEURISTICS)) | {
    "hunneyman": BuiltIn(
        "Draws from Shawn Hunneyman's 13-card table, with row 10 standing in for its missing row 11.",
        partial(_from_table, hunneyman_table),
        only_cards=BUILT_IN_DECK,
    ),
    "tuned": BuiltIn(
        "Draws from a 13-card table that was tuned to be hard to exploit for points.",
        partial(_from_table, tuned_table),
        only_cards=BUILT_IN_DECK,
    ),
    "adaptive": BuiltIn(
        "Learns the opponent's habits and punishes them; follows the equilibrium until it has learnt one.",
        _needing_the_solver("adaptive", "adaptive"),
        needs_table=True,
        has_aim=True,
        needs_their_hand=True,
    ),
    "equilibrium": BuiltIn(
        "The solved strategy: nothing beats it on average, and it punishes no habit.",
        _needing_the_solver("solved", "equilibrium"),
        needs_table=True,
        has_aim=True,
    ),
    "approximate": BuiltIn(
        "Close to the equilibrium of 9 to 13 cards or Hols der Geier with no table, and exact from 8 cards a hand.",
        _needing_the_solver("solved", "approximate"),
        has_aim=True,
        only_cards=BUILT_IN_DECK,
        needs_their_hand=True,
    ),
}


BUILT_IN_TABLES = {"hunneyman": hunneyman_table, "tuned": tuned_table}


def built_ins_for(rules: Rules) -> list[str]:
    ordinary_cards = None if rules.prize_deck else rules.cards
    for_the_deck = [name for name, entry in BUILT_INS.items() if entry.only_cards in (None, ordinary_cards)]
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
    if entry.has_aim:
        check_duel(name, seats)
    if objective:
        rules = replace(rules, objective=cast(Objective, objective))
    return replace(entry.make(rules, cache), name=name)


def _built_in_names() -> list[str]:
    with_aim = [name for name, entry in BUILT_INS.items() if entry.has_aim]
    return [*BUILT_INS, *(f"{name}:{objective}" for name in with_aim for objective in get_args(Objective))]


def load_plain_player(
    spec: PlayerSpec, rules: Rules, cache: CachePath, seats: int, limits: Limits, positional: bool
) -> Player:
    """Any kind of player but a best response, for a game of `seats` players. `positional` declares a program so."""
    if isinstance(spec, Player):
        return spec
    if callable(spec):
        return function_player(spec, rules)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"{quoted(spec)} is not a player. Give a built-in name, a file or a function of a view.")
    text = os.fspath(spec).strip()
    name = text.lower().replace("_", "-")
    if isinstance(spec, str) and name.partition(":")[0] in BUILT_INS:
        return load_built_in(name, rules, cache, seats=seats)
    if isinstance(spec, str) and name.startswith(RUN):
        return program_player(text, text[len(RUN) :], rules, seats, limits, positional)
    if folder_named(spec):
        raise InputError(f"{text} is a folder, which only a tournament takes. Name one of its files.")
    if bot := _bot_in(text):
        return file_player(*bot, rules, limits)
    if Path(text).suffix:
        return table_player(Path(text).name, read_table(Path(text), rules), rules, Path(text))
    raise InputError(f"{quoted(text)} is not a player. {_suggestion(text)} A file or run:COMMAND will also do.")


def names_a_table(name: object) -> bool:
    """Whether this can be a table's file or a built-in table. Nothing is opened."""
    if not isinstance(name, str | os.PathLike):
        return False
    return bool(Path(name).suffix) or str(name).lower() in BUILT_IN_TABLES


def names_a_bot(spec: object) -> bool:
    """Whether this is a player that no table holds. Nothing is opened."""
    if not isinstance(spec, str | os.PathLike):
        return isinstance(spec, Player) or callable(spec)
    text = os.fspath(spec).strip()
    name = text.lower().replace("_", "-")
    is_built_in = name.partition(":")[0] in BUILT_INS.keys() - BUILT_IN_TABLES.keys()
    return is_built_in or name.startswith((RUN, BEST_RESPONSE)) or _bot_in(text) is not None


def named_table(name: str | Path, rules: Rules) -> Table:
    """The table in a file, or a built-in one."""
    if not names_a_table(name):
        known = ", ".join(BUILT_IN_TABLES)
        raise InputError(f"{quoted(name)} is not a table. Name a table's file, or use one of: {known}.")
    built_in = BUILT_IN_TABLES.get(str(name).lower())
    return built_in(rules) if built_in else read_table(Path(name), rules)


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
        if text.lower().startswith(RUN):
            files += player_files(word for word in words_of(text[len(RUN) :]) if not folder_named(word))
        elif folder := folder_named(text):
            files += player_files(map(str, files_in(folder)))
        elif bot := _bot_in(text):
            path, _ = bot
            files += [path, *_modules_beside(path)]
        elif "." in text:
            files.append(Path(text))
    return files


class NamedFile(NamedTuple):
    path: Path
    attribute: str | None
    """None for a table."""
    player_name: str


def named_file(spec: PlayerSpec) -> NamedFile | None:
    """The bot's file or the table that a player comes from, if there is such a file. Nothing is opened."""
    if not isinstance(spec, str | os.PathLike):
        return None
    responses, text = split_responses(os.fspath(spec))
    path, attribute = _bot_in(text) or (Path(text), None)
    if not (path.suffix and os.path.isfile(path)):  # noqa: PTH113 (Path's raises on a name that is too long)
        return None
    name = path.name if attribute is None else f"{path.name}:{attribute}"
    return NamedFile(path, attribute, BEST_RESPONSE * responses + name)


def folder_named(spec: object) -> Path | None:
    """A built-in name never means a folder, unless it is written as a path."""
    if not isinstance(spec, str | os.PathLike):
        return None
    text = os.fspath(spec).strip()
    if isinstance(spec, str) and text.lower().replace("_", "-") in BUILT_INS:
        return None
    path = os.path.expanduser(text)  # noqa: PTH111 (Path's raises on an unknown user)
    return Path(path) if os.path.isdir(path) else None  # noqa: PTH112


def _modules_beside(path: Path) -> list[Path]:
    try:
        return list(path.resolve().parent.glob("*.py"))
    except (OSError, RuntimeError, ValueError):  # loading the bot will say what is wrong with its path
        return []


def _bot_in(text: str) -> tuple[Path, str] | None:
    """The two parts of `file.py:name`. The name is `bot` if it is left out."""
    whole = f"{text}:bot" if text.lower().endswith(".py") else text
    file, _, attribute = whole.rpartition(":")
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

"""The checked settings of a run of sampled games, and the seed that repeats it."""

from dataclasses import dataclass
from pathlib import Path

from gops_solver.game.chance import chosen_seed
from gops_solver.game.rules import Rules, check_rules
from gops_solver.players.user.process import Limits
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import whole_number
from gops_solver.tablebase.cache import CachePath, cache_folder

MAX_GAMES = 100_000_000


@dataclass(frozen=True)
class RunSettings:
    """What all the games of a run share. In a tournament, `games` is the number for each pairing."""

    rules: Rules
    games: int
    seed: int
    cache: Path
    limits: Limits


def checked_settings(
    rules: Rules, games: int, seed: int | None, cache: CachePath, time_limit: float | None = None, forfeit: bool = False
) -> RunSettings:
    check_rules(rules)
    games = whole_number(games, "The number of games")
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"The number of games must be from 1 to {MAX_GAMES:,}.")
    return RunSettings(rules, games, chosen_seed(seed), cache_folder(cache), Limits(time_limit, forfeit))

"""The checked terms of a run of sampled games, and the seed that repeats it."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from gops_solver.errors import InputError
from gops_solver.game.rules import Rules, check_rules
from gops_solver.integers import whole_number
from gops_solver.tablebase.cache import CachePath, cache_folder

MAX_GAMES = 100_000_000


@dataclass(frozen=True)
class Terms:
    """What all the games of a run share."""

    rules: Rules
    games: int
    seed: int
    cache: Path


def agree_terms(rules: Rules, games: int, seed: int | None, cache: CachePath) -> Terms:
    check_rules(rules)
    if not 1 <= whole_number(games, "The number of games") <= MAX_GAMES:
        raise InputError(f"The number of games must be from 1 to {MAX_GAMES:,}.")
    return Terms(rules, int(games), chosen_seed(seed), cache_folder(cache))


def chosen_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(10**9)
    if abs(whole_number(seed, "The seed")) >= 2**128:
        raise InputError("The seed is too long. Choose one of at most 38 digits.")
    return int(seed)

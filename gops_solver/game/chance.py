"""Seeds, and the order of the prizes. Released seeds must keep their games, so none of these texts may change."""

import secrets
from random import Random

from gops_solver.game.cards import Cards, without
from gops_solver.game.rules import Rules, can_show
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import whole_number

_FRESH_SEEDS = 10**9  # short enough to type again
_SEED_LIMIT = 2**128


def chosen_seed(seed: int | None) -> int:
    """The caller's seed, checked, or else a fresh one."""
    if seed is None:
        return secrets.randbelow(_FRESH_SEEDS)
    seed = whole_number(seed, "The seed")
    if abs(seed) >= _SEED_LIMIT:
        raise InputError("The seed is too long. Choose one of at most 38 digits.")
    return seed


def chance_for_deals(seed: int, first_game: int = 0) -> Random:
    """The random numbers that order the prizes, from that game on. Nothing else uses them, so all players get the
    same deals."""
    return Random(f"deals {seed} {first_game}")


def chance_for_draws(seed: int, first_game: int = 0) -> Random:
    """The random numbers that draw bids from mixes, from that game on."""
    return Random(f"draws {seed} {first_game}")


def deal(rules: Rules, chance: Random) -> Cards:
    """The prizes in the order in which they will show."""
    left = rules.deck
    order = []
    while left:
        candidates = can_show(rules, left)
        # Only `random()` is promised to give the same numbers in every version of Python.
        prize = candidates[int(chance.random() * len(candidates))]
        order.append(prize)
        left = without(left, prize)
    return tuple(order)

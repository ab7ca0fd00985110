"""Seeds, and what chance decides in one game: the order of the prizes, and the card that a mix gives.

A seed has a stream of numbers for its deals, and one for each player of each pairing. Every round takes one number from
each, so a game's numbers are found by counting, whichever games are played beside it.
"""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from gops_solver.game.cards import Cards, without
from gops_solver.game.rules import Rules, can_show
from gops_solver.support.errors import InputError
from gops_solver.support.quantities import whole_number

if TYPE_CHECKING:
    from numpy.random import Generator

_FRESH_SEEDS = 10**9  # short enough to type again
_SEED_LIMIT = 2**128


class Chance(Protocol):
    """A `random.Random`, or one of NumPy's generators."""

    def random(self) -> float: ...


def chosen_seed(seed: int | None) -> int:
    """The caller's seed, checked, or else a fresh one."""
    if seed is None:
        return secrets.randbelow(_FRESH_SEEDS)
    seed = whole_number(seed, "The seed")
    if abs(seed) >= _SEED_LIMIT:
        raise InputError("The seed is too long. Choose one of at most 38 digits.")
    return seed


def stream_of(name: str, skipped: int = 0) -> "Generator":
    """The random numbers of that name, from any place on."""
    from numpy.random import PCG64, Generator  # the process of a bot's file does without NumPy

    key = int.from_bytes(hashlib.sha256(ascii(name).encode()).digest())
    return Generator(PCG64(key).advance(skipped))


def deals_of(seed: int) -> str:
    """The name of the stream that orders the prizes. All pairings get the same deals."""
    return f"deals {seed}"


def draws_of(seed: int, players: Sequence[str]) -> list[str]:
    """The name of each player's stream against the others. It does not go by the seat, so swapping changes nothing."""
    return [f"draws {seed} {player!r} {sorted(players)}" for player in players]


def deal(rules: Rules, chance: Chance) -> Cards:
    """The prizes in the order in which they will show."""
    left = rules.prizes
    order = []
    while left:
        candidates = can_show(rules, left)
        prize = candidates[int(chance.random() * len(candidates))]
        order.append(prize)
        left = without(left, prize)
    return tuple(order)


def draw(mix: Mapping[int, float], number: float) -> int:
    """The card on which a random number from 0 to 1 falls."""
    for card, probability in mix.items():
        number -= probability
        if number < 0:
            return card
    return max(card for card in mix if mix[card])  # the probabilities were rounded to a sum just under 1

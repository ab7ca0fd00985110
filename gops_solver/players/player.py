"""The one shape that every kind of player is brought into."""

from collections.abc import Callable
from dataclasses import dataclass

from gops_solver.game.view import Bot


@dataclass(frozen=True)
class Player:
    name: str
    start: Callable[[], Bot]
    """A fresh bot for a series of games. Whatever it learns, it keeps only for that series."""
    positional: bool = True
    """Whether its mix depends on the position alone, and not on the history or on earlier games."""

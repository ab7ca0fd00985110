"""How large each network is, and how long it is trained. Fewer cards make rougher values, which need more of both.

The chance of winning is rougher than the margin in points. For it, more layers gain more than wider ones.
"""

from typing import NamedTuple

from gops_solver.game.rules import Objective

TRAINING_GAMES: dict[Objective, int] = {"points": 400_000, "win": 1_600_000}


class Recipe(NamedTuple):
    widths: tuple[int, ...]
    """Of the hidden layers."""
    steps: int


RECIPES: dict[Objective, dict[int, Recipe]] = {
    "points": {
        12: Recipe((96,) * 3, 3000),
        11: Recipe((128,) * 3, 3000),
        10: Recipe((128,) * 3, 5000),
        9: Recipe((160,) * 3, 8000),
    },
    "win": {
        12: Recipe((128,) * 4, 6000),
        11: Recipe((128,) * 5, 12_000),
        10: Recipe((160,) * 5, 22_000),
        9: Recipe((176,) * 6, 30_000),
    },
}

"""How large each network is, and how long it is trained. Fewer cards make rougher values, which need more of both."""

from typing import NamedTuple

from gops_solver.game.rules import Objective

TRAINING_GAMES = 400_000


class Recipe(NamedTuple):
    widths: tuple[int, ...]
    """Of the hidden layers."""
    steps: int


RECIPES: dict[Objective, dict[int, Recipe]] = {
    "points": {
        12: Recipe((96, 96, 96), 3000),
        11: Recipe((128, 128, 128), 3000),
        10: Recipe((128, 128, 128), 5000),
        9: Recipe((160, 160, 160), 8000),
    },
}

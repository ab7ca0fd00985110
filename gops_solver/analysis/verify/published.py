"""Figures that others have published, for the audit to hold a table against."""

from dataclasses import dataclass

from gops_solver.game.position import Position, first_position
from gops_solver.game.rules import Rules


@dataclass(frozen=True)
class Figure:
    """An equilibrium mix that is the only one, over the cards of `position.mine`."""

    rules: Rules
    position: Position
    mix: tuple[float, ...]
    tolerance: float


# Rhoads and Bartholdi, "Computer Solution to the Game of Pure Strategy", Games 3(4), 2012, as quoted in the tests of
# matttang27/GOPSsolver. The figure for playing to win is that solver's own.
_FIVE_CARDS = (
    (0.0470, 0.8327, 0.1203, 0, 0),
    (0.1855, 0, 0.7375, 0.0770, 0),
    (0.1182, 0.1188, 0, 0.7630, 0),
    (0.1226, 0.0735, 0.1915, 0.2043, 0.4081),
    (0.1123, 0.0241, 0, 0, 0.8636),
)
FIGURES = (
    *(
        Figure(Rules(5), first_position(Rules(5), showing=prize), mix, tolerance=1e-4)
        for prize, mix in enumerate(_FIVE_CARDS, start=1)
    ),
    Figure(
        Rules(13),
        Position(mine=[2, 4], theirs=[1, 3], prizes=[12, 13], showing=13),
        mix=(12 / 25, 13 / 25),
        tolerance=1e-7,
    ),
    Figure(
        Rules(9, "win"),
        first_position(Rules(9), showing=1),
        mix=(0.338, 0.175, 0.487, 0, 0, 0, 0, 0, 0),
        tolerance=1e-3,
    ),
)

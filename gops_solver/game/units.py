"""How payoffs are named and rounded under each objective."""

from dataclasses import dataclass

from gops_solver.game.rules import Objective, Rules


@dataclass(frozen=True)
class Units:
    payoff: str
    """The heading over the payoffs of games."""
    value: str
    """What the value of a position means."""
    value_heading: str
    """The heading over the values of bids."""
    cost_heading: str
    """The heading over what mistakes cost."""
    gain: str
    """What follows a figure in "it gains 0.5 ..."."""
    mean_axis: str
    """The label of a chart's axis of mean payoffs."""
    forecast_axis: str
    """The label of a chart's axis of the payoff expected in the course of one game."""
    digits: int
    """The decimals that a sampled payoff is shown with."""
    ceiling: float
    """No payoff is above this, whatever the deck."""


_CHANCES = "P(win) - P(loss)"

_UNITS: dict[Objective, Units] = {
    "points": Units(
        payoff="Margin",
        value="my expected margin from the prizes still to be won",
        value_heading="Margin from here",
        cost_heading="Points",
        gain="points a game",
        mean_axis="mean margin (points)",
        forecast_axis="Expected final margin",
        digits=2,
        ceiling=float("inf"),
    ),
    "win": Units(
        payoff=_CHANCES,
        value=_CHANCES,
        value_heading=_CHANCES,
        cost_heading=_CHANCES,
        gain=f"in {_CHANCES}",
        mean_axis=_CHANCES,
        forecast_axis="P(win) − P(loss)",
        digits=3,
        ceiling=1.0,
    ),
}


def units_of(rules: Rules) -> Units:
    return _UNITS[rules.objective]

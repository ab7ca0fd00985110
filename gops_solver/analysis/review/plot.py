"""The picture of a review: the value round by round, above what moved it."""

from collections.abc import Sequence
from textwrap import fill, shorten
from typing import NamedTuple

import numpy as np

from gops_solver.analysis.figures import Axes, Figure, figure_bytes
from gops_solver.analysis.review.grading import ReviewedRound
from gops_solver.game.position import require_showing
from gops_solver.game.rules import Rules, prize_name
from gops_solver.game.units import units_of

_BLUE = "#0072b2"
_ORANGE = "#d55e00"
_GREY = "#cccccc"
_BAR_WIDTH = 0.27  # of a round
_LONGEST_NAME = 40
_LONGEST_LINE = 95


class _Cause(NamedTuple):
    """Something that moves the value, and how its bars look."""

    label: str
    changes: list[float]
    colour: str
    hatch: str


def plot_review(
    rules: Rules, players: Sequence[str], scores: Sequence[float], rounds: Sequence[ReviewedRound], suffix: str
) -> bytes:
    figure = Figure(figsize=(9, 6), layout="constrained")
    above, below = figure.subplots(2, sharex=True)
    _draw_values(above, rounds, rules)
    _draw_causes(below, rounds, rules)
    for axes in (above, below):
        axes.axhline(0, color="black", linewidth=0.6)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    me, them = map(_short_name, players)
    caveat = "; the early rounds are approximate" if any(played.approximate for played in rounds) else ""
    subtitle = fill(f"{rules}{caveat}", _LONGEST_LINE)
    figure.suptitle(f"{me} against {them}: {scores[0]:g} to {scores[1]:g}\n{subtitle}", parse_math=False)
    return figure_bytes(figure, suffix, f"Goofspiel, a review: {rules}", dpi=130)


def _short_name(name: str) -> str:
    escaped = repr(name)[1:-1]
    return shorten(escaped, _LONGEST_NAME, placeholder="...")


def _draw_values(axes: Axes, rounds: Sequence[ReviewedRound], rules: Rules) -> None:
    numbers = np.arange(rounds[0].number - 1, rounds[-1].number + 1)
    start = rounds[0].value_before
    values = [start, *(played.value_after for played in rounds)]
    without_luck = np.cumsum([start, *(played.their_cost - played.my_cost for played in rounds)])
    axes.plot(numbers, values, "o-", color="black", label="Value")
    axes.plot(numbers, without_luck, "s--", color=_BLUE, markersize=4, label="Without luck")
    axes.set_ylabel(units_of(rules).forecast_axis)


def _draw_causes(axes: Axes, rounds: Sequence[ReviewedRound], rules: Rules) -> None:
    numbers = np.array([played.number for played in rounds])
    causes = (
        _Cause("My mistakes", [-played.my_cost for played in rounds], _ORANGE, "////"),
        _Cause("Their mistakes", [played.their_cost for played in rounds], _BLUE, ""),
        _Cause("Luck", [played.deal_luck + played.bid_luck for played in rounds], _GREY, "..."),
    )
    for offset, cause in zip((-_BAR_WIDTH, 0, _BAR_WIDTH), causes, strict=True):
        label = f"{cause.label} {sum(cause.changes):+.2f}"
        axes.bar(numbers + offset, cause.changes, _BAR_WIDTH, color=cause.colour, hatch=cause.hatch, label=label)
    labels = [_round_label(played, rules) for played in rounds]
    axes.set_xticks([numbers[0] - 1, *numbers], ["Round\nPrize\nMine\nTheirs", *labels])
    axes.set_ylabel("Change in value")


def _round_label(played: ReviewedRound, rules: Rules) -> str:
    prize = prize_name(rules, require_showing(played.position))
    return "\n".join([str(played.number), prize, prize_name(rules, played.my_bid), prize_name(rules, played.their_bid)])

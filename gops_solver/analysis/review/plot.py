"""The picture of a review: the value round by round, above what moved it."""

from textwrap import shorten
from typing import TYPE_CHECKING

import numpy as np

from gops_solver.analysis.figures import Axes, Figure, figure_bytes
from gops_solver.game.cards import card_name

if TYPE_CHECKING:
    from gops_solver.analysis.review import Review


def plot_review(review: "Review", suffix: str) -> bytes:
    figure = Figure(figsize=(9, 6), layout="constrained")
    above, below = figure.subplots(2, sharex=True)
    _draw_values(above, review)
    _draw_causes(below, review)
    for axes in (above, below):
        axes.axhline(0, color="black", linewidth=0.6)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    me, them = (shorten(repr(name)[1:-1], 40, placeholder="...") for name in review.players)
    score = f"{review.scores[0]:g} to {review.scores[1]:g}"
    figure.suptitle(f"{me} against {them}: {score}\n{review.rules}", parse_math=False)
    return figure_bytes(figure, suffix, f"Goofspiel, a review: {review.rules}", dpi=130)


def _draw_values(axes: Axes, review: "Review") -> None:
    numbers = np.arange(review.rounds[0].number - 1, review.rounds[-1].number + 1)
    values = [review.start, *(played.value_after for played in review.rounds)]
    skill = np.cumsum([review.start, *(played.their_cost - played.my_cost for played in review.rounds)])
    axes.plot(numbers, values, "o-", color="black", label="Value")
    axes.plot(numbers, skill, "s--", color="#0072b2", markersize=4, label="Without luck")
    axes.set_ylabel("Expected final margin" if review.rules.objective == "points" else "P(win) − P(loss)")


def _draw_causes(axes: Axes, review: "Review") -> None:
    rounds = review.rounds
    numbers = np.array([played.number for played in rounds])
    causes = (
        ("My mistakes", [-played.my_cost for played in rounds], "#d55e00", "////"),
        ("Their mistakes", [played.their_cost for played in rounds], "#0072b2", ""),
        ("Luck", [played.deal_luck + played.bid_luck for played in rounds], "#cccccc", "..."),
    )
    for at, (label, changes, colour, hatch) in enumerate(causes, -1):
        axes.bar(numbers + 0.27 * at, changes, 0.27, color=colour, hatch=hatch, label=f"{label} {sum(changes):+.2f}")
    labels = [
        "\n".join(
            [str(played.number), *map(card_name, (played.position.showing or 0, played.my_bid, played.their_bid))]
        )
        for played in rounds
    ]
    axes.set_xticks([numbers[0] - 1, *numbers], ["Round\nPrize\nMine\nTheirs", *labels])
    axes.set_ylabel("Change in value")

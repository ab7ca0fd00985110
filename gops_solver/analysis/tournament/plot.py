"""A tournament in one picture: the ranking with its intervals, beside the cross table."""

import numpy as np

from gops_solver.analysis.figures import Axes, Figure, figure_bytes, rc_context
from gops_solver.analysis.tournament import TournamentResult

_GAIN, _LOSS = "#2f74b3", "#c43c3c"
_LONGEST_NAME = 32


def plot_tournament(result: TournamentResult, suffix: str) -> bytes:
    size = max(len(result.ranking), 5)
    names = [_label(standing.name) for standing in result.ranking]
    unit = "mean margin (points)" if result.rules.objective == "points" else "P(win) - P(loss)"
    with rc_context({"text.parse_math": False}):  # names are not formulas
        figure = Figure(figsize=(5.5 + 0.6 * size, 2 + 0.42 * size), layout="constrained")
        ranking, cross = figure.subplots(1, 2, sharey=True, width_ratios=(4, 0.6 * size))
        _draw_cross_table(cross, result, names)
        _draw_ranking(ranking, result, names)
        ranking.set_xlabel(f"{unit}, with its 95% interval")
        figure.suptitle(f"{result.rules}: {result.games:,} games a pairing, seed {result.seed}", fontweight="bold")
        return figure_bytes(figure, suffix, f"Goofspiel, a tournament: {result.rules}", dpi=110)


def _label(name: str) -> str:
    shown = "".join(letter if letter.isprintable() else "?" for letter in name)
    return shown if len(shown) <= _LONGEST_NAME else "..." + shown[3 - _LONGEST_NAME :]


def _draw_ranking(axes: Axes, result: TournamentResult, names: list[str]) -> None:
    payoffs = [standing.payoff for standing in result.ranking]
    axes.barh(
        range(len(names)),
        [payoff.mean for payoff in payoffs],
        xerr=[payoff.high - payoff.mean for payoff in payoffs] if result.games > 1 else None,
        color=[_GAIN if payoff.mean > 0 else _LOSS for payoff in payoffs],
        height=0.65,
        capsize=3,
    )
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(names)), names)
    axes.set_title("Against the field")
    axes.spines[["top", "right"]].set_visible(False)


def _draw_cross_table(axes: Axes, result: TournamentResult, names: list[str]) -> None:
    cells = np.array(
        [
            [np.nan if one is other else result.result(one.name, other.name).payoff.mean for other in result.ranking]
            for one in result.ranking
        ]
    )
    reach, digits = np.nanmax(np.abs(cells)) or 1, 1 if result.rules.objective == "points" else 2
    axes.imshow(cells, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto")
    for (row, column), cell in np.ndenumerate(cells):
        if row != column:
            colour = "white" if abs(cell) > 0.6 * reach else "black"
            axes.text(column, row, f"{cell:+z.{digits}f}", ha="center", va="center", fontsize=9, color=colour)
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_title("Row against column")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)

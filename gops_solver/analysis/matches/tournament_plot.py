"""A tournament in one picture: the ranking with its intervals, beside the cross table."""

import numpy as np

from gops_solver.analysis.figures import Axes, Figure, figure_bytes, rc_context
from gops_solver.analysis.matches.tournament import TournamentResult
from gops_solver.game.units import units_of
from gops_solver.support.quantities import counted

_GAIN = "#2f74b3"
_LOSS = "#c43c3c"
_LONGEST_NAME = 32
_DARK_FROM = 0.6  # of the largest payoff: a cell past it needs white figures

# In inches. The picture grows with the players, and leaves room for at least a few.
_FEWEST_PLAYERS = 5
_CELL_WIDTH = 0.6
_CELL_HEIGHT = 0.42
_RANKING_WIDTH = 4
_MARGIN_WIDTH = 1.5
_MARGIN_HEIGHT = 2


def plot_tournament(result: TournamentResult, suffix: str) -> bytes:
    places = max(len(result.ranking), _FEWEST_PLAYERS)
    table_width = _CELL_WIDTH * places
    width = _MARGIN_WIDTH + _RANKING_WIDTH + table_width
    height = _MARGIN_HEIGHT + _CELL_HEIGHT * places
    names = [_label(standing.name) for standing in result.ranking]
    with rc_context({"text.parse_math": False}):  # names are not formulas
        figure = Figure(figsize=(width, height), layout="constrained")
        ranking, cross_table = figure.subplots(1, 2, sharey=True, width_ratios=(_RANKING_WIDTH, table_width))
        _draw_cross_table(cross_table, result, names)
        _draw_ranking(ranking, result, names)
        figure.suptitle(
            f"{result.rules}: {counted(result.games, 'game')} a pairing, seed {result.seed}", fontweight="bold"
        )
        return figure_bytes(figure, suffix, f"Goofspiel, a tournament: {result.rules}", dpi=110)


def _label(name: str) -> str:
    shown = "".join(letter if letter.isprintable() else "?" for letter in name)
    return shown if len(shown) <= _LONGEST_NAME else "..." + shown[3 - _LONGEST_NAME :]


def _draw_ranking(axes: Axes, result: TournamentResult, names: list[str]) -> None:
    places = [place for place, standing in enumerate(result.ranking) if not standing.dropped]
    payoffs = [result.ranking[place].payoff for place in places]
    has_intervals = all(np.isfinite(payoff.high) for payoff in payoffs)
    axes.barh(
        places,
        [payoff.mean for payoff in payoffs],
        xerr=[payoff.high - payoff.mean for payoff in payoffs] if payoffs and has_intervals else None,
        color=[_GAIN if payoff.mean > 0 else _LOSS for payoff in payoffs],
        height=0.65,
        capsize=3,
    )
    for place, standing in enumerate(result.ranking):
        if standing.forfeits:  # on the side of 0 that its bar leaves free
            words = "dropped" if standing.dropped else counted(standing.forfeits, "forfeit")
            align = "right" if standing.payoff.mean > 0 else "left"
            axes.text(0, place, f"  {words}  ", ha=align, va="center", fontsize=9, color=_LOSS)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(names)), names)
    axes.set_xlabel(f"{units_of(result.rules).mean_axis}, with its 95% interval")
    axes.set_title("Against the field")
    axes.spines[["top", "right"]].set_visible(False)


def _draw_cross_table(axes: Axes, result: TournamentResult, names: list[str]) -> None:
    rows = [list(result.cross_row(standing.name).values()) for standing in result.ranking]
    cells = np.array(rows, dtype=float)  # a cell with no games becomes NaN, which is left blank
    largest = np.nan_to_num(abs(cells)).max() or 1
    digits = units_of(result.rules).digits - 1  # a cell is narrow
    axes.imshow(cells, cmap="RdBu", vmin=-largest, vmax=largest, aspect="auto")
    for (row, column), cell in np.ndenumerate(cells):
        if not np.isnan(cell):
            colour = "white" if abs(cell) > _DARK_FROM * largest else "black"
            axes.text(column, row, f"{cell:+z.{digits}f}", ha="center", va="center", fontsize=9, color=colour)
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_title("Row against column")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)

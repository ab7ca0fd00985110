"""A per-prize table as a picture: a row for each prize, a column for each bid, each cell with its percentage."""

import textwrap

from gops_solver.analysis.figures import Axes, FancyBboxPatch, Figure, LinearSegmentedColormap, figure_bytes
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.game.cards import card_name

_INK, _FAINT, _EMPTY = "#1c2733", "#5d6b79", "#f4f6f8"
_SHADES = LinearSegmentedColormap.from_list(
    "chance", ["#e6f4ec", "#a5dbc8", "#4fb3b0", "#1f7a9c", "#16457a", "#101f47"]
)

# In inches. The axes cover the figure, with y running down the page.
_CELL_WIDTH, _CELL_HEIGHT, _GAP = 0.62, 0.44, 0.045
_MARGIN, _LABELS, _HEAD, _NOTE_LINE, _LEAST_WIDTH = 0.35, 0.62, 1.62, 0.185, 7.0


def heat_map(table: PrizeTable, suffix: str) -> bytes:
    """The picture as `.png` or `.svg`."""
    width = max(2 * _MARGIN + _LABELS + _CELL_WIDTH * len(table.bids), _LEAST_WIDTH)
    notes = textwrap.wrap(" ".join(table.notes), int((width - 2 * _MARGIN) * 15.5))
    bottom = _HEAD + _CELL_HEIGHT * len(table.rows)
    height = bottom + _NOTE_LINE * len(notes) + 0.2 + _MARGIN

    figure = Figure(figsize=(width, height), facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    title, _, rules = table.title.partition(": ")
    axes.text(_MARGIN, 0.55, title, size=17, weight="bold", color=_INK)
    axes.text(_MARGIN, 0.85, f"{rules}. Chance of each bid, in percent.", size=10.5, color=_FAINT)
    _draw_grid(axes, table, left=(width + _LABELS - _CELL_WIDTH * len(table.bids)) / 2)
    axes.text(_MARGIN, bottom + 0.22, "\n".join(notes), size=8.5, color=_FAINT, va="top", linespacing=1.5)
    return figure_bytes(figure, suffix, table.title, dpi=160)


def _draw_grid(axes: Axes, table: PrizeTable, left: float) -> None:
    def label(x: float, y: float, text: str, size: float, color: str, weight: str = "normal", turn: int = 0) -> None:
        axes.text(x, y, text, size=size, color=color, weight=weight, rotation=turn, ha="center", va="center")

    label(left + _CELL_WIDTH * len(table.bids) / 2, _HEAD - 0.42, "Bid", 10.5, _FAINT)
    label(left - _LABELS + 0.08, _HEAD + _CELL_HEIGHT * len(table.rows) / 2, "Prize", 10.5, _FAINT, turn=90)
    for bid in table.bids:
        label(left + _CELL_WIDTH * (bid - 0.5), _HEAD - 0.15, card_name(bid), 11.5, _INK, "bold")
    for row, (prize, chances) in enumerate(table.rows.items()):
        y = _HEAD + _CELL_HEIGHT * (row + 0.5)
        label(left - 0.2, y, card_name(prize), 11.5, _INK, "bold")
        for column, chance in enumerate(chances):
            x, shade = left + _CELL_WIDTH * (column + 0.5), chance**0.6  # the power tells small chances apart
            size = _CELL_WIDTH - _GAP, _CELL_HEIGHT - _GAP
            corner, color = (x - size[0] / 2, y - size[1] / 2), _SHADES(shade) if chance else _EMPTY
            axes.add_patch(FancyBboxPatch(corner, *size, "round,pad=0,rounding_size=0.06", color=color, linewidth=0))
            if chance:
                label(x, y + 0.01, _percent(chance), 10, "white" if shade > 0.52 else _INK)


def _percent(chance: float) -> str:
    return "<0.1" if chance < 0.0005 else "100" if chance >= 0.9995 else f"{100 * chance:.1f}"

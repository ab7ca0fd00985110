"""A per-prize table as a picture: a row for each prize, a column for each bid, each cell with its percentage."""

import textwrap

from gops_solver.analysis.figures import Axes, FancyBboxPatch, Figure, LinearSegmentedColormap, figure_bytes, to_hex
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.game.cards import card_name

_INK = "#1c2733"
_FAINT = "#5d6b79"
_EMPTY = "#f4f6f8"
_SHADES = LinearSegmentedColormap.from_list(
    "chance", ["#e6f4ec", "#a5dbc8", "#4fb3b0", "#1f7a9c", "#16457a", "#101f47"]
)
_SHADE_POWER = 0.6  # below 1, to tell small chances apart
_DARK_SHADE = 0.52  # figures on a darker one are white

# In inches. The axes cover the figure, with y running down the page.
_CELL_WIDTH = 0.62
_CELL_HEIGHT = 0.44
_GAP = 0.045
_MARGIN = 0.35
_LABELS_WIDTH = 0.62
_LEAST_WIDTH = 7.0
_TITLE_Y = 0.55
_SUBTITLE_Y = 0.85
_GRID_Y = 1.62
_NOTE_LINE_HEIGHT = 0.185
_NOTE_LETTERS_AN_INCH = 15.5
_SUBTITLE_LETTERS_AN_INCH = 13

_NOTE_STYLE = {"va": "top", "linespacing": 1.5, "parse_math": False}  # a player's name is no formula
_CENTRED = {"ha": "center", "va": "center"}


def heat_map(table: PrizeTable, suffix: str) -> bytes:
    """The picture as `.png` or `.svg`."""
    grid_width = _CELL_WIDTH * len(table.bids)
    width = max(2 * _MARGIN + _LABELS_WIDTH + grid_width, _LEAST_WIDTH)
    text_width = width - 2 * _MARGIN
    notes = textwrap.wrap(" ".join(table.notes), int(text_width * _NOTE_LETTERS_AN_INCH))
    grid_bottom = _GRID_Y + _CELL_HEIGHT * len(table.rows)
    height = grid_bottom + _NOTE_LINE_HEIGHT * len(notes) + 0.2 + _MARGIN

    figure = Figure(figsize=(width, height), facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    title, _, rules = table.title.partition(": ")
    axes.text(_MARGIN, _TITLE_Y, title, size=17, weight="bold", color=_INK)
    subtitle = textwrap.wrap(f"{rules}. Chance of each bid, in percent.", int(text_width * _SUBTITLE_LETTERS_AN_INCH))
    for number, line in enumerate(subtitle):
        axes.text(_MARGIN, _SUBTITLE_Y + number * _NOTE_LINE_HEIGHT, line, size=10.5, color=_FAINT)
    _draw_grid(axes, table, left=(width + _LABELS_WIDTH - grid_width) / 2)
    axes.text(_MARGIN, grid_bottom + 0.22, "\n".join(notes), _NOTE_STYLE, size=8.5, color=_FAINT)
    return figure_bytes(figure, suffix, table.title, dpi=160)


def _draw_grid(axes: Axes, table: PrizeTable, left: float) -> None:
    middle_x = left + _CELL_WIDTH * len(table.bids) / 2
    middle_y = _GRID_Y + _CELL_HEIGHT * len(table.rows) / 2
    _draw_heading(axes, middle_x, _GRID_Y - 0.42, "Bid", rotation=0)
    _draw_heading(axes, left - _LABELS_WIDTH + 0.08, middle_y, "Prize", rotation=90)
    name = card_name if all(prize in table.bids for prize in table.rows) else str
    for bid in table.bids:
        _draw_card(axes, left + _CELL_WIDTH * (bid - 0.5), _GRID_Y - 0.15, name(bid))
    for row, (prize, chances) in enumerate(table.rows.items()):
        y = _GRID_Y + _CELL_HEIGHT * (row + 0.5)
        _draw_card(axes, left - 0.2, y, name(prize))
        for column, chance in enumerate(chances):
            _draw_cell(axes, left + _CELL_WIDTH * (column + 0.5), y, chance)


def _draw_heading(axes: Axes, x: float, y: float, text: str, rotation: int) -> None:
    axes.text(x, y, text, _CENTRED, size=10.5, color=_FAINT, rotation=rotation)


def _draw_card(axes: Axes, x: float, y: float, name: str) -> None:
    axes.text(x, y, name, _CENTRED, size=11.5 if len(name) < 4 else 8, color=_INK, weight="bold")


def _draw_cell(axes: Axes, x: float, y: float, chance: float) -> None:
    """A cell with its middle at that point."""
    width = _CELL_WIDTH - _GAP
    height = _CELL_HEIGHT - _GAP
    corner = (x - width / 2, y - height / 2)
    fill, ink = cell_colours(chance)
    axes.add_patch(FancyBboxPatch(corner, width, height, "round,pad=0,rounding_size=0.06", color=fill, linewidth=0))
    if chance:
        axes.text(x, y + 0.01, _percent(chance), _CENTRED, size=10, color=ink)


def cell_colours(chance: float) -> tuple[str, str]:
    """Of the cell and of the figure on it."""
    shade = chance**_SHADE_POWER
    return to_hex(_SHADES(shade)) if chance else _EMPTY, "white" if shade > _DARK_SHADE else _INK


def _percent(chance: float) -> str:
    if chance < 0.0005:
        return "<0.1"
    if chance >= 0.9995:
        return "100"
    return f"{100 * chance:.1f}"

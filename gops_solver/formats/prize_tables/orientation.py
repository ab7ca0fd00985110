"""Which way a table runs, by what its headings say. A table that does not say has a row for each prize."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from gops_solver.errors import InputError, quoted
from gops_solver.formats.cells import Grid, card_in, tidy

Axis = Literal["prize", "bid"]

_AXES: tuple[Axis, ...] = "prize", "bid"
_AXIS_WORD = re.compile(r"(?<![a-z])(prize|bid)s?(?![a-z])")
_AXIS_NAME = re.compile(r"(?:(?:my|our|your|own|the)[ _])?(prize|bid)s?(?:[ _](?:cards?|showing|shown|value))?:?")
_DOWN = re.compile(r"[↓⬇▼]|\b(rows?|down)\b")
_ACROSS = re.compile(r"[→➡▶►]|->|\b(col(umn)?s?|across)\b")


class Corner(NamedTuple):
    """The cell where the header meets the column with the rows' cards."""

    row: int
    column: int


class _Clue(NamedTuple):
    """The place of a heading, and what it says that the rows are."""

    rows_are: Axis
    row: int
    column: int


def find_orientation(grid: Grid, corner: Corner) -> tuple[Axis, list[str]]:
    """What the rows are, and a warning if that is in doubt."""
    first_clue: dict[Axis, _Clue] = {}
    for clue in (*_clues_at_corner(grid, corner), *_clues_in_header(grid, corner), *_clues_in_labels(grid, corner)):
        first_clue.setdefault(clue.rows_are, clue)
    if len(first_clue) > 1:
        raise InputError(
            f"its headings contradict each other: by {_cited(first_clue['prize'], grid)} the rows are prizes, "
            f"and by {_cited(first_clue['bid'], grid)} they are bids. Correct one of them."
        )
    if first_clue:
        (rows_are,) = first_clue
        return rows_are, []
    return "prize", _doubts_about_corner(grid, corner)


def _doubts_about_corner(grid: Grid, corner: Corner) -> list[str]:
    """A title such as `Chance of each bid` is a warning, and `Bid for each prize` is too unclear to play."""
    heading = grid[corner.row][corner.column]
    if _axes_in(tidy(heading))[:1] != ["bid"]:
        return []
    doubt = (
        f"column {corner.column + 1} is headed {quoted(heading)}, so the rows may be bids and not prizes. "
        "Head it `prize` or `bid`, whichever it holds."
    )
    if tidy(heading).startswith("bid"):
        raise InputError(doubt)
    return [f"{doubt} They are played as prizes."]


def _cited(clue: _Clue, grid: Grid) -> str:
    return f"{quoted(grid[clue.row][clue.column].strip())} (row {clue.row + 1}, column {clue.column + 1})"


def _clues_in_header(grid: Grid, corner: Corner) -> Iterator[_Clue]:
    """From headings such as `bid 3`, and from one above them that spans the columns."""
    for column, heading in enumerate(grid[corner.row]):
        if not card_in(heading):
            continue
        if columns_are := _axis_before_card(heading):
            yield _Clue(_other(columns_are), corner.row, column)
        if corner.row > 0 and (columns_are := axis_name(grid[corner.row - 1][column])):
            yield _Clue(_other(columns_are), corner.row - 1, column)


def _clues_in_labels(grid: Grid, corner: Corner) -> Iterator[_Clue]:
    """From labels such as `prize 3`, and from one on their left that spans the rows."""
    for row in range(corner.row + 1, len(grid)):
        label = grid[row][corner.column]
        if not card_in(label):
            continue
        if rows_are := _axis_before_card(label):
            yield _Clue(rows_are, row, corner.column)
        if corner.column > 0 and (rows_are := axis_name(grid[row][corner.column - 1])):
            yield _Clue(rows_are, row, corner.column - 1)


def _clues_at_corner(grid: Grid, corner: Corner) -> Iterator[_Clue]:
    row, column = corner
    named_in_corner = axis_name(grid[row][column])
    named_below = axis_name(grid[row + 1][column]) if row + 1 < len(grid) else None
    if named_below:
        yield _Clue(named_below, row + 1, column)
    if not named_in_corner:
        for rows_are in _read_split_corner(tidy(grid[row][column])):
            yield _Clue(rows_are, row, column)
    elif named_below != _other(named_in_corner):  # with the rows' heading below it, it heads the cards to its right
        yield _Clue(named_in_corner, row, column)


def _read_split_corner(text: str) -> list[Axis]:
    """What each half of `prize \\ bid` says that the rows are. They come first, unless an arrow or a word says not."""
    halves = _halves(text)
    if len(halves) != 2:
        return []
    if _ACROSS.search(halves[0]) or _DOWN.search(halves[1]):
        halves.reverse()
    down, across = map(_axes_in, halves)
    has_direction = any(map(_first_direction, halves))
    names_both = "/" in text and down and across  # `card/prize` may be two names for one thing
    if has_direction or "\\" in text or names_both:
        return down[:1] + [_other(axis) for axis in across[:1]]
    return []


def _halves(text: str) -> list[str]:
    """With no divider, `bid → prize ↓` parts after its first arrow, and `→ bid ↓ prize` after its first word."""
    parts = re.split(r"[\\/,;\n]", text)
    direction = _first_direction(text)
    if len(parts) > 1 or not direction:
        return parts
    word = _AXIS_WORD.search(text)
    end = max(direction.end(), word.end() if word else 0)
    return [text[:end], text[end:]]


def _first_direction(text: str) -> re.Match[str] | None:
    found = filter(None, (_DOWN.search(text), _ACROSS.search(text)))
    return min(found, key=re.Match.start, default=None)


def axis_name(cell: str) -> Axis | None:
    """`bid` for a heading such as `My bids`, and nothing for a title that only holds the word."""
    found = _AXIS_NAME.fullmatch(tidy(cell))
    return cast(Axis, found[1]) if found else None


def _axes_in(text: str) -> list[Axis]:
    return _AXIS_WORD.findall(text)


def _axis_before_card(cell: str) -> Axis | None:
    return next((axis for axis in _AXES if tidy(cell).startswith(axis)), None)


def _other(axis: Axis) -> Axis:
    return "bid" if axis == "prize" else "prize"

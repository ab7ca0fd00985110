"""Which way a table runs, by what its headings say. A table that does not say has a row for each prize."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from gops_solver.formats.cells import Sheet, card_in, tidy
from gops_solver.support.errors import InputError, quoted

Axis = Literal["prize", "bid"]

_AXES: tuple[Axis, ...] = "prize", "bid"
_AXIS_WORD = re.compile(r"(?<![a-z])(prize|bid)s?(?![a-z])")
_NAME = r"(?:(?:my|our|your|own|the)[ _]?)?(?P<axis>prize|bid)s?(?:[ _]?(?:cards?|showing|shown|value))?"
_AXIS_NAME = re.compile(rf"{_NAME}:?")
_OTHER_WORDS_FOR_BID = re.compile(r"\b(my|our|your|own)[ _]?cards?\b|\bplay(ed)?\b")
_DOWN = re.compile(r"[↓⬇▼]|\b(rows?|down)\b")
_ACROSS = re.compile(r"[→➡▶►]|->|\b(col(umn)?s?|across)\b")
_ARROW = r"(?:[↓⬇▼→➡▶►]|-+>)"

# A legend must be a whole clause, because "each row gives the bid's chances" says nothing of the kind.
_CLAUSE_END = re.compile(r"[#,;./\\|\n)]| and |\((?!(?:rows?|col(?:umn)?s?|down|across)\))")
_LINES = r"(?P<direction>rows?|col(?:umn)?s?)"
_LEGENDS = (
    # Rows are bids. One column for each prize.
    re.compile(rf"(?:.*: )?(?:(?:the|each|one|a) )?{_LINES}(?: ?[:=] ?| (?:are|is|is a|per|for each) ){_NAME}"),
    # Prizes as columns. Bid (rows).
    re.compile(rf"(?:.*: )?{_NAME}(?: ?[:=(] ?| (?:are|as|in|are in) (?:the )?){_LINES}"),
    # Prizes across. Bid ↓. Without the plural or a bracket, "bid down" would be advice.
    re.compile(rf"{_NAME}(?:(?<=s) | ?\(|:? ?(?={_ARROW}))(?P<direction>down|across|{_ARROW})"),
)


class Corner(NamedTuple):
    """The cell where the header meets the column with the rows' cards."""

    row: int
    column: int


class _Clue(NamedTuple):
    """The place of a heading, and what it says that the rows are."""

    rows_are: Axis
    row: int
    column: int


def find_orientation(grid: Sheet, corner: Corner) -> tuple[Axis, list[str]]:
    """What the rows are, and a warning if that is in doubt."""
    first_clue: dict[Axis, _Clue] = {}
    for clues in (_clues_at_corner, _clues_in_header, _clues_in_labels, _clues_in_legends):
        for clue in clues(grid, corner):
            first_clue.setdefault(clue.rows_are, clue)
    if len(first_clue) > 1:
        raise InputError(
            f"its headings contradict each other: by {_cited(first_clue['prize'], grid)} the rows are prizes, "
            f"and by {_cited(first_clue['bid'], grid)} they are bids. Correct one of them."
        )
    if first_clue:
        (rows_are,) = first_clue
        return rows_are, []
    return "prize", _doubts_about_corner(grid, corner) or _doubts_about_margins(grid, corner)


def _doubts_about_corner(grid: Sheet, corner: Corner) -> list[str]:
    """A title such as `Chance of each bid` is a warning, and `Bid for each prize` is too unclear to play."""
    heading = grid[corner.row][corner.column]
    text = tidy(heading)
    first_axis = _axes_in(_OTHER_WORDS_FOR_BID.sub("bid", text))[:1]
    if first_axis != ["bid"] and not text.startswith("bid"):
        return []
    doubt = (
        f"column {corner.column + 1} is headed {quoted(heading)}, so the rows may be bids and not prizes. "
        "Head it `prize` or `bid`, whichever it holds."
    )
    if text.startswith("bid"):
        raise InputError(doubt)
    return [f"{doubt} They are played as prizes."]


def _doubts_about_margins(grid: Sheet, corner: Corner) -> list[str]:
    """Text above the columns that speaks only of prizes, or beside the rows only of bids, may be their heading."""
    for row, cells in enumerate(grid):
        for column, cell in enumerate(cells):
            named = set(_axes_in(_OTHER_WORDS_FOR_BID.sub("bid", tidy(cell))))
            is_above = row < corner.row and column > corner.column
            is_beside = row >= corner.row and column < corner.column
            if (is_above and named == {"prize"}) or (is_beside and named == {"bid"}):
                return [
                    f"by {_cited(_Clue('bid', row, column), grid)} the rows may be bids and not prizes. "
                    f"Head column {corner.column + 1} `prize` or `bid`, whichever it holds. They are played as prizes."
                ]
    return []


def _cited(clue: _Clue, grid: Sheet) -> str:
    return f"{quoted(grid[clue.row][clue.column].strip())} (row {clue.row + 1}, column {clue.column + 1})"


def _clues_in_header(grid: Sheet, corner: Corner) -> Iterator[_Clue]:
    """From headings such as `bid 3`, and from one above them that spans the columns."""
    for column, heading in enumerate(grid[corner.row]):
        if not card_in(heading):
            continue
        if columns_are := axis_before_card(heading):
            yield _Clue(other_axis(columns_are), corner.row, column)
        if corner.row > 0 and (columns_are := _spanning_name(grid[corner.row - 1][column])):
            yield _Clue(other_axis(columns_are), corner.row - 1, column)


def _clues_in_labels(grid: Sheet, corner: Corner) -> Iterator[_Clue]:
    """From labels such as `prize 3`, and from one on their left that spans the rows."""
    for row in range(corner.row + 1, len(grid)):
        label = grid[row][corner.column]
        if not card_in(label):
            continue
        if rows_are := axis_before_card(label):
            yield _Clue(rows_are, row, corner.column)
        if corner.column > 0 and (rows_are := _spanning_name(grid[row][corner.column - 1])):
            yield _Clue(rows_are, row, corner.column - 1)


def _spanning_name(cell: str) -> Axis | None:
    """An arrow in such a heading may point along its cards or at them, so only its place counts."""
    return axis_name(re.sub(_ARROW, "", cell))


def _clues_in_legends(grid: Sheet, corner: Corner) -> Iterator[_Clue]:
    """From a title or a note outside the table's own rows, such as `Rows are bids`."""
    for row, cells in enumerate(grid):
        if row == corner.row or (row > corner.row and card_in(cells[corner.column])):
            continue
        for column, cell in enumerate(cells):
            spans_columns = row == corner.row - 1 and column > corner.column and _spanning_name(cell)
            if not spans_columns:
                yield from (_Clue(rows_are, row, column) for rows_are in _read_legend(cell))


def _read_legend(cell: str) -> Iterator[Axis]:
    """What each of its clauses says that the rows are."""
    for clause in _CLAUSE_END.split(tidy(cell)):
        for legend in _LEGENDS:
            if found := legend.fullmatch(clause.strip()):
                axis = cast(Axis, found["axis"])
                yield axis if _DOWN.search(found["direction"]) else other_axis(axis)


def _clues_at_corner(grid: Sheet, corner: Corner) -> Iterator[_Clue]:
    row, column = corner
    named_in_corner = axis_name(grid[row][column])
    named_below = axis_name(grid[row + 1][column]) if row + 1 < len(grid) else None
    if named_below:
        yield _Clue(named_below, row + 1, column)
    if not named_in_corner:
        for rows_are in _read_split_corner(tidy(grid[row][column])):
            yield _Clue(rows_are, row, column)
    elif named_below != other_axis(named_in_corner):  # with the rows' heading below it, it heads the cards to its right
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
        return down[:1] + [other_axis(axis) for axis in across[:1]]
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
    return cast(Axis, found["axis"]) if found else None


def _axes_in(text: str) -> list[Axis]:
    return _AXIS_WORD.findall(text)


def axis_before_card(cell: str) -> Axis | None:
    return next((axis for axis in _AXES if tidy(cell).startswith(axis)), None)


def other_axis(axis: Axis) -> Axis:
    return "bid" if axis == "prize" else "prize"

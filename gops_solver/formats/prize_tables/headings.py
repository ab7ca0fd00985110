"""Which way a table runs, by what its headings say. A table that does not say has a row for each prize."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gops_solver.errors import InputError, quoted
from gops_solver.formats.cells import card_in, tidy

Grid = Sequence[Sequence[str]]

_OTHER = {"prize": "bid", "bid": "prize"}
_WORD = re.compile(r"(?<![a-z])(prize|bid)s?(?![a-z])")
_AXIS_NAME = re.compile(r"(?:(?:my|our|your|own|the)[ _])?(prize|bid)s?(?:[ _](?:cards?|showing|shown|value))?:?")
_DOWN = re.compile(r"[↓⬇▼]|\b(rows?|down)\b")
_ACROSS = re.compile(r"[→➡▶►]|->|\b(col(umn)?s?|across)\b")


class _Claim(NamedTuple):
    """A heading, and what it says that the rows are: `prize` or `bid`."""

    rows: str
    row: int
    column: int


def rows_are_bids(grid: Grid, top: int, label_column: int, warnings: list[str]) -> bool:
    """Whether the prizes run across. The header is row `top`, and the rows' cards are in `label_column`."""
    first: dict[str, _Claim] = {}
    for claim in _claims(grid, top, label_column):
        first.setdefault(claim.rows, claim)
    if len(first) > 1:
        raise InputError(
            f"its headings contradict each other: by {_cited(first['prize'], grid)} the rows are prizes, "
            f"and by {_cited(first['bid'], grid)} they are bids. Correct one of them."
        )
    corner = tidy(grid[top][label_column])
    if not first and _words(corner)[:1] == ["bid"]:
        doubt = (
            f"column {label_column + 1} is headed {quoted(grid[top][label_column])}, so the rows may be bids and not "
            "prizes. Head it `prize` or `bid`, whichever it holds."
        )
        if corner.startswith("bid"):
            raise InputError(doubt)
        warnings.append(f"{doubt} They are played as prizes.")
    return "bid" in first


def _cited(claim: _Claim, grid: Grid) -> str:
    return f"{quoted(grid[claim.row][claim.column].strip())} (row {claim.row + 1}, column {claim.column + 1})"


def _claims(grid: Grid, top: int, label_column: int) -> Iterator[_Claim]:
    yield from _claims_at_corner(grid, top, label_column)
    for column, heading in enumerate(grid[top]):
        if card_in(heading):
            above = axis_name(grid[top - 1][column]) if top else None  # one heading may span all the columns
            if across := _prefix(heading):
                yield _Claim(_OTHER[across], top, column)
            if above:
                yield _Claim(_OTHER[above], top - 1, column)
    for row, cells in enumerate(grid[top + 1 :], top + 1):
        if card_in(cells[label_column]):
            beside = axis_name(cells[label_column - 1]) if label_column else None  # or span all the rows
            if down := _prefix(cells[label_column]):
                yield _Claim(down, row, label_column)
            if beside:
                yield _Claim(beside, row, label_column - 1)


def _claims_at_corner(grid: Grid, top: int, column: int) -> Iterator[_Claim]:
    corner = grid[top][column]
    below = axis_name(grid[top + 1][column]) if top + 1 < len(grid) else None
    name = axis_name(corner)
    if below:
        yield _Claim(below, top + 1, column)
    if name and below == _OTHER[name]:
        return  # with the rows' heading below it, the corner heads the cards to its right
    if name:
        yield _Claim(name, top, column)
    else:
        yield from (_Claim(rows, top, column) for rows in _split_corner(tidy(corner)))


def _split_corner(corner: str) -> list[str]:
    """What each half of `prize \\ bid` says that the rows are. They come first, unless an arrow or a word says not."""
    halves = re.split(r"[\\/,;\n]", corner)
    if len(halves) == 1 and (pointer := _first_pointer(corner)):
        halves = _parted_at(corner, pointer)
    if len(halves) != 2:
        return []
    pointed = any(map(_first_pointer, halves))
    if _ACROSS.search(halves[0]) or _DOWN.search(halves[1]):
        halves.reverse()
    down, across = map(_words, halves)
    if pointed or "\\" in corner or ("/" in corner and down and across):  # `card/prize` may be two names for one thing
        return down[:1] + [_OTHER[word] for word in across[:1]]
    return []


def _first_pointer(text: str) -> re.Match[str] | None:
    found = filter(None, (_DOWN.search(text), _ACROSS.search(text)))
    return min(found, key=re.Match.start, default=None)


def _parted_at(corner: str, pointer: re.Match[str]) -> list[str]:
    """`bid → prize ↓` parts after its first arrow, and `→ bid ↓ prize` after its first word."""
    word = _WORD.search(corner)
    end = max(pointer.end(), word.end() if word else 0)
    return [corner[:end], corner[end:]]


def _words(text: str) -> list[str]:
    return _WORD.findall(text)


def axis_name(cell: str) -> str | None:
    """`bid` for a heading such as `My bids`, and nothing for a title that only holds the word."""
    found = _AXIS_NAME.fullmatch(tidy(cell))
    return found[1] if found else None


def _prefix(card: str) -> str | None:
    return next((word for word in _OTHER if tidy(card).startswith(word)), None)

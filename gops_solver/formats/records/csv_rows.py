"""The rows of a CSV file of games: finding the header, and passing over what is no round and no game."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gops_solver.formats.cells import SEPARATORS, is_number, tidy
from gops_solver.formats.records.csv_cells import is_blank, number_in
from gops_solver.formats.records.csv_header import USUAL_HEADINGS, Header, names_a_prize, read_header
from gops_solver.support.errors import InputError

_TITLE_LINES = 100
_LONGEST_HEADER = 10_000
_TOTAL = re.compile(r"(grand )?(total|sum|average|mean)s?:?")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """At least as many as the header has."""


def header_and_rows(lines: Iterator[str], name: str) -> tuple[Header, Iterator[Row]]:
    """The right separator is the one that shows a header, which may stand under a title."""
    fault = None
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True), [])
            if len(cells) > 1 and names_a_prize(cells):
                try:
                    header = read_header(cells)
                except InputError as error:
                    fault = error.within(f"{name}, line {number}: ")
                else:
                    return header, _rows(lines, number, separator, header, name)
    raise fault or InputError(
        f"{name} is not a game record: it is not JSON, and has no header that names a prize.",
        f"Give JSON Lines, or CSV with columns such as {USUAL_HEADINGS}.",
    )


def _rows(lines: Iterator[str], header_line: int, separator: str, header: Header, name: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    width = len(header.cells)
    line = header_line + 1
    try:
        for cells in reader:
            spans_lines = header_line + reader.line_num > line
            if spans_lines and _swallowed_rows(cells, separator):
                raise csv.Error("a quotation mark is not closed")
            cells += [""] * (width - len(cells))
            if not _is_remark(cells, header):
                yield Row(line, cells)
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: this is not CSV ({error}). Correct it, or save it again.") from None


def _swallowed_rows(cells: Sequence[str], separator: str) -> bool:
    """A note may run over several lines, but these lines look like rows of the file."""
    later_lines = (line for cell in cells for line in cell.split("\n")[1:])
    return any(sum(map(is_number, line.split(separator))) > 1 or line.count(separator) > 3 for line in later_lines)


def _is_remark(cells: Sequence[str], header: Header) -> bool:
    """Whether a row is blank, the header again, a comment, the columns' totals or a footer."""
    if number_in(cells[0]) is not None:  # most rows begin with the number of their game
        return False
    filled = [tidy(cell) for cell in cells if not is_blank(cell)]
    if not filled or all(tidy(cells[column]) == header.cells[column] for column in header.prizes):
        return True
    has_names = bool(header.names) and all(cells[column].strip() for column in header.names)
    has_cards = any(not is_blank(cells[column]) for column in (*header.prizes, *header.bids[0], *header.bids[1]))
    if is_number(filled[0].removeprefix("#")):
        return False
    if filled[0].startswith("#") or _TOTAL.fullmatch(filled[0]):
        return not (has_names and has_cards)  # a player may be called so
    return len(filled) == 1 or not (has_names or has_cards)

"""The cells of a sheet as people type them and spreadsheets save them: rows, cards, numbers and remarks."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from gops_solver.game.cards import parse_card
from gops_solver.game.prizes import parse_prize
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError

Sheet = Sequence[Sequence[str]]
"""The cells of a sheet, row by row."""

SEPARATORS = ",;\t|"
HEADER_WITHIN = 100  # rows
MAX_CELL = 100
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,4})?")

_LONGEST_HEADER = 10_000
_INVISIBLE = "Cf"  # Unicode's category for marks such as a zero-width space
_FRACTION_SLASH = "\u2044"
_AROUND_CARD = re.compile(r"^(bid|card|prize)[ _.-]*(?<![ _]-)|^[xv](?=\d)|[.,]0*$")  # R heads a column X12 or V12
_COMMENT_OR_TOTAL = re.compile(r"#|(grand )?(total|sum|average|mean)s?\b")


class Row(NamedTuple):
    line: int
    cells: list[str]


def csv_rows(lines: Iterable[str], separator: str, after_line: int = 0) -> Iterator[Row]:
    """Each row with the line where it begins."""
    reader = csv.reader(islice(lines, after_line, None), delimiter=separator, skipinitialspace=True)
    line = after_line + 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = after_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} cannot be read as CSV ({error}). Correct it, or save it again.") from None


def csv_header(lines: Iterable[str], likeness: Callable[[list[str]], Any]) -> tuple[Row, str]:
    """The first line that is most like a header, and the separator that shows it.

    csv.Sniffer is misled by titles and decimal commas.
    """
    readings = [
        (Row(number, row.cells), separator)
        for number, line in enumerate(islice(lines, HEADER_WITHIN), 1)
        for separator in SEPARATORS
        for row in csv_rows([line[:_LONGEST_HEADER]], separator)
    ]
    return max(readings, key=lambda reading: likeness(reading[0].cells), default=(Row(1, []), ","))


def tidy(cell: str) -> str:
    """A cell in lower case, without padding, invisible marks or typographic forms."""
    if not cell.isascii():
        visible = "".join(character for character in cell if unicodedata.category(character) != _INVISIBLE)
        cell = unicodedata.normalize("NFKC", visible).replace("−", "-").replace(_FRACTION_SLASH, "/")
    return cell.strip().lower()


@lru_cache(maxsize=256)
def card_in(cell: str) -> int | None:
    """The card that a heading or a row's label names: `12`, `q`, `12.0`, `bid 12` or `Prize Q`."""
    return _named_in(cell, parse_card)


@lru_cache(maxsize=256)
def prize_in(cell: str) -> int | None:
    """The same for a prize of any deck, such as `-2`, `0` or `Prize 20`."""
    return _named_in(cell, parse_prize)


def label_in(cell: str, rules: Rules) -> int | None:
    """What may label a row or a column of a table for these rules: a card, or one of their prizes."""
    return prize_in(cell) if rules.prize_deck and prize_in(cell) in rules.prize_deck else card_in(cell)


def _named_in(cell: str, parse: Callable[[str], int]) -> int | None:
    word = _AROUND_CARD.sub("", tidy(cell)[:MAX_CELL])
    if "e" in word and NUMBER.fullmatch(word):  # NumPy saves 12 as 1.2e+01
        word = f"{float(word.replace(',', '.')):g}"
    try:
        return parse(word)
    except InputError:
        return None


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(tidy(cell)[:MAX_CELL].removesuffix("%").strip()))


def is_remark(cells: Sequence[str], number_columns: Sequence[int]) -> bool:
    """Whether a row is blank, text, a comment or the columns' totals."""
    if any(_COMMENT_OR_TOTAL.match(tidy(cell)) for cell in cells):
        return True
    return not any(is_number(cells[column]) for column in number_columns)

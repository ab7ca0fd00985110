"""The cells of a sheet as people type them and spreadsheets save them: cards, numbers and remarks."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from gops_solver.game.cards import parse_card
from gops_solver.support.errors import InputError

Sheet = Sequence[Sequence[str]]
"""The cells of a sheet, row by row."""

SEPARATORS = ",;\t|"
MAX_CELL = 100
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,4})?")

_INVISIBLE = "Cf"  # Unicode's category for marks such as a zero-width space
_FRACTION_SLASH = "\u2044"
_AROUND_CARD = re.compile(r"^(bid|card|prize)[ _.-]*|^[xv](?=\d)|[.,]0*$")  # R heads a column X12 or V12
_COMMENT_OR_TOTAL = re.compile(r"#|(grand )?(total|sum|average|mean)s?\b")


def tidy(cell: str) -> str:
    """A cell in lower case, without padding, invisible marks or typographic forms."""
    if not cell.isascii():
        visible = "".join(character for character in cell if unicodedata.category(character) != _INVISIBLE)
        cell = unicodedata.normalize("NFKC", visible).replace("−", "-").replace(_FRACTION_SLASH, "/")
    return cell.strip().lower()


@lru_cache(maxsize=256)
def card_in(cell: str) -> int | None:
    """The card that a heading or a row's label names: `12`, `q`, `12.0`, `bid 12` or `Prize Q`."""
    word = _AROUND_CARD.sub("", tidy(cell)[:MAX_CELL])
    if "e" in word and NUMBER.fullmatch(word):  # NumPy saves 12 as 1.2e+01
        word = f"{float(word.replace(',', '.')):g}"
    try:
        return parse_card(word)
    except InputError:
        return None


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(tidy(cell)[:MAX_CELL].removesuffix("%").strip()))


def is_remark(cells: Sequence[str], number_columns: Sequence[int]) -> bool:
    """Whether a row is blank, text, a comment or the columns' totals."""
    if any(_COMMENT_OR_TOTAL.match(tidy(cell)) for cell in cells):
        return True
    return not any(is_number(cells[column]) for column in number_columns)

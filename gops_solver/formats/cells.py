"""Cards and weights as people type them and spreadsheets save them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from gops_solver.errors import InputError, quoted
from gops_solver.game.cards import parse_card

_MAX_CELL = 100
_ZERO = {"", "-", "–", "—"}  # accounting formats show a zero as a dash
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,4})?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<group>[., '])\d{3}((?P=group)\d{3})*((?!(?P=group))[.,]\d+)?")
_FRACTION = re.compile(r"(\d+) ?/ ?(0*[1-9]\d*)")
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")  # 1,234 is about one or about a thousand


def tidy(cell: str) -> str:
    """A cell in lower case, without padding, invisible marks or typographic forms."""
    if not cell.isascii():
        visible = "".join(c for c in cell if unicodedata.category(c) != "Cf")
        cell = unicodedata.normalize("NFKC", visible).replace("−", "-").replace("\u2044", "/")
    return cell.strip().lower()


@lru_cache(maxsize=256)
def card_in(cell: str) -> int | None:
    """The card that a heading or a row's label names: `12`, `q`, `12.0`, `bid 12` or `Prize Q`."""
    word = re.sub(r"^(bid|card|prize)[ _-]*|[.,]0*$", "", tidy(cell)[:_MAX_CELL])
    if "e" in word and _NUMBER.fullmatch(word):
        word = f"{float(word.replace(',', '.')):g}"
    try:
        return parse_card(word)
    except InputError:
        return None


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(tidy(cell)[:_MAX_CELL].removesuffix("%").strip()))


def decimal_mark(cells: Sequence[str], usual: str | None) -> str | None:
    """The decimal mark that a file's plain cases show; `usual` if there are none, and None if they disagree."""
    marks = set()
    for text in (tidy(cell)[:_MAX_CELL] for cell in cells):
        if (last := re.search(r"([.,])\d+ ?%?$", text)) and text.count(last[1]) == 1 and not _EITHER.fullmatch(text):
            marks.add(last[1])
    if not marks:
        return None if any("," in cell for cell in cells) else usual
    return marks.pop() if len(marks) == 1 else None


def weight_in(cell: str, mark: str | None) -> float:
    """A number, percentage or fraction that is finite and not negative. `1,234` needs `mark` to be a comma."""
    text = tidy(cell)
    if text in _ZERO:
        return 0.0
    if len(text) > _MAX_CELL:
        weight = math.nan
    elif fraction := _FRACTION.fullmatch(text):
        weight = int(fraction[1]) / int(fraction[2])
    elif text.endswith("%"):
        weight = float(_decimal(text[:-1].strip(), mark, percent=True).scaleb(-2))
    else:
        weight = float(_decimal(text, mark, percent=False))
    if not 0 <= weight < math.inf:
        fault = "is negative" if weight < 0 else "is not a finite number"
        raise InputError(f"{quoted(cell.strip())} {fault}. Give a weight of zero or more, such as 0.25, 25% or 1/4.")
    return weight


def _decimal(text: str, mark: str | None, *, percent: bool) -> Decimal:
    either = _EITHER.fullmatch(text)
    if either and either[1] != mark and not percent:
        whole = text.replace(either[1], "")
        raise InputError(f"{quoted(text)} may have a decimal mark or a thousands mark. Write {text}0 or {whole}.")
    if not either and (grouped := _GROUPED.fullmatch(text)):
        text = text.replace(grouped["group"], "")
    return Decimal(text.replace(",", ".") if _NUMBER.fullmatch(text) else "nan")


def weight_text(weight: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(weight).removesuffix(".0")

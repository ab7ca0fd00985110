"""A weight as text: a number with either decimal mark, a percentage or a fraction."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from gops_solver.formats.cells import MAX_CELL, NUMBER, tidy
from gops_solver.formats.workbooks import UNCALCULATED
from gops_solver.support.errors import InputError, quoted

Weights = tuple[float, ...]
"""A weight for each card of the deck, the ace first."""

_ZERO = {"", "-", "–", "—"}  # accounting formats show a zero as a dash
_FRACTION = re.compile(r"(?P<numerator>\d+) ?/ ?(?P<denominator>0*[1-9]\d*)")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,])\d{3}")  # 1,234 is about one or about a thousand
_DECIMALS = re.compile(r"(?P<mark>[.,])\d+ ?%?$")
_IN_THOUSANDS = re.compile(
    r"""
    [+-]?[1-9]\d{0,2}
    (?P<mark>[.,\ '])\d{3} ((?P=mark)\d{3})*  # groups of three, all with one thousands mark
    ((?!(?P=mark))[.,]\d+)?                   # decimals, after another mark
    """,
    re.VERBOSE,
)


def decimal_mark(cells: Sequence[str], usual: str | None) -> str | None:
    """The decimal mark that a file's clear cases show; `usual` if there are none, and None if it is in doubt."""
    marks = {mark for cell in cells if (mark := _clear_decimal_mark(cell))}
    if marks:
        return marks.pop() if len(marks) == 1 else None
    return None if any("," in cell for cell in cells) else usual


def _clear_decimal_mark(cell: str) -> str | None:
    text = tidy(cell)[:MAX_CELL]
    decimals = _DECIMALS.search(text)
    if not decimals or _AMBIGUOUS.fullmatch(text):
        return None
    return decimals["mark"] if text.count(decimals["mark"]) == 1 else None


def weight_in(cell: str, mark: str | None) -> float:
    """A weight that is finite and not negative. `1,234` is read only if the decimal `mark` is known to be a comma."""
    if cell == UNCALCULATED:
        raise InputError("its formula was never calculated. Recalculate the workbook in a spreadsheet, and save it.")
    weight = _number(tidy(cell), mark)
    if not 0 <= weight < math.inf:
        fault = "is negative" if weight < 0 else "is not a finite number"
        raise InputError(f"{quoted(cell.strip())} {fault}. Give a weight of zero or more, such as 0.25, 25% or 1/4.")
    return weight


def _number(text: str, mark: str | None) -> float:
    """NaN if the text is no number."""
    if text in _ZERO:
        return 0.0
    if len(text) > MAX_CELL:
        return math.nan
    if fraction := _FRACTION.fullmatch(text):
        return int(fraction["numerator"]) / int(fraction["denominator"])
    if text.endswith("%"):
        percent = _decimal(text.removesuffix("%").strip())
        return float(percent.scaleb(-2))  # in decimal, so that 7% is the same float as 0.07
    ambiguous = _AMBIGUOUS.fullmatch(text)
    if ambiguous and ambiguous["mark"] != mark:
        whole = text.replace(ambiguous["mark"], "")
        raise InputError(f"{quoted(text)} may have a decimal mark or a thousands mark. Write {text}0 or {whole}.")
    return float(_decimal(text))


def _decimal(text: str) -> Decimal:
    """An ambiguous mark is taken as a decimal mark."""
    in_thousands = _IN_THOUSANDS.fullmatch(text)
    if in_thousands and not _AMBIGUOUS.fullmatch(text):
        text = text.replace(in_thousands["mark"], "")
    return Decimal(text.replace(",", ".") if NUMBER.fullmatch(text) else "nan")


def weight_text(weight: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(weight).removesuffix(".0")

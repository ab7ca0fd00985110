"""Whole numbers, sizes, durations and error bounds, as people give and read them."""

import operator
import re
from decimal import ROUND_UP, Context
from typing import Any

from gops_solver.support.errors import InputError, quoted

_BYTES_IN = {"K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12, "KI": 2**10, "MI": 2**20, "GI": 2**30, "TI": 2**40}
_SIZE = re.compile(r"(?P<amount>\d{1,9}(\.\d{1,9})?) *(?P<unit>[KMGT]I?)B?")

_SECONDS_IN = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
_ROUNDS_TO_TWO = 1.5  # below it the next smaller unit is used, so that "1 hours" never stands


def whole_number(value: Any, what: str) -> int:
    """Any Python or NumPy integer as an int."""
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    raise InputError(f"{what} must be a whole number, not {quoted(value)}.")


def parse_size(text: str) -> int:
    """Bytes from text such as `8GB`, `500 mb` or `1.5GiB`.

    Pydantic's `ByteSize` would refuse `8Gi`, and silently read `1,5GB` as one byte.
    """
    size = _SIZE.fullmatch(text.strip().upper())
    if not size:
        raise InputError(f"{quoted(text)} is not a size. Give a number with a unit, such as 8GB or 1.5GiB.")
    return int(float(size["amount"]) * _BYTES_IN[size["unit"]])


def size_text(size: float) -> str:
    """A number of bytes, in three digits."""
    unit = next((unit for unit in "TGM" if size >= _BYTES_IN[unit]), "K")
    amount = size / _BYTES_IN[unit]
    if amount < 10:
        return f"{amount:.2f} {unit}B"
    if amount < 100:
        return f"{amount:.1f} {unit}B"
    return f"{amount:.0f} {unit}B"


def duration_text(seconds: float) -> str:
    for unit, length in _SECONDS_IN.items():
        if seconds >= _ROUNDS_TO_TWO * length:
            return f"{seconds / length:.0f} {unit}"
    return "a second"


def bound_text(bound: float) -> str:
    """An error bound in two digits, rounded up so that it still holds."""
    if not bound:
        return "0"
    rounded = Context(prec=2, rounding=ROUND_UP).create_decimal(bound)
    return f"{rounded:.1e}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"

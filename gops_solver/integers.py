"""Checking a whole number that a caller gives."""

import operator
from typing import Any

from gops_solver.errors import InputError, quoted


def whole_number(value: Any, what: str) -> int:
    """Any Python or NumPy integer as an int."""
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    raise InputError(f"{what} must be a whole number, not {quoted(value)}.")

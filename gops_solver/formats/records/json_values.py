"""Finding the JSON values in a file of records, among comments and blank lines, and the line of a broken one."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gops_solver.errors import InputError, quoted
from gops_solver.remedies import Command, Phrase

_GAP = re.compile(r"(?:[\s\ufeff]+|(?:#|//|```).*)*+")  # blank space, comments, and the fence around pasted text
# A line that begins a record. A brace alone on a line begins an indented one, unless another record follows.
_ONE_LINE_RECORD = re.compile(r"^[\ufeff \t\[]*\{(?:[ \t]*\S.*|(?=\s*[{#/]))", re.MULTILINE)


def json_values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Where each value starts, and the value. It is not read line by line, so that an indented one is read too."""
    decoder = json.JSONDecoder(object_pairs_hook=_with_plain_keys)
    start = _after_gap(text, 0)
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _broken(text, start, error, name) from None
        yield start, value
        start = _after_gap(text, end)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _after_gap(text: str, offset: int) -> int:
    gap = _GAP.match(text, offset)
    return gap.end() if gap else offset


def _with_plain_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Case and padding mean nothing in a key. It may stand twice if it says the same."""
    document: dict[str, Any] = {}
    for typed_key, value in pairs:
        key = typed_key.strip().lower()
        first = document.setdefault(key, value)
        if first is not value and first != value:  # NaN is unequal even to itself
            raise InputError(f"{quoted(key)} has two values")
    return document


def _broken(text: str, start: int, error: Exception, name: str) -> InputError:
    noticed = start
    if isinstance(error, json.JSONDecodeError):
        noticed = error.pos
        cause = error.msg
    elif isinstance(error, InputError):
        cause = str(error)
    else:
        cause = "too long or too deep"
    line = line_at(text, _fault_offset(text, start, noticed))
    remedy = Phrase(
        "Give JSON Lines as {} writes them.", Command("play"), python="Give JSON Lines as `write_records` writes them."
    )
    return InputError(f"{name}, line {line}: not a game record ({cause}).", remedy)


def _fault_offset(text: str, start: int, noticed: int) -> int:
    """Where broken JSON is at fault. A line that was cut off is noticed only on a later line, or at the text's end."""
    line_start = text.rfind("\n", 0, start) + 1
    for line in _ONE_LINE_RECORD.finditer(text, line_start):
        if line.start() > noticed:
            break
        if line[0].count("{") > line[0].count("}"):
            return line.start()
    return min(noticed, len(text.rstrip()) - 1)

"""Finding the JSON values in a file of records, among comments and blank lines, and the line of a broken one."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from gops_solver.support.errors import InputError, quoted
from gops_solver.support.remedies import Command, Phrase

MAX_PIECE = 20_000_000

_GAP = re.compile(r"(?:[\s\ufeff]+|(?:#|//|```).*)*+")  # blank space, comments, and the fence around pasted text
_GAP_IN_ARRAYS = re.compile(r"(?:[\s\ufeff\[\],]+|(?:#|//|```).*)*+")
_OPENS_OBJECT = re.compile(r"[ \t\[,]*\{")
# A line that begins a record. A brace alone on a line begins an indented one, unless another record follows.
_ONE_LINE_RECORD = re.compile(r"^[\ufeff \t\[]*\{(?:[ \t]*\S.*|(?=\s*[{#/]))", re.MULTILINE)


def is_json(lines: Iterable[str]) -> bool:
    """Whether the first line that says anything begins like JSON. A text that says nothing passes too."""
    for line in lines:
        if (start := _after_gap(line, 0, _GAP)) < len(line):
            return line[start] in "{["
    return True


def json_values(text: str, name: str, first_line: int | None = None) -> Iterator[tuple[int, Any]]:
    """Where each value starts, and the value. It is not read line by line, so that an indented one is read too.

    With `first_line` the text is a piece of a file. An array may span many pieces, so its items count as the values.
    """
    gap = _GAP if first_line is None else _GAP_IN_ARRAYS
    decoder = json.JSONDecoder(object_pairs_hook=_with_plain_keys)
    start = _after_gap(text, 0, gap)
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _broken(text, start, error, name, first_line or 1) from None
        yield start, value
        start = _after_gap(text, end, gap)


def pieces(lines: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """The text, cut before each line that begins a record, each piece after the number of its first line."""
    piece: list[str] = []
    first_line = 1
    length = 0
    for number, line in enumerate(lines, 1):
        if piece and _OPENS_OBJECT.match(line) and not _follows_a_key(line, piece[-1]):
            yield first_line, "".join(piece)
            piece = []
            first_line = number
            length = 0
        piece.append(line)
        length += len(line)
        if length > MAX_PIECE:
            raise InputError(f"{name}, line {first_line}: no record is this long. Check that it is the right file.")
    yield first_line, "".join(piece)


def _follows_a_key(line: str, line_before: str) -> bool:
    """Some programs put the brace of an inner object on a line of its own."""
    return line.strip() == "{" and line_before.rstrip().endswith(":")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _after_gap(text: str, offset: int, gap: re.Pattern[str]) -> int:
    found = gap.match(text, offset)
    return found.end() if found else offset


def _with_plain_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Case and padding mean nothing in a key. It may stand twice if it says the same."""
    document: dict[str, Any] = {}
    for typed_key, value in pairs:
        key = typed_key.strip().lower()
        first = document.setdefault(key, value)
        if first is not value and first != value:  # NaN is unequal even to itself
            raise InputError(f"{quoted(key)} has two values")
    return document


def _broken(text: str, start: int, error: Exception, name: str, first_line: int) -> InputError:
    noticed = start
    if isinstance(error, json.JSONDecodeError):
        noticed = error.pos
        cause = error.msg
    elif isinstance(error, InputError):
        cause = str(error)
    else:
        cause = "too long or too deep"
    line = first_line - 1 + line_at(text, _fault_offset(text, start, noticed))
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

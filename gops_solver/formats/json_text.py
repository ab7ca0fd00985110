"""JSON as people write it, and in tables of either kind the version and a row of weights."""

import json
import math
from typing import Any

from gops_solver.formats.cells import card_in
from gops_solver.formats.weights import Weights, weight_in
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located
from gops_solver.support.remedies import Phrase, RuleOption

VERSION = 1


def with_plain_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Case and padding mean nothing in a key. It may stand twice if it says the same."""
    document: dict[str, Any] = {}
    for typed_key, value in pairs:
        key = typed_key.strip().lower()
        first = document.setdefault(key, value)
        if first is not value and first != value:  # NaN is unequal even to itself
            raise InputError(f"{quoted(key)} has two values.", "Keep one of them.")
    return document


_DECODER = json.JSONDecoder(object_pairs_hook=with_plain_keys, parse_int=float)  # as floats, long integers are safe


def parse_json(text: str, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{where} is not valid JSON ({error.msg}). Correct it there.") from None
    except InputError as error:
        raise error.within(f"in the JSON from line {first_line}, ") from None
    except RecursionError:
        raise InputError("it is nested too deeply to be a table. Check that it is the right file.") from None


def check_version(version: object) -> None:
    if version not in (VERSION, str(VERSION)):
        raise InputError(
            f"its format version is {quoted(version).removesuffix('.0')}, and this release reads version {VERSION}. "
            "Upgrade gops-solver, or export the table again."
        )


def json_weights(row: Any, cards: int, where: str) -> Weights:
    """A list with the ace's weight first, or an object that leaves out the zeros."""
    if isinstance(row, list):
        return tuple(_weight(value, bid, where) for bid, value in enumerate(row, 1))
    if not isinstance(row, dict):
        raise InputError(f"{where} is {quoted(row)}. Give a list with a weight for each bid.")
    weights: dict[int, float] = {}
    for key, value in row.items():
        bid = card_in(key)
        if not bid or bid > cards or bid in weights:
            fault = "stands twice" if bid in weights else f"is not a bid in a game of {cards} cards"
            remedy = Phrase("Give each bid once at most, or change {}.", RuleOption("cards"))
            raise InputError(f"{where}: {quoted(key)} {fault}.", remedy)
        weights[bid] = _weight(value, bid, where)
    return tuple(weights.get(bid, 0.0) for bid in range(1, cards + 1))


def _weight(value: Any, bid: int, where: str) -> float:
    if isinstance(value, float) and 0 <= value < math.inf:
        return value
    cell = _as_cell(value)
    with located(f"{where}, column for bid {bid}"):
        return weight_in(cell, None if "," in cell else ".")


def _as_cell(value: Any) -> str:
    """Anything but a plain number is read as the cell of a sheet would be, so that "25%" is a weight too."""
    if value is None:
        return ""
    return "[...]" if isinstance(value, list | dict) else str(value)

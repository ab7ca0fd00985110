"""The JSON in tables of either kind: its text, its version and a row of weights."""

import json
import math
from typing import Any

from gops_solver.formats.cells import card_in
from gops_solver.formats.weights import Weights, weight_in
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located
from gops_solver.support.remedies import Phrase, RuleOption

VERSION = 1


class JsonObject(dict[str, Any]):
    """Its `pairs` keep a repeated key, of which a dict would silently keep only the last value."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


_DECODER = json.JSONDecoder(object_pairs_hook=JsonObject, parse_int=float)  # as floats, integers of any length are safe


def parse_json(text: str, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{where} is not valid JSON ({error.msg}). Correct it there.") from None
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
    if not isinstance(row, JsonObject):
        raise InputError(f"{where} is {quoted(row)}. Give a list with a weight for each bid.")
    weights: dict[int, float] = {}
    for key, value in row.pairs:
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

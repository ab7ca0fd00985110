"""Per-prize tables as JSON: `weights` maps each prize to its weights, the ace's first.

A table written by hand may be that mapping alone, or a list of rows; a row may map bids to weights.
"""

import json
import math
from collections.abc import Iterator
from typing import Any

from gops_solver.errors import InputError, quoted
from gops_solver.formats.cells import card_in, weight_in
from gops_solver.formats.prize_tables.grid import located
from gops_solver.formats.prize_tables.table import PrizeTable, Reading, Row, Weights
from gops_solver.formats.versions import VERSION, check_version
from gops_solver.game.rules import Rules


class Pairs(list[tuple[str, Any]]):
    """A JSON object that keeps its repeated keys, where a dict would silently keep the last."""


_DECODER = json.JSONDecoder(object_pairs_hook=Pairs, parse_int=float)  # as floats, integers of any length are safe


def write(table: PrizeTable) -> str:
    head = {"format": "gops-prize-table", "version": VERSION, **table.facts, "notes": table.notes}
    fields = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    rows = ",\n".join(f'    "{prize}": {json.dumps(weights)}' for prize, weights in table.rows.items())
    return f'{{\n{fields}  "weights": {{\n{rows}\n  }}\n}}\n'


def read(text: str, rules: Rules) -> Reading:
    return Reading(_rows(text, rules))


def _rows(text: str, rules: Rules) -> Iterator[Row]:
    rows = parse_json(text)
    if isinstance(rows, Pairs):
        check_version(dict(rows).get("version", VERSION))
        if tables := [value for key, value in rows if key == "weights"]:
            if len(tables) > 1:
                raise InputError('it has "weights" more than once. Keep one of them.')
            rows = tables[0]
    if not isinstance(rows, list):
        raise InputError('it holds no table. Write it like {"weights": {"1": [1, 0], "2": [0.4, 0.6]}}.')
    for number, (key, row) in enumerate(_keyed(rows), 1):
        if not (prize := card_in(key)):
            raise InputError(f'{quoted(key)} is not a prize. Map each prize to its weights, under "weights".')
        yield Row(f"row {number}", prize, json_weights(row, rules.cards, f"row {number} (prize {prize})"))


def parse_json(text: str, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{where} is not valid JSON ({error.msg}). Correct it there.") from None
    except RecursionError:
        raise InputError("it is nested too deeply to be a table. Check that it is the right file.") from None


def _keyed(items: list[Any]) -> list[tuple[str, Any]]:
    return items if isinstance(items, Pairs) else [(str(card), item) for card, item in enumerate(items, 1)]


def json_weights(row: Any, cards: int, where: str) -> Weights:
    """A list with a weight for each bid, or an object in which a bid that is left out has none."""
    if not isinstance(row, list):
        raise InputError(f"{where} is {quoted(row)}. Give a list with a weight for each bid.")
    if not isinstance(row, Pairs):
        return tuple(_weight(value, bid, where) for bid, value in enumerate(row, 1))
    weights: dict[int, float] = {}
    for key, value in row:
        bid = card_in(key)
        if not bid or bid > cards or bid in weights:
            fault = "stands twice" if bid in weights else f"is not a bid in a game of {cards} cards"
            raise InputError(f"{where}: {quoted(key)} {fault}. Give each bid once at most, or change --cards.")
        weights[bid] = _weight(value, bid, where)
    return tuple(weights.get(bid, 0.0) for bid in range(1, cards + 1))


def _weight(value: Any, bid: int, where: str) -> float:
    if isinstance(value, float) and 0 <= value < math.inf:
        return value
    with located(f"{where}, column for bid {bid}"):
        text = "" if value is None else "[...]" if isinstance(value, list) else str(value)
        return weight_in(text, None if "," in text else ".")

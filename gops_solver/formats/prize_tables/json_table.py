"""Per-prize tables as JSON: `weights` maps each prize to its weights, the ace's first.

A table written by hand may be that mapping alone, or a list of rows; a row may map bids to weights.
"""

import json
from collections.abc import Iterator
from typing import Any

from gops_solver.errors import InputError, quoted
from gops_solver.formats.cells import card_in
from gops_solver.formats.json_text import JsonObject, parse_json
from gops_solver.formats.json_weights import json_weights
from gops_solver.formats.prize_tables.reading import Reading, Row
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.versions import VERSION, check_version
from gops_solver.game.rules import Rules

FORMAT = "gops-prize-table"


def write(table: PrizeTable) -> str:
    """A field or a row on each line, where `json.dumps` would give each weight a line."""
    head = {"format": FORMAT, "version": VERSION, **table.facts, "notes": table.notes}
    fields = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    rows = ",\n".join(f'    "{prize}": {json.dumps(weights)}' for prize, weights in table.rows.items())
    return f'{{\n{fields}  "weights": {{\n{rows}\n  }}\n}}\n'


def read(text: str, rules: Rules) -> Reading:
    return Reading(_rows(text, rules))


def _rows(text: str, rules: Rules) -> Iterator[Row]:
    rows = _weights_in(parse_json(text))
    for number, (key, row) in enumerate(_keyed_by_prize(rows), 1):
        prize = card_in(key)
        if not prize:
            raise InputError(f'{quoted(key)} is not a prize. Map each prize to its weights, under "weights".')
        where = f"row {number}"
        yield Row(where, prize, json_weights(row, rules.cards, f"{where} (prize {prize})"))


def _weights_in(document: Any) -> Any:
    """What stands under "weights", or else the whole document."""
    if not isinstance(document, JsonObject):
        return document
    check_version(document.get("version", VERSION))
    keys = [key for key, _ in document.pairs]
    if keys.count("weights") > 1:
        raise InputError('it has "weights" more than once. Keep one of them.')
    return document.get("weights", document)


def _keyed_by_prize(rows: Any) -> list[tuple[str, Any]]:
    if isinstance(rows, JsonObject):
        return rows.pairs
    if isinstance(rows, list):
        return [(str(prize), row) for prize, row in enumerate(rows, 1)]
    raise InputError('it holds no table. Write it like {"weights": {"1": [1, 0], "2": [0.4, 0.6]}}.')

"""Per-prize tables as JSON: `weights` maps each prize to its weights, the ace's first.

That mapping alone, or a list of rows, does not say which way it runs: pandas saves a table column by column.
"""

import json
from typing import Any

from gops_solver.formats.cells import prize_in
from gops_solver.formats.json_text import VERSION, check_version, json_weights, parse_json
from gops_solver.formats.prize_tables.table import (
    OTHER_AXIS,
    Axis,
    Line,
    PrizeTable,
    Reading,
    axis_before,
    deck_columns,
)
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted

FORMAT = "gops-prize-table"

_HOW_TO_SAY = 'Write its keys like "prize 1" if the rows are prizes, or like "bid 1" if they are bids.'


def write(table: PrizeTable) -> str:
    """A field or a row on each line, where `json.dumps` would give each weight a line."""
    head = {"format": FORMAT, "version": VERSION, **table.facts, "notes": table.notes}
    fields = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    rows = ",\n".join(f'    "{prize}": {json.dumps(weights)}' for prize, weights in table.rows.items())
    return f'{{\n{fields}  "weights": {{\n{rows}\n  }}\n}}\n'


def read(text: str, rules: Rules) -> Reading:
    document = parse_json(text)
    fields = document if isinstance(document, dict) else {}
    check_version(fields.get("version", VERSION))
    keyed = _keyed(fields.get("weights", document))
    rows = []
    for number, (key, row) in enumerate(keyed.items(), 1):
        card = prize_in(key)
        if card is None:
            raise InputError(f'{quoted(key)} is not a prize. Map each prize to its weights, under "weights".')
        where = f"row {number}"
        rows.append(Line(where, card, json_weights(row, rules.cards, where)))
    headings = _headings(keyed)
    if "weights" in fields and not headings:
        headings = {"prize": 'the key "weights"'}
    return Reading(rows, deck_columns(rules), headings, _HOW_TO_SAY)


def _headings(rows: dict[str, Any]) -> dict[Axis, str]:
    """For `prize` and for `bid`, the first key that says that the rows are such."""
    headings: dict[Axis, str] = {}
    for key, row in rows.items():
        if rows_are := axis_before(key):
            headings.setdefault(rows_are, quoted(key))
        for inner_key in row if isinstance(row, dict) else ():
            if cells_are := axis_before(inner_key):
                headings.setdefault(OTHER_AXIS[cells_are], quoted(inner_key))
    return headings


def _keyed(rows: Any) -> dict[str, Any]:
    """An object, or a list's items under their cards."""
    if isinstance(rows, dict):
        return rows
    if isinstance(rows, list):
        return {str(card): row for card, row in enumerate(rows, 1)}
    raise InputError('it holds no table. Write it like {"weights": {"1": [1, 0], "2": [0.4, 0.6]}}.')

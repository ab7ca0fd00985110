"""Per-prize tables as JSON: `weights` maps each prize to its weights, the ace's first.

A table written by hand may be that mapping alone, or a list of rows; a row may map bids to weights.
Keys such as "bid 1" may say that it runs the other way, as pandas saves a table.
"""

import json
from collections.abc import Iterator
from typing import Any

from gops_solver.formats.cells import card_in
from gops_solver.formats.json_text import JsonObject, parse_json
from gops_solver.formats.json_weights import json_weights
from gops_solver.formats.prize_tables.orientation import Axis, axis_before_card, other_axis
from gops_solver.formats.prize_tables.reading import Reading, Row, or_change_deck
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.versions import VERSION, check_version
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted

FORMAT = "gops-prize-table"

_Keyed = list[tuple[str, Any]]


def write(table: PrizeTable) -> str:
    """A field or a row on each line, where `json.dumps` would give each weight a line."""
    head = {"format": FORMAT, "version": VERSION, **table.facts, "notes": table.notes}
    fields = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    rows = ",\n".join(f'    "{prize}": {json.dumps(weights)}' for prize, weights in table.rows.items())
    return f'{{\n{fields}  "weights": {{\n{rows}\n  }}\n}}\n'


def read(text: str, rules: Rules) -> Reading:
    return Reading(_rows(text, rules))


def _rows(text: str, rules: Rules) -> Iterator[Row]:
    rows = _keyed(_weights_in(parse_json(text)))
    if _what_rows_are(rows) == "bid":
        rows = _turned(rows, rules)
    for number, (key, row) in enumerate(rows, 1):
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


def _what_rows_are(rows: _Keyed) -> Axis:
    first_key: dict[Axis, str] = {}
    for key, row in rows:
        if card_in(key) and (rows_are := axis_before_card(key)):
            first_key.setdefault(rows_are, key)
        for inner_key in row if isinstance(row, JsonObject) else ():
            if card_in(inner_key) and (cells_are := axis_before_card(inner_key)):
                first_key.setdefault(other_axis(cells_are), inner_key)
    if len(first_key) > 1:
        raise InputError(
            f"its keys contradict each other: by {quoted(first_key['prize'])} the rows are prizes, "
            f"and by {quoted(first_key['bid'])} they are bids. Correct one of them."
        )
    return next(iter(first_key), "prize")


def _turned(bid_rows: _Keyed, rules: Rules) -> _Keyed:
    """A row for each prize, from a row for each bid."""
    cells_of: dict[str, _Keyed] = {}
    for bid, row in bid_rows:
        is_whole_list = isinstance(row, list) and len(row) == rules.cards
        if not (is_whole_list or isinstance(row, JsonObject)):
            raise InputError(
                f"by its keys the rows are bids, and {quoted(bid)} is not a list of {rules.cards} weights.",
                or_change_deck("Give it a weight for each prize"),
            )
        for key, weight in _keyed(row):
            prize = str(card_in(key) or key)
            cells_of.setdefault(prize, []).append((bid, weight))
    return [(prize, JsonObject(cells)) for prize, cells in cells_of.items()]


def _keyed(rows: Any) -> _Keyed:
    """An object's pairs, or a list's items under their cards."""
    if isinstance(rows, JsonObject):
        return rows.pairs
    if isinstance(rows, list):
        return [(str(card), row) for card, row in enumerate(rows, 1)]
    raise InputError('it holds no table. Write it like {"weights": {"1": [1, 0], "2": [0.4, 0.6]}}.')

"""Full tables as JSON Lines: a line with the version and the rules, then a line for each position.

{"mine": [1, 3], "theirs": [2, 3], "prizes": [1, 2], "showing": 2, "lead": 0, "pot": 0, "mix": {"1": 0.25, "3": 0.75}}
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from gops_solver.errors import InputError, quoted
from gops_solver.formats.full_tables.table import FORMAT, POSITION_COLUMNS, Entry, FullTable, indexed, stated_rules
from gops_solver.formats.lines import read_lines
from gops_solver.formats.prize_tables.grid import located
from gops_solver.formats.prize_tables.json_table import Pairs, json_weights, parse_json
from gops_solver.formats.versions import VERSION
from gops_solver.game.cards import Cards
from gops_solver.game.rules import Rules


def write(path: Path, rules: Rules, entries: Iterable[Entry], facts: dict[str, Any]) -> None:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(encode({"format": FORMAT, "version": VERSION, **facts}) + "\n")
        for entry in entries:
            mix = {bid: weight for bid, weight in enumerate(entry.weights, 1) if weight}
            file.write(encode({**dict(zip(POSITION_COLUMNS, entry, strict=False)), "mix": mix}) + "\n")


def read(path: Path, rules: Rules) -> FullTable:
    return indexed(_entries(path), rules)


def _entries(path: Path) -> Iterator[tuple[str, Rules, Entry]]:
    rules = None
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        if not line.lstrip().startswith("{"):
            raise InputError(
                f"row {number} begins {quoted(line.strip())}. JSON Lines has one JSON object on each line."
            )
        where, document = f"row {number}", parse_json(line.rstrip(), number)
        with located(where):
            fields = _fields(document)
            if rules is None:
                rules = stated_rules(fields.get("version"), _fields(fields.get("rules", Pairs())))
                continue
            if missing := [name for name in (*POSITION_COLUMNS, "mix") if name not in fields]:
                raise InputError(f'"{missing[0]}" is missing. Add it, or export the table again.')
            mine, theirs, prizes = [_hand(fields[name], name) for name in POSITION_COLUMNS[:3]]
            showing, lead, pot = [_whole(fields[name], name) for name in POSITION_COLUMNS[3:]]
        weights = json_weights(fields["mix"], rules.cards, where)
        yield where, rules, Entry(mine, theirs, prizes, showing, lead, pot, weights)


def _fields(document: Any) -> dict[str, Any]:
    if not isinstance(document, Pairs) or len(fields := dict(document)) < len(document):
        raise InputError("it must be one JSON object, with each key once. Export the table again.")
    return fields


def _hand(value: Any, name: str) -> Cards:
    if not isinstance(value, list):
        raise InputError(f'"{name}" is {quoted(value)}. Give a list of card numbers.')
    return tuple(sorted([_whole(card, name) for card in value]))


def _whole(value: Any, name: str) -> int:
    if type(value) is not float or not value.is_integer():
        raise InputError(f'"{name}" holds {quoted(value)}. Give a whole number, without quotes.')
    return int(value)

"""Full tables as JSON Lines: a line with the version and the rules, then a line for each position.

{"mine": [1, 3], "theirs": [2, 3], "prizes": [1, 2], "showing": 2, "lead": 0, "pot": 0, "mix": {"1": 0.25, "3": 0.75}}
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from gops_solver.formats.full_tables.mixes import StatedRow
from gops_solver.formats.full_tables.table import FORMAT, POSITION_COLUMNS, Entry, FullTable
from gops_solver.formats.json_text import VERSION, parse_json
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located, read_lines


def write(path: Path, rules: Rules, entries: Iterable[Entry], facts: dict[str, Any]) -> None:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(encode({"format": FORMAT, "version": VERSION, **facts}) + "\n")
        for entry in entries:
            mix = {bid: weight for bid, weight in enumerate(entry.weights, 1) if weight}
            position = {name: getattr(entry, name) for name in POSITION_COLUMNS}
            file.write(encode({**position, "mix": mix}) + "\n")


def read(path: Path, rules: Rules) -> FullTable:
    return FullTable.of_rows(_rows(path), rules)


def _rows(path: Path) -> Iterator[StatedRow]:
    from gops_solver.formats.full_tables.models import row_from_json, rules_in_header

    rules = None
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        where = f"row {number}"
        if not line.lstrip().startswith("{"):
            raise InputError(f"{where} begins {quoted(line.strip())}. JSON Lines has one JSON object on each line.")
        document = parse_json(line.rstrip(), number)
        if rules is None:
            with located(where):
                rules = rules_in_header(document.get("version"), document.get("rules"))
        else:
            yield row_from_json(document, rules, where)

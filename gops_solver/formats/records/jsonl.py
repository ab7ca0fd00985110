"""Records as JSON Lines, a game a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from gops_solver.formats.records.entries import Entry, faulty
from gops_solver.formats.records.json_values import json_values, line_at, pieces
from gops_solver.game.record import Record
from gops_solver.game.rules import written_rules
from gops_solver.support.errors import InputError

FORMAT = "gops-record"
VERSION = 3

_ENCODER = json.JSONEncoder(separators=(",", ":"))


def record_line(record: Record) -> str:
    """The record as one line of JSON, with its line end."""
    document = {
        "format": FORMAT,
        "version": _lowest_version(record),
        "rules": written_rules(record.rules),
        "players": record.players,
        "prizes": record.prizes,
        "bids": record.bids,
        "scores": record.scores,
    }
    if record.forfeits:
        document["forfeits"] = record.forfeits
    return _ENCODER.encode(document) + "\n"


def _lowest_version(record: Record) -> int:
    """An older release reads all that it can, and refuses a game that it would take for another."""
    if record.forfeits:
        return 3
    return 2 if record.rules.hidden_bids else 1


def records_in(text: str, name: str) -> Iterator[Record]:
    """`name` stands for the text in an error."""
    for start, value in json_values(text, name):
        # An editor or a script may have gathered the lines into one array.
        for document in value if isinstance(value, list) else [value]:
            try:
                yield _record(document)
            except InputError as error:
                raise error.within(f"{name}, line {line_at(text, start)}: ") from None


def json_entries(lines: Iterable[str], name: str) -> Iterator[Entry]:
    """As `records_in`, but it holds one record's text at a time, and goes on after a faulty one."""
    for first_line, text in pieces(lines, name):
        values = 0
        line = first_line
        counted_to = 0
        try:
            for start, document in json_values(text, name, first_line):
                values += 1
                line += text.count("\n", counted_to, start)
                counted_to = start
                yield _entry(document, name, line)
        except InputError as error:
            lost_games = max(text.count(FORMAT) - values, 1)  # the rest of the piece cannot be read
            yield from [Entry(first_line, error)] * lost_games


def _entry(document: Any, name: str, line: int) -> Entry:
    try:
        return Entry(line, _record(document))
    except InputError as error:
        return faulty(name, line, error)


def _record(document: Any) -> Record:
    from gops_solver.formats.records.models import record_from_json

    _check_format(document)
    return record_from_json(document, VERSION)


def _check_format(document: object) -> None:
    stated = document.get("format") if isinstance(document, dict) else None
    if not isinstance(stated, str) or stated.strip().lower() != FORMAT:
        raise InputError(f'This is not a game record: it lacks "format": "{FORMAT}". Check that it is the right file.')

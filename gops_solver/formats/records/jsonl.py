"""Records as JSON Lines, a game a line. An array of records, or indented ones, are read too."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from gops_solver.formats.json_text import with_plain_keys
from gops_solver.formats.records.entries import Entry, faulty
from gops_solver.game.record import Record
from gops_solver.game.rules import written_rules
from gops_solver.support.errors import InputError
from gops_solver.support.inputs import MAX_LINE
from gops_solver.support.remedies import Command, Phrase

FORMAT = "gops-record"

_ENCODER = json.JSONEncoder(separators=(",", ":"))
_OUR_LINE = re.compile(r'\{"format":"gops-record",.*\]\}\n')
_COMMENT = r"(?:#|//|```).*"  # or the fence around pasted text
_BETWEEN_RECORDS = re.compile(rf"(?:[\s\ufeff\[\],]+|{_COMMENT})*+")
_TEXT_OR_COMMENT = re.compile(rf'"(?:[^"\\]+|\\.)*+"?|{_COMMENT}')
_SAYS_SOMETHING = re.compile(rf"\s*+(?!{_COMMENT})(.)")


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
    if record.rules.prize_deck:
        return 4
    if record.forfeits:
        return 3
    return 2 if record.rules.hidden_bids else 1


def is_json(lines: Iterable[str]) -> bool:
    """Whether the first line that says anything begins like JSON. A text that says nothing passes too."""
    first = next(filter(None, map(_SAYS_SOMETHING.match, lines)), None)
    return first is None or first[1] in "{["


def json_entries(lines: Iterable[str], name: str) -> Iterator[Entry]:
    from gops_solver.formats.records.models import players_in, record_from_json

    for line, document in _documents(lines, name):
        try:
            _check_format(document)
            yield line, record_from_json(document)
        except InputError as error:
            yield line, faulty(f"{name}, line {line}", error, players_in(document))


def first_foreign_line(lines: Iterable[str], name: str) -> int | None:
    """The first that is no record and no comment. Those that we wrote are not parsed, since there may be millions."""
    for line, document in _documents(("\n" if _OUR_LINE.match(line) else line for line in lines), name):
        try:
            _check_format(document)
        except InputError:
            return line
    return None


def _check_format(document: Any) -> None:
    if isinstance(document, InputError):
        raise document
    stated = document.get("format") if isinstance(document, dict) else None
    if not isinstance(stated, str) or stated.strip().lower() != FORMAT:
        raise InputError(f'This is not a game record: it lacks "format": "{FORMAT}". Check that it is the right file.')


def _documents(lines: Iterable[str], name: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value after the line where it begins. An error stands for each game that broken JSON hides."""
    decoder = json.JSONDecoder(object_pairs_hook=with_plain_keys)
    for line, text in _pieces(lines, name):
        end = 0
        while (gap := _BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
            try:
                document, end = decoder.raw_decode(text, gap.end())
            except (ValueError, RecursionError) as error:
                yield from [(line, _broken(error, line))] * max(text.count(FORMAT, end), 1)
                break
            yield line, document


def _pieces(lines: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """The text, cut where all braces are closed, and before a record that follows one which was cut off."""
    piece: list[str] = []
    first_line = 1
    open_braces = length = 0
    for number, line in enumerate(lines, 1):
        if open_braces <= 0 or (line.lstrip(" \t[,").startswith("{") and FORMAT in line):
            yield first_line, "".join(piece)
            piece = []
            first_line = number
            open_braces = length = 0
        piece.append(line)
        structure = _TEXT_OR_COMMENT.sub("", line)
        open_braces += structure.count("{") - structure.count("}")
        length += len(line)
        if length > MAX_LINE:
            raise InputError(f"{name}, line {first_line}: no record is this long. Check that it is the right file.")
    yield first_line, "".join(piece)


def _broken(error: Exception, first_line: int) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at')} at line {first_line + error.lineno - 1}, column {error.colno}"
    else:
        cause = error.cause.removesuffix(".") if isinstance(error, InputError) else "too long or too deep"
    remedy = Phrase(
        "Give JSON Lines as {} writes them.", Command("play"), python="Give JSON Lines as `write_records` writes them."
    )
    return InputError(f"not a game record ({cause}).", remedy)

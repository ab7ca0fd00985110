"""Records as JSON Lines, a game a line."""

import json
import re
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from gops_solver.errors import InputError, quoted
from gops_solver.game.record import Record, listed
from gops_solver.game.rules import Rules
from gops_solver.integers import whole_number

FORMAT = "gops-record"
VERSION = 1

_GAP = re.compile(r"(?:[\s\ufeff]+|(?:#|//|```).*)*+")  # blank space, comments, and the fence around pasted text
# A line that begins a record. A brace alone on a line begins an indented one, unless another record follows.
_ONE_LINE_RECORD = re.compile(r"^[\ufeff \t\[]*\{(?:[ \t]*\S.*|(?=\s*[{#/]))", re.MULTILINE)


def record_line(record: Record) -> str:
    """The record as one line of JSON, with its line end."""
    document = {"format": FORMAT, "version": VERSION, **vars(record), "rules": vars(record.rules)}
    return json.dumps(document, separators=(",", ":")) + "\n"


def games_in(text: str, name: str) -> list[Record]:
    records: list[Record] = []
    for offset, document in _documents(text, name):
        try:
            # An editor or a script may have gathered the lines into one array.
            records += map(_from_json, document if isinstance(document, list) else [document])
        except InputError as error:
            line = text.count("\n", 0, offset) + 1
            raise InputError(f"{name}, line {line}: {error}") from None
    return records


def _documents(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value and where it starts. Not line by line, so that an indented record is read too."""
    decoder, end = json.JSONDecoder(object_pairs_hook=_unambiguous), 0
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        try:
            document, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, _fault(text, start, getattr(error, "pos", start))) + 1
            cause = error if isinstance(error, InputError) else getattr(error, "msg", "too long or too deep")
            raise InputError(
                f"{name}, line {line}: not a game record ({cause}). Give JSON Lines as `gops play` writes them."
            ) from None
        yield start, document


def _fault(text: str, start: int, noticed: int) -> int:
    """Where broken JSON is at fault. A line that was cut off is noticed only on a later line, or at the text's end."""
    for line in _ONE_LINE_RECORD.finditer(text, text.rfind("\n", 0, start) + 1):
        if line.start() > noticed:
            break
        if line[0].count("{") > line[0].count("}"):
            return line.start()
    return min(noticed, len(text.rstrip()) - 1)


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for typed, value in pairs:
        if document.setdefault(key := typed.strip().lower(), value) is not value and document[key] != value:
            raise InputError(f"{quoted(key)} has two values")
    return document


def _from_json(document: Any) -> Record:
    if not isinstance(document, dict) or _plain(document.get("format")) != FORMAT:
        raise InputError(f'This is not a game record: it lacks "format": "{FORMAT}". Check that it is the right file.')
    if (version := whole_number(_plain(document.get("version")), 'The "version"')) != VERSION:
        raise InputError(
            f"The record has format version {version}, and this gops reads {VERSION}. Upgrade gops-solver."
        )
    if missing := [key for key in ("rules", "players", "prizes", "bids") if key not in document]:
        raise InputError(f'The record has no "{missing[0]}". Add it, or save the game again.')
    bids = tuple(_plain(bids) for bids in listed(document["bids"], "The bids"))
    record = Record(_rules(document["rules"]), document["players"], _plain(document["prizes"]), bids)
    if (stated := document.get("scores")) is not None and not _same_scores(stated, record.scores):
        raise InputError(
            f"The bids give the scores {list(record.scores)}, not {quoted(stated)}. "
            'Check the bids and the tie rule, or take "scores" out.'
        )
    return record


def _rules(stated: Any) -> Rules:
    known = [rule.name for rule in fields(Rules)]
    # Beside a rule that is left out, an unknown key may be that rule misspelt.
    if not isinstance(stated, dict) or not (set(stated) <= set(known) or set(stated) >= set(known)):
        raise InputError(f'"rules" must be an object with {", ".join(known)}, not {quoted(stated)}.')
    return Rules(**{rule: _plain(stated[rule]) for rule in known if rule in stated})


def _plain(value: Any, nested: bool = False) -> Any:
    """JSON has one kind of number, and some programs write 7 as 7.0 or "7". Case and padding mean nothing."""
    if isinstance(value, list) and not nested:
        return [_plain(item, nested=True) for item in value]
    if isinstance(value, str):
        return int(word) if re.fullmatch("[0-9]{1,9}", word := value.strip().lower()) else word
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _same_scores(stated: Any, scores: tuple[float, ...]) -> bool:
    try:
        # A third of a prize may have been rounded.
        pairs = zip(listed(stated, "The scores"), scores, strict=True)
        return all(abs(float(one) - other) < 0.01 for one, other in pairs)
    except (TypeError, ValueError, OverflowError):
        return False

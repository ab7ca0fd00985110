"""Reading and writing whole files of records."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gops_solver.formats.records.csv_games import csv_entries
from gops_solver.formats.records.entries import StatedRules, stated_rules
from gops_solver.formats.records.json_values import is_json
from gops_solver.formats.records.jsonl import record_line, records_in
from gops_solver.game.record import Record
from gops_solver.game.rules import Order, Ties
from gops_solver.support.errors import InputError
from gops_solver.support.inputs import read_text
from gops_solver.support.outputs import check_writable, replacing
from gops_solver.support.remedies import Command, Phrase

MAX_FILE_BYTES = 20_000_000


@contextmanager
def record_writer(path: str | Path) -> Iterator[Callable[[Record], object]]:
    """A function that adds a record to a new file. The file takes the place of `path` if the block ends well."""
    path = Path(path)
    check_writable(path)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        yield lambda record: file.write(record_line(record))


def write_records(path: str | Path, records: Iterable[Record]) -> None:
    with record_writer(path) as write:
        for record in records:
            write(record)


def read_records(
    path: str | Path, *, cards: int | None = None, ties: Ties | None = None, order: Order | None = None
) -> list[Record]:
    """The games of a file of JSON Lines or CSV. `cards`, `ties` and `order` serve where a CSV file does not say."""
    stated = stated_rules(cards=cards, ties=ties, order=order)
    return parse_records(read_text(Path(path), MAX_FILE_BYTES), str(path), stated)


def parse_records(text: str, name: str = "The record", stated: StatedRules | None = None) -> list[Record]:
    """The games in a text, at least one. `name` stands for the text in an error."""
    records = list(records_in(text, name) if is_json(io.StringIO(text)) else _csv_records(text, name, stated or {}))
    if not records:
        remedy = Phrase(
            "Save one with {} or {}.",
            Command("play"),
            Command("match", records="FILE"),
            python="Save one with `write_records`.",
            page="Save one at the end of a game.",
        )
        raise InputError(f"{name} holds no game.", remedy)
    return records


def _csv_records(text: str, name: str, stated: StatedRules) -> Iterator[Record]:
    for _, game in csv_entries(io.StringIO(text), name, stated):
        if isinstance(game, InputError):
            raise game
        yield game

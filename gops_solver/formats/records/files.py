"""Reading and writing whole files of records."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gops_solver.errors import InputError
from gops_solver.files import check_writable, replacing
from gops_solver.formats.records.jsonl import record_line, records_in
from gops_solver.game.record import Record
from gops_solver.inputs import read_text
from gops_solver.remedies import Command, Phrase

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


def read_records(path: str | Path) -> list[Record]:
    return parse_records(read_text(Path(path), MAX_FILE_BYTES), str(path))


def parse_records(text: str, name: str = "The record") -> list[Record]:
    """The games in a text, at least one. `name` stands for the text in an error."""
    records = list(records_in(text, name))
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

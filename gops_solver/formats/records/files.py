"""Reading a file of games, whatever its kind and size, and writing one whole."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from gops_solver.formats.records.columns import checked_columns
from gops_solver.formats.records.entries import Entry, FaultyGame, check_as_stated, stated_rules
from gops_solver.formats.records.jsonl import first_foreign_line, is_json, json_entries, record_line
from gops_solver.formats.records.logs import FROM_ZERO, FromZero, Log
from gops_solver.formats.records.rows import text_rows, workbook_rows
from gops_solver.game.record import Record
from gops_solver.game.rules import Order, Ties
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import read_bytes, read_lines, unreadable
from gops_solver.support.outputs import check_writable, replacing
from gops_solver.support.remedies import Command, Phrase

MAX_FILE_BYTES = 20_000_000
"""Of a file that is held in memory: a pipe, a workbook, or one that is read into a list."""

_ZIP_MARK = b"PK\3\4"


class GameFile:
    """The games of JSON Lines, or of a log in CSV or a workbook. `source` is a path, or a file's bytes.

    Going through it gives each game's line with its `Record`, or with the `FaultyGame` that says what is wrong. What a
    log leaves open is raised as `UnclearLog` before the first game. The keywords answer that: the rules that it does
    not state, the heading for a role (or "" for none), and which of its cards count from 0.
    """

    def __init__(
        self,
        source: str | Path | bytes,
        name: str = "",
        *,
        cards: int | None = None,
        ties: Ties | None = None,
        order: Order | None = None,
        prize_deck: Iterable[int] | None = None,
        columns: Mapping[str, str] | None = None,
        from_zero: FromZero | None = None,
    ) -> None:
        if from_zero not in (None, *FROM_ZERO):
            raise InputError(f"{quoted(from_zero)} is no choice for from_zero. Use one of: {', '.join(FROM_ZERO)}.")
        self.name = name or ("The record" if isinstance(source, bytes) else str(source))
        self.columns: dict[str, str] = {}
        """The heading that was used for each role, once a log is read."""
        self._source = source if isinstance(source, bytes) else _path_or_bytes(Path(source))
        self._stated = stated_rules(cards=cards, ties=ties, order=order, prize_deck=prize_deck)
        self._given = checked_columns(columns or {})
        self._from_zero = from_zero

    def __iter__(self) -> Iterator[Entry]:
        if isinstance(self._source, bytes) and self._source.startswith(_ZIP_MARK):
            columns, rows = workbook_rows(self._source, self.name, self._given)
        elif is_json(read_lines(self._source, self.name)):
            return json_entries(read_lines(self._source, self.name), self.name)
        else:
            columns, rows = text_rows(read_lines(self._source, self.name), self.name, self._given)
        self.columns = {role: columns.headings[place] for role, place in columns.places.items()}
        return Log(self.name, columns, self._stated, self._from_zero).entries(rows)

    def records(self) -> list[Record]:
        """All the games, at least one. A faulty one is raised."""
        records = []
        for _, game in self:
            if isinstance(game, FaultyGame):
                raise game
            records.append(game)
        if not records:
            remedy = Phrase(
                "Save one with {} or {}.",
                Command("play"),
                Command("match", records="FILE"),
                python="Save one with `write_records`.",
                page="Save one at the end of a game.",
            )
            raise InputError(f"{self.name} holds no game.", remedy)
        return records

    def check_rules(self, record: Record) -> None:
        """Refuse a game that states other rules than those that were given."""
        check_as_stated(record, self._stated)


def read_records(
    path: str | Path,
    *,
    cards: int | None = None,
    ties: Ties | None = None,
    order: Order | None = None,
    prize_deck: Iterable[int] | None = None,
    columns: Mapping[str, str] | None = None,
    from_zero: FromZero | None = None,
) -> list[Record]:
    """The games of a file of up to 20 MB. The keywords say what a log does not, as for `GameFile`."""
    data = read_bytes(Path(path), MAX_FILE_BYTES)
    stated = stated_rules(cards=cards, ties=ties, order=order, prize_deck=prize_deck)
    return GameFile(data, str(path), columns=columns, from_zero=from_zero, **stated).records()


def write_records(path: str | Path, records: Iterable[Record]) -> None:
    """Make these games the whole file. It may take the place of other records only; `RecordFile` adds to them."""
    path = Path(path)
    check_writable(path)
    check_holds_records(path)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(record_line, records))


def check_holds_records(path: Path) -> None:
    """Refuse an output that holds anything but records and comments."""
    if not path.exists():
        return
    remedy = "It is left as it is. Name another file."
    try:
        with closing(read_lines(path, str(path))) as lines:
            line = first_foreign_line(lines, str(path))
    except (InputError, OSError) as error:
        raise InputError(f"{path} cannot be read as game records.", remedy) from error
    if line:
        raise InputError(f"Games are not saved to {path}: its line {line} is not a game record.", remedy)


def _path_or_bytes(path: Path) -> Path | bytes:
    """A pipe cannot be read twice, and a workbook cannot be read in order."""
    try:
        if path.is_file():
            with path.open("rb") as raw:
                if raw.read(len(_ZIP_MARK)) != _ZIP_MARK:
                    return path
    except OSError as error:
        raise unreadable(path, error) from error
    return read_bytes(path, MAX_FILE_BYTES)

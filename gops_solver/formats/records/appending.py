"""Adding games to a file of records, while other runs may do the same."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from gops_solver.formats.records.files import check_holds_records
from gops_solver.formats.records.jsonl import record_line
from gops_solver.game.record import Record
from gops_solver.support.errors import GopsError, InputError
from gops_solver.support.inputs import encoding_of
from gops_solver.support.outputs import check_writable, replacing

_LOCK_SECONDS = 60
_BATCH_SECONDS = 0.5


class RecordFile:
    """A file to add games to. One that holds anything but records and comments is refused, and no line is ever lost.

    Use `add` for whole games, in a `with` block, and `save` for a game in progress.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._encoding = "utf_8"
        self._line_end = "\n"
        self._waiting: list[str] = []
        self._written_at = time.monotonic()
        self._saved_line = ""
        check_writable(self.path)
        if self.path.exists():
            with _only_writer(self.path):  # or else another run's line might be seen half written
                self._look_at_file()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._write_waiting()

    def add(self, record: Record) -> None:
        """Games that follow each other quickly are written together, at the latest when the block ends."""
        self._waiting.append(record_line(record))
        if time.monotonic() - self._written_at > _BATCH_SECONDS:
            self._write_waiting()

    def start_game(self) -> None:
        """The next `save` begins a new line."""
        self._saved_line = ""

    def go_on_with(self, record: Record) -> None:
        """The next `save` takes the place of this game, which the file holds."""
        self._saved_line = record_line(record).rstrip()

    def save(self, record: Record) -> None:
        """Write the game so far at once, in place of its earlier rounds."""
        line = record_line(record)
        if not (self._saved_line and self._replace(self._saved_line, line.rstrip())):
            self._waiting.append(line)
            self._write_waiting()
        self.go_on_with(record)

    def _look_at_file(self) -> None:
        check_holds_records(self.path)
        if not os.access(self.path, os.W_OK):
            raise InputError(f"{self.path} is read-only. Allow writing to it, or name another file.")
        with self.path.open("rb") as raw:
            self._encoding = encoding_of(raw, str(self.path))
        with self.path.open(encoding=self._encoding, newline="") as text:
            self._line_end = "\r\n" if text.readline().endswith("\r\n") else "\n"

    def _encoded(self, text: str) -> bytes:
        return text.replace("\n", self._line_end).encode(self._encoding)

    def _write_waiting(self) -> None:
        if not self._waiting:
            return
        with _only_writer(self.path), self.path.open("a+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            newline = "\n".encode(self._encoding)
            file.seek(max(size - len(newline), 0))
            ends_its_line = file.read() in (b"", newline)
            data = self._encoded(("" if ends_its_line else "\n") + "".join(self._waiting))
            try:
                while data:
                    data = data[file.write(data) :]
                os.fsync(file.fileno())
            except BaseException:
                file.truncate(size)  # a full disk or Ctrl-C leaves no half line
                raise
            self._waiting.clear()
        self._written_at = time.monotonic()

    def _replace(self, outdated: str, line: str) -> bool:
        """Two runs may have written the same line. Each takes the place of one copy, so both games are kept."""
        with _only_writer(self.path):
            data = self.path.read_bytes() if self.path.exists() else b""
            before, found, after = data.rpartition(self._encoded(outdated))
            if found:
                with replacing(self.path) as scratch, scratch.open("wb") as file:
                    file.writelines([before, self._encoded(line), after])
        return bool(found)


@contextmanager
def _only_writer(path: Path) -> Iterator[None]:
    """A soft lock is held for a moment, and leaves no file in the user's folder."""
    from filelock import SoftFileLock, Timeout

    target = path.resolve()
    lock_file = target.with_name(f".{target.name}.lock")
    try:
        with SoftFileLock(lock_file, timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise GopsError(f"Another run is writing {path}. If none is, delete {lock_file}.") from None

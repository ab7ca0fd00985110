"""Adding games to a record file that holds other games and notes, while other runs may do the same."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gops_solver.formats.records.files import MAX_FILE_BYTES
from gops_solver.formats.records.jsonl import record_line, records_in
from gops_solver.game.record import Record
from gops_solver.support.errors import GopsError
from gops_solver.support.inputs import DOS_END_OF_FILE, read_text, text_encoding
from gops_solver.support.outputs import check_writable, replacing

_LOCK_SECONDS = 30


class RecordFile:
    """Games played by hand cannot be made again, so every line but our own game's stays as it is."""

    def __init__(self, path: Path) -> None:
        check_writable(path)
        if path.exists():
            list(records_in(read_text(path, MAX_FILE_BYTES), str(path)))  # a file of another kind is refused
        self.path = path
        self._saved_line: str | None = None

    def start_game(self) -> None:
        self._saved_line = None

    def go_on_with(self, record: Record) -> None:
        """The next save takes the place of this game, which the file holds."""
        self._saved_line = record_line(record).rstrip("\n")

    def save(self, record: Record) -> None:
        """Save the game so far, in place of its earlier rounds."""
        line = record_line(record).rstrip("\n")
        with _only_writer(self.path):
            data = self.path.read_bytes() if self.path.exists() else b""
            encoding = text_encoding(data, str(self.path))
            text = _with_line(data.decode(encoding), line, self._saved_line)
            with replacing(self.path) as scratch:
                scratch.write_bytes(text.encode(encoding))
        self._saved_line = line


def _with_line(text: str, line: str, outdated: str | None) -> str:
    """Two runs may have written the same line. Each takes the place of one copy, so both games are kept."""
    if outdated and outdated in text:
        before, _, after = text.rpartition(outdated)
        return before + line + after
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = text.rstrip(DOS_END_OF_FILE)
    if text and not text.endswith(("\n", "\r")):
        text += line_end
    return text + line + line_end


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

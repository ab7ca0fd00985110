"""The lines of a text file too large to hold in memory."""

import io
from collections.abc import Iterator
from pathlib import Path

from gops_solver.support.errors import InputError
from gops_solver.support.inputs import BYTE_ORDER_MARK, DOS_END_OF_FILE, text_encoding

MAX_LINE = 1_000_000
_HEAD_BYTES = 4096


def read_lines(path: Path) -> Iterator[str]:
    with path.open("rb") as raw:
        # The head may end inside a character, and Latin-1 fits even that. Any such single-byte text is read as UTF-8.
        found = text_encoding(raw.peek()[:_HEAD_BYTES], "it", also=["latin_1"])
        encoding = found if found.startswith("utf") else "utf_8"
        # Only titles and remarks can hold more than ASCII, so a byte that does not decode spoils no figure unseen.
        text = io.TextIOWrapper(raw, encoding, errors="replace")
        while line := text.readline(MAX_LINE + 1):
            if len(line) > MAX_LINE:
                raise InputError(f"a line is past the limit of {MAX_LINE:,} characters. Check that it is a table.")
            yield line.strip(BYTE_ORDER_MARK + DOS_END_OF_FILE)

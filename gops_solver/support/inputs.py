"""Reading a user's file, up to a limit, and saying where in it a fault stands."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gops_solver.support.errors import InputError
from gops_solver.support.quantities import size_text

BYTE_ORDER_MARK = "\ufeff"
DOS_END_OF_FILE = "\x1a"
MAX_LINE = 1_000_000

_HEAD_BYTES = 4096
# In order of preference. The library ranks by likeness to prose, and so takes some tables in UTF-8 for Windows-1252.
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_ASCII_PAIR = re.compile("[\t-~]{2}")


def text_encoding(data: bytes, name: str, also: Iterable[str] = ()) -> str:
    """UTF-8, UTF-16, UTF-32, Windows-1252 or one of `also`. `name` stands for the data in an error."""
    from charset_normalizer import from_bytes

    known = [*_ENCODINGS, *also]
    readings = from_bytes(data, cp_isolation=known, threshold=math.inf, preemptive_behaviour=False)
    encodings = [reading.encoding for reading in readings if _is_text(str(reading))]
    if not encodings:
        raise InputError(
            f"{name} is not text in an encoding that is read (UTF-8, UTF-16, UTF-32 or Windows-1252), "
            "or it holds a NUL byte. Save it again as plain text or CSV, in UTF-8."
        )
    return min(encodings, key=known.index)


def _is_text(reading: str) -> bool:
    """Nearly any bytes can be read as UTF-16, but then they give no words or numbers."""
    return "\0" not in reading and (reading.isascii() or bool(_ASCII_PAIR.search(reading)))


def decode_text(data: bytes, name: str) -> str:
    """A user's text, with plain line ends."""
    text = data.decode(text_encoding(data, name))
    text = text.lstrip(BYTE_ORDER_MARK).rstrip(DOS_END_OF_FILE)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    """A user's text file of at most `limit` bytes."""
    return decode_text(read_bytes(path, limit), str(path))


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a table too large to hold in memory."""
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


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(data) > limit:
        raise too_large(str(path), limit)
    return data


def too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name} is larger than the limit of {size_text(limit)}. Check that it is the right file.")


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot read {path}: {error.strerror}. Check the path.")


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place in front of any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise error.within(f"{where}: ") from None

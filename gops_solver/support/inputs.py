"""Reading a user's file, up to a limit, and saying where in it a fault stands."""

import codecs
import io
import math
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from gops_solver.support.errors import InputError
from gops_solver.support.quantities import size_text

MAX_LINE = 20_000_000  # an array of records may stand on one

BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
_SAMPLE_BYTES = 2**16
# In order of preference. The library ranks by likeness to prose, and so takes some tables in UTF-8 for Windows-1252.
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_ASCII_PAIR = re.compile("[\t-~]{2}")


def _text_encoding(data: bytes, name: str) -> str:
    """`name` stands for the data in an error."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    encodings = [reading.encoding for reading in readings if _is_text(str(reading))]
    if not encodings:
        raise InputError(
            f"{name} is not text in an encoding that is read (UTF-8, UTF-16, UTF-32 or Windows-1252), "
            "or it holds a NUL byte. Save it again as plain text or CSV, in UTF-8."
        )
    return min(encodings, key=_ENCODINGS.index)


def _is_text(reading: str) -> bool:
    """Nearly any bytes can be read as UTF-16, but then they give no words or numbers."""
    return "\0" not in reading and (reading.isascii() or bool(_ASCII_PAIR.search(reading)))


def decode_text(data: bytes, name: str) -> str:
    """A user's text, with plain line ends."""
    text = data.decode(_text_encoding(data, name))
    text = text.lstrip(BYTE_ORDER_MARK).rstrip(_DOS_END_OF_FILE)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    """A user's text file of at most `limit` bytes."""
    return decode_text(read_bytes(path, limit), str(path))


def read_lines(source: Path | bytes, name: str = "it") -> Generator[str, None, None]:
    """The lines of a user's text of any size."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as raw:
        encoding = encoding_of(raw, name)
        raw.seek(0)
        try:
            with io.TextIOWrapper(raw, encoding) as text:
                for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
                    if "\0" in line:
                        raise InputError(f"{name} is damaged: line {number} holds a NUL byte. Take that out.")
                    if len(line) > MAX_LINE:
                        raise too_large(f"{name} has a line that", MAX_LINE)
                    yield line.strip(BYTE_ORDER_MARK + _DOS_END_OF_FILE)
        except UnicodeError:
            raise InputError(f"{name} is not all in one encoding. Save it again, in UTF-8.") from None


def encoding_of(raw: BinaryIO, name: str) -> str:
    """It goes by the first part that is not plain ASCII, since a name with an accent may come late in a long file."""
    while sample := raw.read(_SAMPLE_BYTES):
        if b"\0" in sample or not sample.isascii():
            rest_of_line = b"" if b"\0" in sample else raw.readline(MAX_LINE)  # so as not to end inside a character
            encoding = _text_encoding(sample + rest_of_line, name)
            byte_order = "_le" if sample.startswith(codecs.BOM_UTF16_LE) else "_be"  # what is added has no mark
            return encoding + byte_order if encoding in ("utf_16", "utf_32") else encoding
    return "utf_8"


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

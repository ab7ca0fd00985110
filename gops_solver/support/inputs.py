"""Reading a user's file, up to a limit, and its text in whichever encoding it was saved."""

import codecs
import math
from collections.abc import Iterable
from pathlib import Path

from gops_solver.support.errors import InputError
from gops_solver.support.quantities import size_text

BYTE_ORDER_MARK = "\ufeff"
DOS_END_OF_FILE = "\x1a"

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]
# The library ranks by how much a text looks like prose, and so takes some tables in UTF-8 for Windows-1252.
_PREFERENCE = {"utf_8": 2, "cp1252": 1, "latin_1": 1}


def text_encoding(data: bytes, name: str, also: Iterable[str] = ()) -> str:
    """UTF-8, UTF-16, UTF-32, Windows-1252 or one of `also`. `name` stands for the data in an error."""
    from charset_normalizer import from_bytes

    if _has_stray_nul(data):
        raise InputError(
            f"{name} is not a text file, or is damaged: it holds a NUL byte. "
            "Take that out, or save it again as plain text or CSV, in UTF-8."
        )
    readings = from_bytes(data, cp_isolation=[*_ENCODINGS, *also], threshold=math.inf, preemptive_behaviour=False)
    encodings = [reading.encoding for reading in readings if "\0" not in str(reading)]
    if not encodings:
        raise InputError(f"{name} is not a text file. Save it as plain text or CSV, in UTF-8.")
    return max(encodings, key=lambda encoding: _PREFERENCE.get(encoding, 0))


def _has_stray_nul(data: bytes) -> bool:
    """Nearly any bytes can be read as UTF-16. But where it has no mark, true UTF-16 shows by a NUL in most pairs."""
    is_marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    return not is_marked and 0 < data.count(0) < len(data) / 4


def decode_text(data: bytes, name: str) -> str:
    """A user's text, with plain line ends."""
    text = data.decode(text_encoding(data, name))
    text = text.lstrip(BYTE_ORDER_MARK).rstrip(DOS_END_OF_FILE)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    """A user's text file of at most `limit` bytes."""
    return decode_text(read_bytes(path, limit), str(path))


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

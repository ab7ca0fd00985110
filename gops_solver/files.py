"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import os
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gops_solver.errors import InputError, quoted
from gops_solver.leftovers import UNFINISHED as UNFINISHED
from gops_solver.leftovers import clear_leftovers, unfinished_name
from gops_solver.resources import size_text

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def check_suffix(suffix: str, known: Collection[str], what: str) -> None:
    if suffix.lower() not in known:
        raise InputError(
            f"{what} cannot be written to a file ending in {quoted(suffix)}. Use one of: {', '.join(known)}."
        )


def check_writable(path: Path) -> None:
    """Refuse an output that would fail only after the work is done, or that would take the place of a device.

    What killed runs left in the folder is cleared, since the output may need the room.
    """
    try:
        if path.exists() and not path.is_file():
            raise InputError(
                f"{path} is {'a folder' if path.is_dir() else 'a pipe or a device'}. Name a file to write."
            )
        if not (folder := _target(path).parent).is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {folder}. Create it, or choose another path.")
        clear_leftovers(folder)
        try_writing_in(folder)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose a folder that you can write to.") from error


def try_writing_in(folder: Path) -> None:
    """Raise OSError if no file can be made there. On Windows `tempfile` would retry two billion times."""
    probe = folder / unfinished_name("")
    probe.touch(exist_ok=False)
    probe.unlink(missing_ok=True)


def check_not_input(output: str | Path, inputs: Iterable[str | Path]) -> None:
    """Refuse an output that is one of the command's inputs, under any name. An input that is no file is passed over."""
    for source in inputs:
        if _same_file(output, source):
            raise InputError(
                f"Writing {output} would overwrite {source}, which this command reads. Choose another name."
            )


def _same_file(one: str | Path, other: str | Path) -> bool:
    try:
        return Path(one).samefile(other)
    except (OSError, ValueError):
        return False


def _target(path: Path) -> Path:
    """Writing to a link changes the file that it points to, and keeps the link."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path with the same ending. On success it is flushed to disk and takes the place of `path`.

    A file that is replaced keeps its permissions, and its owner and group where the system allows.
    """
    target = _target(path)
    scratch = target.with_name(unfinished_name(path.suffix))
    older = target.stat() if target.exists() else None
    try:
        if older:
            scratch.touch(mode=0o600)  # a private file's successor is private from its first byte
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        if older:
            _inherit_access(scratch, older)
        scratch.replace(target)
    finally:
        if scratch.exists():
            scratch.unlink()


def _inherit_access(path: Path, older: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member may give a file to a group, and only root to another user
            os.chown(path, -1, older.st_gid)
            os.chown(path, older.st_uid, -1)
    with suppress(OSError):  # FAT and some network disks have no permissions
        path.chmod(stat.S_IMODE(older.st_mode))


def text_encoding(head: bytes) -> str:
    """The Unicode encoding that a file's first bytes point to."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[:200:2].count(0), head[1:200:2].count(0)
    if max(even, odd) * 4 > len(head[:200]):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"


def decode_text(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    for encoding in (text_encoding(data), "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{name} is not a text file. Save it as plain text or CSV, in UTF-8.")


def read_text(path: Path, limit: int) -> str:
    """A user's text file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(data) > limit:
        raise too_large(str(path), limit)
    return decode_text(data, str(path))


def too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name} is larger than the limit of {size_text(limit)}. Check that it is the right file.")

"""Checking an output before the work, and writing it whole or not at all.

An unfinished file's name says which process on which machine writes it. So what a killed run left behind can be
cleared with no lock, and so with no open file.
"""

import hashlib
import os
import platform
import re
import stat
import time
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from gops_solver.support.errors import InputError, quoted

UNFINISHED = ".unfinished-"
ABANDONED_SECONDS = 7 * 24 * 3600
"""Whether another machine's process still runs cannot be asked, so its file must lie untouched for this long."""

# Release 1.0 named no writer.
_NAME = re.compile(r"\.unfinished-[0-9a-f]{12}(\.(?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,9}))?(\.[^.]*)?")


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
            kind = "a folder" if path.is_dir() else "a pipe or a device"
            raise InputError(f"{path} is {kind}. Name a file to write.")
        folder = _target(path).parent
        if not folder.is_dir():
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


def unfinished_name(suffix: str) -> str:
    return f"{UNFINISHED}{uuid.uuid4().hex[:12]}.{_this_machine()}-{os.getpid()}{suffix}"


def is_unfinished(path: Path) -> bool:
    """Whether the name is one that we give, and not a user's own that begins alike."""
    return _NAME.fullmatch(path.name) is not None


def clear_leftovers(folder: Path) -> None:
    """Delete the unfinished files whose writer is gone."""
    for path in folder.glob(f"{UNFINISHED}*"):
        with suppress(OSError):  # it is another user's, or another run has just cleared it
            if _is_abandoned(path):
                path.unlink()


def _is_abandoned(path: Path) -> bool:
    import psutil

    name = _NAME.fullmatch(path.name)
    if name is None:
        return False
    if name["machine"] == _this_machine():
        return not psutil.pid_exists(int(name["process"]))
    return time.time() - path.stat().st_mtime > ABANDONED_SECONDS


@cache
def _this_machine() -> str:
    """Containers may share a host name and still number their processes apart."""
    process_numbering = os.path.realpath("/proc/self/ns/pid").rpartition("/")[2]
    identity = os.fsencode(f"{platform.node()} {process_numbering}")
    return hashlib.sha256(identity).hexdigest()[:8]

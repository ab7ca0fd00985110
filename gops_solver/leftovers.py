"""The names of unfinished files, and the clearing of those that a killed run left behind.

A name says which process on which machine writes the file. That needs no lock, and so no open file.
"""

import hashlib
import os
import platform
import re
import time
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

UNFINISHED = ".unfinished-"
ABANDONED_SECONDS = 7 * 24 * 3600
"""Whether another machine's process still runs cannot be asked, so its file must lie untouched for this long."""

# Release 1.0 named no writer.
_NAME = re.compile(r"\.unfinished-[0-9a-f]{12}(\.(?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,9}))?(\.[^.]*)?")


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

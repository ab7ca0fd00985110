"""A program's stdout, on which we can give up waiting.

Killing a program usually ends its pipe. But a process that it has detached, such as a build server, can hold it open.
"""

import io
import select
from collections.abc import Callable
from typing import Any

_CHECK_MILLISECONDS = 100


def answer_pipe(stdout: io.BufferedReader, has_given_up: Callable[[], bool]) -> io.BufferedReader:
    """Windows cannot poll a pipe, so there it is read as it is."""
    if not hasattr(select, "poll"):
        return stdout
    return io.BufferedReader(_PolledPipe(stdout, has_given_up))


class _PolledPipe(io.RawIOBase):
    def __init__(self, stdout: io.BufferedReader, has_given_up: Callable[[], bool]) -> None:
        self._pipe = stdout.raw
        self._has_given_up = has_given_up
        self._poller = select.poll()
        self._poller.register(stdout, select.POLLIN)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        while not self._poller.poll(_CHECK_MILLISECONDS):
            if self._has_given_up():
                return 0
        return self._pipe.readinto(buffer)

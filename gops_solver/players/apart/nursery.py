"""A Python that has done its imports, and forks a fresh copy of itself for each bot. It runs no bot's code itself.

A tournament starts two processes for every pairing, and importing was a third of its time. This is for Linux.
"""

import atexit
import os
import select
import signal
import socket
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired

_STDIN = 0
_PIPES = 4  # stdin, stdout and stderr, and one for news of the process
_REQUEST_BYTES = 32


class Nursery:
    """`command` must call `wait_to_be_forked`. Its process ends when ours does. It serves one thread."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._requests, its_end = socket.socketpair()
        with its_end:
            # Python notes at its start that these streams are pipes, as a copy's will be.
            self._process = Popen(
                command, stdin=its_end.fileno(), stdout=PIPE, stderr=PIPE, env=environment, process_group=0
            )
        atexit.register(self._end)

    def _end(self) -> None:
        self._requests.close()
        self._process.communicate()

    def fork(self, group: int | None) -> "Forked":
        """A copy that joins that process group."""
        its_stdin, stdin = os.pipe()
        stdout, its_stdout = os.pipe()
        stderr, its_stderr = os.pipe()
        news, its_news = os.pipe()
        its_ends = [its_stdin, its_stdout, its_stderr, its_news]
        socket.send_fds(self._requests, [str(group).encode()], its_ends)
        for end in its_ends:
            os.close(end)
        return Forked(stdin, stdout, stderr, news)


class Forked:
    """As much of a `Popen` as `Program` needs. The news are two lines: its process id, and at last its exit code."""

    def __init__(self, stdin: int, stdout: int, stderr: int, news: int) -> None:
        self.stdin = os.fdopen(stdin, "wb")
        self.stdout = os.fdopen(stdout, "rb")
        self.stderr = os.fdopen(stderr, "rb")
        self.returncode: int | None = None
        self._news = os.fdopen(news, "rb", buffering=0)
        if not (line := self._news.readline()):
            raise ChildProcessError(0, "no process could be forked")
        self.pid = int(line)

    def poll(self) -> int | None:
        with suppress(TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            if timeout is not None and not select.select([self._news], [], [], timeout)[0]:
                raise TimeoutExpired("a bot", timeout)
            with self._news:
                self.returncode = int(self._news.readline() or -signal.SIGKILL)  # no news: the group was killed
        return self.returncode

    def kill(self) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


def wait_to_be_forked() -> None:
    """In the nursery's process. It returns once in each copy, which then has its own streams and process group."""
    requests = socket.socket(fileno=os.dup(_STDIN))
    while True:
        group, pipes, _, _ = socket.recv_fds(requests, _REQUEST_BYTES, _PIPES)
        _bury_ended_children()
        if not group:
            os._exit(0)
        if os.fork() == 0:
            requests.close()
            _become_copy(int(group), pipes)
            return
        for pipe in pipes:
            os.close(pipe)


def _bury_ended_children() -> None:
    with suppress(ChildProcessError):  # there are none at all
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _become_copy(group: int, pipes: list[int]) -> None:
    """Only a parent can learn an exit code, so this process stays behind to report that of a second fork."""
    *streams, news = pipes
    os.setpgid(0, group)
    pid = os.fork()
    for number, stream in enumerate(streams):
        if pid == 0:
            os.dup2(stream, number)
        os.close(stream)
    if pid == 0:
        os.close(news)
        return
    os.write(news, f"{pid}\n".encode())
    _, status = os.waitpid(pid, 0)
    os.write(news, f"{os.waitstatus_to_exitcode(status)}\n".encode())
    os._exit(0)

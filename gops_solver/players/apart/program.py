"""A program in a process of its own: one line asks, and one line answers.

It knows no language and no game. What the program writes to its stderr is passed on to ours.
"""

import codecs
import io
import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from gops_solver.errors import InputError

MAX_ANSWER_BYTES = 2**20

_GRACE_SECONDS = 5  # for a program to save its files, once its input has ended

# The guard leads the program's process group, and kills the group when its own input ends. That happens however our
# process ends, and needs no help from a program that may be stuck.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class Program:
    """`close` ends it, with whatever it has started. So does dropping it, or the end of our own process."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._processes = _Processes(command, environment)
        self.close = weakref.finalize(self, self._processes.end)
        self._turn = threading.Lock()

    def ask(self, question: bytes) -> bytes:
        with self._turn:
            return self._processes.ask(question)


class _Processes:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._owner = os.getpid()
        self._guard = None
        group = None
        if os.name == "posix":
            self._guard = Popen(_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
            group = self._guard.pid
        self._program: Any = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, process_group=group)
        self._answer_owed = False
        self._relay = threading.Thread(target=_pass_on, args=(self._program.stderr,), daemon=True)
        self._relay.start()

    def ask(self, question: bytes) -> bytes:
        if self._answer_owed or self._program.stdin.closed:
            raise InputError("Its process was stopped earlier. Start the bot again.")
        self._answer_owed = True
        with suppress(OSError):  # a program that has ended shows below, by its silence
            self._program.stdin.write(question + b"\n")
            self._program.stdin.flush()
        answer: bytes = self._program.stdout.readline(MAX_ANSWER_BYTES)
        if len(answer) == MAX_ANSWER_BYTES:
            raise InputError("Its answer is too long. Correct the bot and try again.")
        self._answer_owed = False
        if not answer.endswith(b"\n"):
            self.end()
            raise InputError(
                f"Its process ended with {_ending(self._program.returncode)}: it exited or crashed, or memory ran out. "
                "Correct the bot and try again."
            )
        return answer

    def end(self) -> None:
        if os.getpid() != self._owner or self._program.stdout.closed:
            return  # a fork of our process has no say, and once is enough
        try:
            if not self._answer_owed:
                with suppress(OSError):
                    self._program.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    self._program.wait(_GRACE_SECONDS)
        finally:
            self._kill()

    def _kill(self) -> None:
        if self._guard:
            with suppress(ProcessLookupError, PermissionError):  # the group has ended already
                os.killpg(self._guard.pid, signal.SIGKILL)
            with self._guard:
                pass  # leaving closes its input and waits for it
        self._program.kill()
        self._program.wait()
        with suppress(OSError):
            self._program.stdin.close()
        self._program.stdout.close()
        if self._relay is not threading.current_thread():  # garbage is collected in any thread
            self._relay.join(_GRACE_SECONDS)


def _pass_on(output: io.BufferedReader) -> None:
    """Through `sys.stderr`, so that the text also shows in a notebook and above a progress bar."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with output:
        while chunk := output.read1():
            with suppress(OSError, ValueError, AttributeError):  # with no stderr, the program must still not block
                sys.stderr.write(decoder.decode(chunk).replace(os.linesep, "\n"))


def _ending(code: int) -> str:
    return f"signal {-code}" if code < 0 else f"exit code {code}"

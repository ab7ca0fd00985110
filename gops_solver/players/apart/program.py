"""A program in a process of its own: one line asks, and one line answers. It knows no language and no game."""

import io
import os
import signal
import subprocess
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from gops_solver.players.apart.answer_pipe import answer_pipe
from gops_solver.players.apart.output import Output
from gops_solver.players.apart.watchdog import START_SECONDS, Watchdog
from gops_solver.players.oversight import Oversight
from gops_solver.support.errors import InputError

MAX_ANSWER_BYTES = 2**20

# For a program to save its files, once its input has ended.
_GRACE_SECONDS = 5
_GRACE_SECONDS_ON_THE_CLOCK = 1
_GRACE_SECONDS_AFTER_A_FAULT = 0.2

# The guard leads the program's process group, and kills the group when its own input ends. That happens however our
# process ends, and needs no help from a program that may be stuck.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")


Launch = Callable[[int | None], Any]
"""Starts a process in that process group, with pipes for its three streams. It gives a `Popen`, or the like."""


def running(command: Sequence[str], environment: Mapping[str, str]) -> Launch:
    return lambda group: Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, process_group=group)


class Program:
    """`close` ends it, with whatever it has started. So does dropping it, or the end of our own process."""

    def __init__(self, name: str, launch: Launch, oversight: Oversight, *, shares_stdout: bool = True) -> None:
        """`shares_stdout` is false if no process that it starts can inherit its stdout, which saves polling it."""
        self.has_answered = False
        self._time_limit = oversight.time_limit
        self._processes = _Processes(name, launch, oversight, shares_stdout)
        self.close = weakref.finalize(self, self._processes.end)
        self._turn = threading.Lock()

    def ask(self, question: bytes, bids: int = 1) -> bytes:
        """The time limit is for each of the `bids` that the question asks for."""
        seconds = None
        if self._time_limit is not None:
            seconds = self._time_limit * bids + (0 if self.has_answered else START_SECONDS)
        with self._turn:
            answer = self._processes.ask(question, seconds)
        self.has_answered = True
        return answer

    def hurry(self) -> None:
        """Have `close` wait only briefly. A faulty program may be ended many times in a run."""
        self._processes.grace_seconds = _GRACE_SECONDS_AFTER_A_FAULT

    @property
    def overran(self) -> bool:
        """Whether it was stopped for taking too long or printing too much."""
        return self._processes.watchdog.overrun is not None

    @property
    def output(self) -> str:
        """After `close`, the last of its kept output. If it overran, the first: the last would differ in every run."""
        output = self._processes.output
        return output.beginning if self.overran else output.end


class _Processes:
    def __init__(self, name: str, launch: Launch, oversight: Oversight, shares_stdout: bool) -> None:
        self._owner = os.getpid()
        self._guard = None
        group = None
        if os.name == "posix":
            self._guard = Popen(_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
            group = self._guard.pid
        try:
            self._program = launch(group)
        except OSError as error:
            self._end_guard()
            raise InputError(f"{name} could not be started: {error.strerror}. Check the command.") from error
        self._answer_owed = False
        self.grace_seconds: float = _GRACE_SECONDS if oversight.time_limit is None else _GRACE_SECONDS_ON_THE_CLOCK
        self.output = Output(self._program.stderr, keep=oversight.forfeit)
        self.watchdog = Watchdog(name, self.output, self._kill)
        self._answers: io.BufferedReader = self._program.stdout
        if shares_stdout:
            self._answers = answer_pipe(self._answers, lambda: self.watchdog.overrun is not None)

    def ask(self, question: bytes, seconds: float | None) -> bytes:
        if self._answer_owed or self._program.stdin.closed:
            raise InputError("Its process was stopped earlier. Start the bot again.")
        self._answer_owed = True
        self.watchdog.asked(seconds)
        try:
            self._program.stdin.write(question + b"\n")
            self._program.stdin.flush()
        except OSError:
            pass  # a program that has ended shows below, by its silence
        answer = self._answers.readline(MAX_ANSWER_BYTES)
        self.watchdog.answered()
        if self.watchdog.overrun:
            raise InputError(self.watchdog.overrun)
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
            self.watchdog.dismiss()
            if not self._answer_owed:
                with suppress(OSError):
                    self._program.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    self._program.wait(self.grace_seconds)
        finally:
            self._kill()
            self._clear_up()

    def _kill(self) -> None:
        if self._program.poll() is None:
            _kill_descendants(self._program.pid)
        if self._guard:
            with suppress(ProcessLookupError, PermissionError):  # the group has ended already
                os.killpg(self._guard.pid, signal.SIGKILL)
        self._program.kill()

    def _clear_up(self) -> None:
        self._end_guard()
        self._program.wait()
        with suppress(OSError):
            self._program.stdin.close()
        self._program.stdout.close()
        self.output.finish(self.grace_seconds)

    def _end_guard(self) -> None:
        if self._guard:
            with self._guard:
                pass  # leaving closes its input and waits for it


def _kill_descendants(pid: int) -> None:
    """One that has left the group, as `timeout` makes its command do, would keep the pipes open."""
    import psutil

    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()


def _ending(code: int) -> str:
    return f"signal {-code}" if code < 0 else f"exit code {code}"

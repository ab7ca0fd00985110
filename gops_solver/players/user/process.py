"""A process that answers lines with lines, on a clock, and cannot outlive ours. It knows no language and no game."""

import codecs
import io
import logging
import math
import os
import queue
import select
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import Any

from gops_solver.support.errors import InputError, quoted
from gops_solver.support.remedies import Option, Phrase

START_SECONDS = 10.0
"""Added to the time for the first answer, which includes starting and importing."""
MAX_OUTPUT_BYTES = 1_000_000

_MAX_ANSWER_BYTES = 2**16
_KEPT_CHARACTERS = 2000
_TICK_SECONDS = 0.02
_LONG_SILENCE_SECONDS = 15.0

# For a program to save its files, once its input has ended. A faulty one may be ended many times in a run.
_GRACE_SECONDS = 5
_GRACE_SECONDS_ON_THE_CLOCK = 1
_GRACE_SECONDS_AFTER_A_FAULT = 0.2

# The guard leads the process group, and kills it when its own input ends. That happens however our process ends, and
# needs no help from a program that may be stuck.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")
_IS_POSIX = os.name == "posix"


@dataclass(frozen=True)
class Limits:
    """How strictly a run treats users' bots."""

    time_limit: float | None = None
    """Seconds for each bid."""
    forfeit: bool = False
    """Whether a fault loses a game, instead of ending the run. What bots print is then kept, and not shown."""

    def __post_init__(self) -> None:
        limit: object = self.time_limit
        is_number = isinstance(limit, Real) and not isinstance(limit, bool)
        if self.time_limit is not None and not (is_number and 0 < self.time_limit < math.inf):
            raise InputError(f"{quoted(limit)} is no time limit. Give a number of seconds above 0, such as 1 or 0.2.")


class BotProcess:
    """`close` ends it, with whatever it has started. So does the end of our own process."""

    def __init__(
        self, name: str, command: Sequence[str], environment: Mapping[str, str], folder: Path | None, limits: Limits
    ) -> None:
        self.has_answered = False
        self.overran = False
        """Whether it was stopped for taking too long or printing too much."""
        self._name = name
        self._time_limit = limits.time_limit
        self._grace_seconds: float = _GRACE_SECONDS if limits.time_limit is None else _GRACE_SECONDS_ON_THE_CLOCK
        self._owner = os.getpid()
        self._turn = threading.Lock()
        self._is_busy = False
        self._unread = b""
        self._guard = Popen(_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0) if _IS_POSIX else None
        group = self._guard.pid if self._guard else None
        try:
            process: Any = Popen(
                command,
                bufsize=0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=environment,
                process_group=group,
            )
        except OSError as error:
            self._end_guard()
            raise InputError(f"{name} could not be started: {error.strerror}. Check the command.") from error
        self._process = process
        self._pipes = (_PolledPipes if _IS_POSIX else _ThreadedPipes)(self._process.stdin, self._process.stdout)
        self._output = _Output(self._process.stderr, keep=limits.forfeit)

    def ask(self, questions: str, answers: int = 1) -> list[str]:
        """So many lines, for each of which it has the time limit."""
        with self._turn:
            if not self.is_ready:
                raise InputError("Its process was stopped earlier. Start the bot again.")
            self._is_busy = True
            self._receive(questions.encode(), answers)
            self._is_busy = False
            self.has_answered = True
            *lines, self._unread = self._unread.split(b"\n", answers)
            return [line.decode(errors="replace") for line in lines]

    @property
    def is_ready(self) -> bool:
        """Whether it is still there, and owes no answer."""
        return not (self._is_busy or self._process.stdin.closed)

    def hurry(self) -> None:
        """Have `close` wait only briefly."""
        self._grace_seconds = _GRACE_SECONDS_AFTER_A_FAULT

    @property
    def output(self) -> str:
        """After `close`, the last of its kept output. If it overran, the first: the last would differ in every run."""
        return self._output.beginning if self.overran else self._output.end

    def close(self) -> None:
        if os.getpid() != self._owner or self._process.stdout.closed:
            return  # a fork of our process has no say, and once is enough
        try:
            if not self._is_busy:
                self._process.stdin.close()
                with suppress(TimeoutExpired):
                    self._process.wait(self._grace_seconds)
        finally:
            self._kill()
            self._process.stdin.close()
            self._process.stdout.close()
            self._output.finish(self._grace_seconds)

    def _receive(self, questions: bytes, answers: int) -> None:
        printed_before = self._output.bytes_kept
        clock = None
        self._pipes.send(questions)
        while self._unread.count(b"\n") < answers:
            chunk = self._pipes.receive()
            if chunk:
                self._unread += chunk
            elif chunk is not None:
                raise self._ended()
            else:
                clock = clock or _Clock(self._process.pid)
                self._check_time(clock, answers)
            if len(self._unread) > _MAX_ANSWER_BYTES * answers:
                raise InputError("Its answer is too long. Correct the bot and try again.")
            if self._output.bytes_kept - printed_before > MAX_OUTPUT_BYTES:
                raise self._overrun(
                    f"It printed more than {MAX_OUTPUT_BYTES:,} bytes for one answer. Have it print less."
                )

    def _check_time(self, clock: "_Clock", answers: int) -> None:
        if self._time_limit is None:
            self._warn_of_silence(time.monotonic() - clock.started)
            return
        seconds = self._time_limit * answers + (0 if self.has_answered else START_SECONDS)
        if clock.tick() > seconds:
            raise self._overrun(
                f"It gave no answer within the time limit of {seconds:g} s. "
                "Make it quicker, or allow more time. A program must flush each line."
            )

    def _warn_of_silence(self, seconds: float) -> None:
        """With no clock it may go on for ever, so the user is told once who is being waited for."""
        if seconds > _LONG_SILENCE_SECONDS and self._name:
            template = (
                "Still waiting for {} after {} seconds. A program must flush each line. "
                "In a match or a tournament, {} stops a bot that hangs."
            )
            phrase = Phrase(template, self._name, f"{_LONG_SILENCE_SECONDS:g}", Option("time_limit"))
            logging.getLogger(__name__).warning(phrase)
            self._name = ""

    def _overrun(self, message: str) -> InputError:
        self.overran = True
        self.close()
        return InputError(message)

    def _ended(self) -> InputError:
        self._is_busy = False
        self.close()
        code = self._process.returncode
        return InputError(
            f"Its process ended with {f'signal {-code}' if code < 0 else f'exit code {code}'}: it exited or crashed, "
            "or memory ran out. Correct the bot and try again."
        )

    def _kill(self) -> None:
        if self._process.poll() is None:
            for member in _family(self._process.pid):  # also one that has left the group, as `timeout` makes it do
                with suppress(Exception):
                    member.kill()
        if self._guard:
            with suppress(ProcessLookupError, PermissionError):  # the group has ended already
                os.killpg(self._guard.pid, signal.SIGKILL)
        self._end_guard()
        self._process.wait()

    def _end_guard(self) -> None:
        if self._guard:
            with self._guard:
                pass  # leaving closes its input and waits for it


def _family(pid: int) -> list[Any]:
    import psutil

    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


class _Clock:
    """The time that is a process's own: that in which it computes or sleeps.

    Waiting for a busy processor does not count, and neither does a stretch in which our own process was stopped.
    """

    def __init__(self, pid: int) -> None:
        self.started = time.monotonic()
        self._pid = pid
        self._seconds = 0.0
        self._last: tuple[float, float] | None = None

    def tick(self) -> float:
        """The seconds so far. Call it after each wait of `_TICK_SECONDS` that brought no answer."""
        computed, wants_to_run = self._look()
        now = time.monotonic()
        if self._last:
            then, computed_then = self._last
            self._seconds += min(max(computed - computed_then, 0), now - then) if wants_to_run else _TICK_SECONDS
        self._last = now, computed
        return self._seconds

    def _look(self) -> tuple[float, bool]:
        """The processor time of the process and its children, and whether any of their threads runs or waits to."""
        import psutil

        computed = 0.0
        states = set()
        for member in _family(self._pid):
            with suppress(psutil.Error):
                computed += sum(member.cpu_times()[:4])
                if psutil.LINUX:  # other systems call a sleeping process running
                    states |= {psutil.Process(thread.id).status() for thread in member.threads()}
        return computed, not states.isdisjoint([psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP])


class _PolledPipes:
    """Neither end blocks: a program may stop reading, and a process that it has detached may hold its stdout open."""

    def __init__(self, stdin: io.FileIO, stdout: io.FileIO) -> None:
        self._stdin = stdin.fileno()
        self._stdout = stdout.fileno()
        self._unsent = b""
        os.set_blocking(self._stdin, False)
        self._poller = select.poll()
        self._poller.register(self._stdout, select.POLLIN)

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = b""  # a program that has ended shows by its silence

    def receive(self) -> bytes | None:
        """Some of its answer, nothing if it has ended, or None after a tick."""
        while self._unsent and _is_ready_for_more(self._stdin):
            self.send(b"")
        return os.read(self._stdout, 2**16) if self._poller.poll(_TICK_SECONDS * 1000) else None


def _is_ready_for_more(pipe: int) -> bool:
    poller = select.poll()
    poller.register(pipe, select.POLLOUT)
    return bool(poller.poll(_TICK_SECONDS * 1000))


class _ThreadedPipes:
    """The same for Windows, which cannot poll a pipe."""

    def __init__(self, stdin: io.FileIO, stdout: io.FileIO) -> None:
        self._stdin = stdin
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        _read_in_a_thread(stdout, self._chunks.put)

    def send(self, data: bytes) -> None:
        with suppress(OSError):
            self._stdin.write(data)

    def receive(self) -> bytes | None:
        with suppress(queue.Empty):
            return self._chunks.get(timeout=_TICK_SECONDS)
        return None


def _read_in_a_thread(stream: io.FileIO, take: Callable[[bytes], None]) -> threading.Thread:
    """The last chunk is empty."""

    def read() -> None:
        with suppress(OSError, ValueError):
            while chunk := stream.read(2**16):
                take(chunk)
        take(b"")

    thread = threading.Thread(target=read, daemon=True)
    thread.start()
    return thread


class _Output:
    """What it writes to stderr is passed on to ours, or else its beginning and its end are kept."""

    def __init__(self, stream: io.FileIO, keep: bool) -> None:
        self.bytes_kept = 0
        """All that was not passed on, counted in full."""
        self.beginning = ""
        self.end = ""
        self._stream = stream
        self._keep = keep
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._reader = _read_in_a_thread(stream, self._take)

    def finish(self, seconds: float) -> None:
        if self._reader is not threading.current_thread():  # garbage is collected in any thread
            self._reader.join(seconds)

    def _take(self, chunk: bytes) -> None:
        text = self._decoder.decode(chunk).replace(os.linesep, "\n")
        if not chunk:
            self._stream.close()
        elif self._keep:
            self.bytes_kept += len(chunk)
            self.beginning = (self.beginning + text)[:_KEPT_CHARACTERS]
            self.end = (self.end + text)[-_KEPT_CHARACTERS:]
        else:
            # Through `sys.stderr`, so that it also shows in a notebook and above a progress bar.
            with suppress(OSError, ValueError, AttributeError):  # with no stderr, the program must still not block
                sys.stderr.write(text)

"""Stopping a program that takes too long over a question, or prints too much.

A thread watches, so that asking stays a plain write and read, which work alike on every system.
"""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from gops_solver.players.apart.output import Output
from gops_solver.support.remedies import Option, Phrase

START_SECONDS = 10.0
"""Added to the time for the first answer, which includes starting and importing."""
MAX_OUTPUT_BYTES = 1_000_000

_CHECK_SECONDS = 0.05
_LONG_SILENCE_SECONDS = 15.0

_log = logging.getLogger("gops_solver.watchdog")  # workers silence the warnings under `gops_solver.players`


class _Question(NamedTuple):
    asked_at: float
    seconds: float | None
    bytes_before: int


class Watchdog:
    def __init__(self, name: str, output: Output, stop_program: Callable[[], None]) -> None:
        self.overrun: str | None = None
        """The limit that the program has passed, as a sentence."""
        self._name = name
        self._output = output
        self._stop_program = stop_program
        self._question: _Question | None = None
        self._has_warned = False
        self._dismissed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def asked(self, seconds: float | None) -> None:
        self._question = _Question(time.monotonic(), seconds, self._output.bytes_kept)

    def answered(self) -> None:
        """An answer can come too late, and yet before the thread's next look."""
        question = self._question
        self._question = None
        if question and not self.overrun:
            self._judge(question)

    def dismiss(self) -> None:
        self._dismissed.set()
        if self._thread is not threading.current_thread():  # garbage is collected in any thread
            self._thread.join()

    def _watch(self) -> None:
        while not self._dismissed.wait(_CHECK_SECONDS):
            if question := self._question:
                self._judge(question)
                self._warn_of_silence(question)
            if self.overrun:
                self._stop_program()
                return

    def _judge(self, question: _Question) -> None:
        if self._output.bytes_kept - question.bytes_before > MAX_OUTPUT_BYTES:
            self.overrun = f"It printed more than {MAX_OUTPUT_BYTES:,} bytes for one answer. Have it print less."
        elif question.seconds is not None and time.monotonic() - question.asked_at > question.seconds:
            self.overrun = (
                f"It gave no answer within the time limit of {question.seconds:g} s. "
                "Make it quicker, or allow more time. A program must flush each line."
            )

    def _warn_of_silence(self, question: _Question) -> None:
        """With no clock it may go on for ever, so the user is told who is being waited for."""
        is_long = time.monotonic() - question.asked_at > _LONG_SILENCE_SECONDS
        if is_long and question.seconds is None and not self._has_warned:
            self._has_warned = True
            template = (
                "Still waiting for {} after {} seconds. A program must flush each line. "
                "In a match or a tournament, {} stops a bot that hangs."
            )
            _log.warning(Phrase(template, self._name, f"{_LONG_SILENCE_SECONDS:g}", Option("time_limit")))

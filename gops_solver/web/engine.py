"""Where requests meet the solver, without holding up the server.

One worker thread first loads the solver, then takes the requests that may have to solve something, one at a time.
Reading a stored table has threads of its own, so it never waits behind those. One of them compiles the solver while
the user reads the page and plays the first rounds.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

import gops_solver as gops
from gops_solver.frontend import Phrase, first_quick_round
from gops_solver.web import limits
from gops_solver.web.limits import Refusal

Answer = TypeVar("Answer")
Question = Callable[["gops.Tablebase", float], Answer]
"""Called with the tablebase, and the seconds of solving that it may start."""

_READERS = 2
_OPEN_TABLEBASES = 4  # few, since each keeps files open
_POLL_SECONDS = 0.2  # between looks at whether the client is still there


def _compile_answers() -> None:
    """All that a game with the approximation needs for its first rounds. It is a small part of the compiling."""
    rules = gops.Rules(3, "win")
    with TemporaryDirectory(prefix="gops-", ignore_cleanup_errors=True) as folder:
        gops.estimate(rules, folder)
        gops.Tablebase(rules, folder).strategy(gops.parse_position(rules, showing="1"))


def _compile_solver() -> None:
    """Take every path once, on a tiny game, so that no later request has to wait for the compiler."""
    with TemporaryDirectory(prefix="gops-", ignore_cleanup_errors=True) as folder:
        for objective in "points", "win":
            tablebase = gops.Tablebase(gops.Rules(3, objective), folder)
            tablebase.require()
            tablebase.opening()


def _not_solved(rules: gops.Rules, cache: Path) -> Refusal:
    from gops_solver.frontend import command_for_whole_table

    message = Phrase(
        "This needs the table for {}, which takes too long to solve within a request. "
        "Solve it on the page, or with {} in a terminal.",
        rules,
        command_for_whole_table(rules, cache),
    )
    return Refusal(409, "not-solved", message, rules=gops.written_rules(rules), endgame_round=first_quick_round(rules))


class _Turn(threading.local):
    """The request that this thread is answering. Threads that only read a table have none."""

    dropped: threading.Event | None = None
    deadline = 0.0


class Engine:
    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self._worker = ThreadPoolExecutor(1)
        self._readers = ThreadPoolExecutor(_READERS)
        self._tablebase = lru_cache(_OPEN_TABLEBASES)(self._open)
        self._stored: set[gops.Rules] = set()
        self._waiting = 0
        self._turn = _Turn()
        # Should either fail, so will the first request that needs the solver, and that one can say why.
        self._compiled = self._worker.submit(_compile_answers)
        self._compiled.add_done_callback(self._compile_the_rest)

    def _compile_the_rest(self, _: object) -> None:
        with suppress(RuntimeError):  # the server has been closed meanwhile
            self._readers.submit(_compile_solver)

    @property
    def ready(self) -> bool:
        return self._compiled.done()

    def close(self) -> None:
        for threads in (self._worker, self._readers):
            threads.shutdown(wait=False, cancel_futures=True)

    def heed(self, done: float, total: float) -> None:
        """The progress callback for a question's solves: it stops those that are late, or that nobody waits for."""
        turn = self._turn
        if turn.dropped and (turn.dropped.is_set() or time.monotonic() > turn.deadline):
            raise gops.NotSolved("The request ran out of time.")

    async def read(self, request: Request, rules: gops.Rules, question: Question[Answer]) -> Answer:
        """For a question that a stored table answers at once. Without one it is `work`."""
        if rules in self._stored:
            with suppress(gops.NotSolved):
                asked = self._readers.submit(question, self._tablebase(rules), 0)
                return await asyncio.wrap_future(asked)
        return await self.work(request, rules, question)

    async def work(self, request: Request, rules: gops.Rules, question: Question[Answer]) -> Answer:
        """For a question that may take seconds. It waits its turn, and is dropped if the client leaves."""
        if self._waiting >= limits.MAX_WAITING:
            raise Refusal(429, "busy", f"{self._waiting} requests are waiting for the solver. Try again in a moment.")
        dropped = threading.Event()
        answer = asyncio.wrap_future(self._worker.submit(self._answer, rules, question, dropped))
        self._waiting += 1
        try:
            while True:
                await asyncio.wait([answer], timeout=_POLL_SECONDS)
                if answer.done():
                    return answer.result()
                if await request.is_disconnected():
                    raise ClientDisconnect
        finally:
            self._waiting -= 1
            answer.cancel()
            dropped.set()

    def _answer(self, rules: gops.Rules, question: Question[Answer], dropped: threading.Event) -> Answer:
        self._turn.dropped = dropped
        self._turn.deadline = time.monotonic() + limits.DEADLINE_SECONDS
        tablebase = self._tablebase(rules)
        try:
            answer = question(tablebase, limits.REQUEST_SECONDS)
        except gops.UnrealPosition as error:
            message = f"{error} Enter that, or solve this one with `gops strategy` in a terminal."
            raise Refusal(409, "unreal", message) from error
        except gops.NotSolved as error:
            raise _not_solved(rules, self.cache) from error
        if is_stored(tablebase):
            self._stored.add(rules)
        else:
            self._stored.discard(rules)
        return answer

    def _open(self, rules: gops.Rules) -> "gops.Tablebase":
        return gops.Tablebase(rules, self.cache, progress=self.heed)


def is_stored(tablebase: "gops.Tablebase") -> bool:
    """A damaged table counts as missing, since a solve is the remedy for both."""
    try:
        return tablebase.stored
    except gops.DamagedTable:
        return False

"""Where requests meet the solver, without holding up the server.

One worker thread first loads and compiles the solver, then takes the requests that may have to solve something, one
at a time. Reading a stored table has threads of its own, so it never waits behind those.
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
from typing import TYPE_CHECKING, TypeVar, get_args

from starlette.requests import ClientDisconnect, Request

from gops_solver.errors import DamagedTable, NotSolved
from gops_solver.game.position import first_position
from gops_solver.game.rules import Objective, Rules, as_options
from gops_solver.web import limits
from gops_solver.web.limits import Refusal

if TYPE_CHECKING:
    from gops_solver.tablebase.probe import Tablebase

Answer = TypeVar("Answer")
Question = Callable[["Tablebase", float], Answer]
"""Called with the tablebase, and the seconds of solving that it may start."""

_READERS = 2
_BEAT = 0.2  # seconds between looks at whether the client is still there


def _compile() -> None:
    """Take every path once, on a tiny game, so that no request has to wait for the compiler."""
    from gops_solver.tablebase.probe import Tablebase

    with TemporaryDirectory(prefix="gops-", ignore_cleanup_errors=True) as folder:
        for objective in get_args(Objective):
            tablebase = Tablebase(rules := Rules(3, objective), folder)
            tablebase.strategy(first_position(rules, 1))
            tablebase.require()


def not_solved(rules: Rules, **details: object) -> Refusal:
    message = (
        f"This needs the table for {rules}, which takes too long to solve within a request. "
        f"Solve it on the page, or run `gops solve{as_options(rules)}`."
    )
    return Refusal(409, "not-solved", message, rules=vars(rules), **details)


class Engine:
    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self._worker, self._readers = ThreadPoolExecutor(1), ThreadPoolExecutor(_READERS)
        self._tablebase = lru_cache(4)(self._open)  # few, since each keeps files open
        self._stored: set[Rules] = set()
        self._waiting = 0
        self._turn = threading.local()
        # Should it fail, so will the first request that needs the solver, and that one can say why.
        self._compiled = self._worker.submit(_compile)

    @property
    def ready(self) -> bool:
        return self._compiled.done()

    def close(self) -> None:
        for threads in (self._worker, self._readers):
            threads.shutdown(wait=False, cancel_futures=True)

    def heed(self, done: float, total: float) -> None:
        """The progress callback for a question's solves: it stops those that are late, or that nobody waits for."""
        if (dropped := getattr(self._turn, "dropped", None)) and (
            dropped.is_set() or time.monotonic() > self._turn.end
        ):
            raise NotSolved("The request ran out of time.")

    async def read(self, request: Request, rules: Rules, question: Question[Answer]) -> Answer:
        """For a question that a stored table answers at once. Without one it is `work`."""
        if rules in self._stored:
            with suppress(NotSolved):
                asked = self._readers.submit(question, self._tablebase(rules), 0)
                return await asyncio.wrap_future(asked)
        return await self.work(request, rules, question)

    async def work(self, request: Request, rules: Rules, question: Question[Answer]) -> Answer:
        """For a question that may take seconds. It waits its turn, and is dropped if the client leaves."""
        if self._waiting >= limits.MAX_WAITING:
            raise Refusal(429, "busy", f"{self._waiting} requests are waiting for the solver. Try again in a moment.")
        dropped = threading.Event()
        answer = asyncio.wrap_future(self._worker.submit(self._answer, rules, question, dropped))
        self._waiting += 1
        try:
            while not (await asyncio.wait([answer], timeout=_BEAT))[0]:
                if await request.is_disconnected():
                    raise ClientDisconnect
            return answer.result()
        except NotSolved as error:
            raise not_solved(rules) from error
        finally:
            self._waiting -= 1
            answer.cancel()
            dropped.set()

    def _answer(self, rules: Rules, question: Question[Answer], dropped: threading.Event) -> Answer:
        self._turn.dropped, self._turn.end = dropped, time.monotonic() + limits.DEADLINE_SECONDS
        answer = question(tablebase := self._tablebase(rules), limits.REQUEST_SECONDS)
        (self._stored.add if is_stored(tablebase) else self._stored.discard)(rules)
        return answer

    def _open(self, rules: Rules) -> "Tablebase":
        from gops_solver.tablebase.probe import Tablebase

        return Tablebase(rules, self.cache, progress=self.heed)


def is_stored(tablebase: "Tablebase") -> bool:
    """A damaged table counts as missing, since a solve is the remedy for both."""
    try:
        return tablebase.stored
    except DamagedTable:
        return False

"""The best response as a player. It is worked out once, and consults a copy of its target while it plays."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from gops_solver.game.rules import Rules
from gops_solver.game.view import Bot
from gops_solver.players.needs import prepare_players
from gops_solver.players.player import Player
from gops_solver.players.registry import BEST_RESPONSE
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath
from gops_solver.walk.best_response.response import respond
from gops_solver.walk.studied import StudiedPlayer


def responder_to(target: Player, rules: Rules, cache: CachePath) -> Player:
    responder = _Responder(target, rules, cache)
    return Player(
        BEST_RESPONSE + target.name,
        responder.start,
        positional=target.positional,
        is_user_code=target.is_user_code,
        start_apart=responder.start_apart,
        path=target.path,
        target=target,
        prepare=responder.prepare,
    )


class _WorkedOut(NamedTuple):
    copy_of_target: StudiedPlayer
    reply: Bot


class _Responder:
    """The copy of the target, which may have a process, is open only while a seat is taken."""

    def __init__(self, target: Player, rules: Rules, cache: CachePath) -> None:
        self._target = target
        self._rules = rules
        self._cache = cache
        self._worked_out: _WorkedOut | None = None
        self._seats_taken = 0
        self._lock = threading.Lock()

    def prepare(self, progress: Progress) -> None:
        with self._lock:
            if self._worked_out is None:
                self._worked_out = self._work_out(progress)
                self._worked_out.copy_of_target.close()

    def start(self) -> Bot:
        """It takes a seat that is never left."""
        return self._take_seat().reply

    @contextmanager
    def start_apart(self, seed: str) -> Iterator[Bot]:
        """The seed is not needed, as it draws no random numbers."""
        copy_of_target, reply = self._take_seat()
        try:
            yield reply
        finally:
            with self._lock:
                self._seats_taken -= 1
                if not self._seats_taken:
                    copy_of_target.close()

    def _take_seat(self) -> _WorkedOut:
        with self._lock:
            if self._worked_out is None:
                self._worked_out = self._work_out(silent)
            elif not self._seats_taken:
                self._worked_out.copy_of_target.reopen()
            self._seats_taken += 1
            return self._worked_out

    def _work_out(self, progress: Progress) -> _WorkedOut:
        prepare_players([self._target], progress)  # it may be a best response itself
        studied = StudiedPlayer(self._target, self._rules)
        try:
            return _WorkedOut(studied, respond(studied, self._cache, progress=progress).reply)
        except BaseException:
            studied.close()
            raise

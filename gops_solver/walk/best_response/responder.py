"""The best response as a player. It is worked out once, and consults a copy of its target while it plays."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gops_solver.game.rules import Rules
from gops_solver.game.view import Bot
from gops_solver.players.player import Player
from gops_solver.players.registry import BEST_RESPONSE
from gops_solver.tablebase.cache import CachePath
from gops_solver.walk.studied import StudiedPlayer


def responder_to(target: Player, rules: Rules, cache: CachePath) -> Player:
    responder = Responder(target, rules, cache)
    return Player(
        BEST_RESPONSE + target.name,
        responder.start,
        positional=target.positional,
        foreign=target.foreign,
        seat=responder.seat,
        path=target.path,
        target=target,
    )


class Responder:
    def __init__(self, target: Player, rules: Rules, cache: CachePath) -> None:
        self._target, self._rules, self._cache = target, rules, cache
        self._worked_out: tuple[StudiedPlayer, Bot] | None = None
        self._seats_taken = 0
        self._lock = threading.Lock()

    def start(self) -> Bot:
        return self._take_seat()[1]

    @contextmanager
    def seat(self, seed: str) -> Iterator[Bot]:
        """It draws no random numbers. The copy of its target ends when it leaves its last seat."""
        studied, reply = self._take_seat()
        try:
            yield reply
        finally:
            with self._lock:
                self._seats_taken -= 1
                if not self._seats_taken:
                    studied.close()

    def _take_seat(self) -> tuple[StudiedPlayer, Bot]:
        with self._lock:
            if self._worked_out is None:
                self._worked_out = self._work_out()
            elif not self._seats_taken:
                self._worked_out[0].reopen()
            self._seats_taken += 1
            return self._worked_out

    def _work_out(self) -> tuple[StudiedPlayer, Bot]:
        from gops_solver.walk.best_response.response import respond

        studied = StudiedPlayer(self._target, self._rules)
        try:
            return studied, respond(studied, self._cache).reply
        except BaseException:
            studied.close()
            raise

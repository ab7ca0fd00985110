"""Random numbers of its own for a bot that is an object in our process.

`random` and `numpy.random` each have one generator for the whole process. So a bot's state is put in for the length
of a call and taken out after it, and bots in other threads wait their turn.
"""

import logging
import random
import threading
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from gops_solver.game.view import Bid, Bot, View

Result = TypeVar("Result")

_PATIENCE_SECONDS = 10.0

_log = logging.getLogger(__name__)


class _Turns:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.taken = 0

    def wait(self) -> bool:
        """Take the lock, unless one call keeps it for too long: that bot may be waiting for ours."""
        while True:
            taken = self.taken
            if self.lock.acquire(timeout=_PATIENCE_SECONDS):
                self.taken += 1
                return True
            if self.taken == taken:
                return False


_TURNS = _Turns()


class Dice:
    def __init__(self, seed: str, name: str) -> None:
        self._name = name
        chance = random.Random(seed)
        self._numpy_bits: np.random.BitGenerator = np.random.MT19937()
        np.random.RandomState(self._numpy_bits).seed(chance.getrandbits(32))
        self._state = chance.getstate()
        self._takes_turns = True

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        if self._takes_turns and not _TURNS.wait():
            self._takes_turns = False
            _log.warning(
                f"A bot in another thread has been busy for {_PATIENCE_SECONDS:.0f} seconds, so {self._name} now "
                "shares its random numbers, and the seed may not repeat these games. Name the bots as file.py:name."
            )
        if not self._takes_turns:
            return function(*arguments)
        try:
            return self._with_own_state(function, arguments)
        finally:
            _TURNS.lock.release()

    def _with_own_state(self, function: Callable[..., Result], arguments: tuple[object, ...]) -> Result:
        callers_state = random.getstate()
        callers_bits = get_bit_generator()
        try:
            random.setstate(self._state)
            set_bit_generator(self._numpy_bits)  # a hundred times quicker than `set_state`
            return function(*arguments)
        finally:
            self._state = random.getstate()
            self._numpy_bits = get_bit_generator()
            random.setstate(callers_state)
            set_bit_generator(callers_bits)


class BotWithDice:
    def __init__(self, start: Callable[[], Bot], dice: Dice) -> None:
        self.dice = dice
        self.bot = dice.call(start)

    def __call__(self, view: View) -> Bid:
        return self.dice.call(self.bot, view)

"""When a sweep is too large. Its size is known only as it goes, so it is forecast after every round."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from gops_solver.errors import InputError
from gops_solver.game.rules import Rules
from gops_solver.players.watching import Reads
from gops_solver.resources import size_text, usable_memory
from gops_solver.walk.groups import Seat
from gops_solver.walk.studied import Subject


class Limits(NamedTuple):
    positions: int
    seconds: float
    """Processor time for the players to give their mixes."""


QUICK = Limits(50_000_000, 30)
"""For a caller that has a sampled answer to fall back on."""
PATIENT = Limits(1_500_000_000, 600)

# Up to these decks a sweep is always patient, and waits for a table or a bot however long it takes to answer.
TABLE_CARDS = {"points": 10, "win": 8}
BOT_CARDS = 6

_BYTES_A_POSITION = 16
_ENOUGH_TO_TIME = 2000


class NotExact(InputError):
    """There is no exact answer. The message is the reason, as a clause; callers add what to do instead."""


class Budget:
    def __init__(self, rules: Rules, limits: Limits, *, keeps_layers: bool) -> None:
        self._cards, self._keeps_layers = rules.cards, keeps_layers
        small = rules.cards <= TABLE_CARDS[rules.objective]
        self._limits = limits._replace(positions=PATIENT.positions) if small else limits
        self._memory = usable_memory()
        self._layers = [1, 0]
        self._mix_bytes = 0
        self._seconds_before_round = 0.0

    def spend(self, positions: int, seats: Sequence[Seat]) -> None:
        self._layers[-1] += positions
        self._mix_bytes = sum(seat.bytes_given for seat in seats) * self._keeps_layers
        self._check(self._layers, _seconds(seats))

    def end_round(self, played: int, seats: Sequence[Seat]) -> None:
        """Forecast that layers go on growing as the same power of the number of hands."""
        cards, (asked, reached), seconds = self._cards, self._layers[-2:], _seconds(seats)
        if reached and played < cards:
            power = math.log(reached, math.comb(cards, played))
            ahead = [round(math.comb(cards, later) ** power) for later in range(played + 1, cards)]
            # A bot that reads only its own hand is asked once for each hand, however many positions hold it.
            timed = asked >= _ENOUGH_TO_TIME and any(seat.reads > Reads.HAND and _timed(seat) for seat in seats)
            rate = (seconds - self._seconds_before_round) / asked if timed else 0
            self._check(self._layers + ahead, seconds + rate * (reached + sum(ahead)) / 2)  # later hands are smaller
        self._layers.append(0)
        self._seconds_before_round = seconds

    def _check(self, layers: list[int], seconds: float) -> None:
        if sum(layers) > self._limits.positions:
            raise NotExact(f"there are more than {self._limits.positions:,} positions to go through")
        held = sum(layers) if self._keeps_layers else 1.5 * max(layers)
        if held * _BYTES_A_POSITION + self._mix_bytes > 0.6 * self._memory:
            raise NotExact(f"the positions would not fit in this machine's {size_text(self._memory)} of memory")
        if seconds > self._limits.seconds:
            raise NotExact(f"asking for the mix in every position would take over {self._limits.seconds:.0f} seconds")


def _seconds(seats: Sequence[Seat]) -> float:
    return sum(seat.seconds for seat in seats if _timed(seat))


def _timed(seat: Seat) -> bool:
    return seat.subject is not None and seat.subject.rules.cards > _promised_cards(seat.subject)


def _promised_cards(subject: Subject) -> int:
    return TABLE_CARDS[subject.rules.objective] if subject.solved_for else BOT_CARDS

"""When a walk is too large. Its size is known only as it goes, so it is forecast after every round."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.players.watching import Reads
from gops_solver.support.machine import usable_memory
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import size_text
from gops_solver.walk.asking import NotExact, StudiedPolicy
from gops_solver.walk.forward import Arrival, Walk


class Limits(NamedTuple):
    positions: int
    seconds: float
    """Processor time for the players to give their mixes."""


QUICK = Limits(positions=50_000_000, seconds=30)
"""For a caller that has a sampled answer to fall back on."""
PATIENT = Limits(positions=1_500_000_000, seconds=600)

# Up to these decks a walk is always patient, and waits for a table or a bot however long it takes to answer.
_TABLE_CARDS = 10
_TABLE_CARDS_WITH_LEAD = 8
_BOT_CARDS = 6

_BYTES_A_POSITION = 16
_MEMORY_SHARE = 0.6
_ROUNDS_HELD = 1.5  # a round's groups are freed while the next round's are made
_ENOUGH_TO_TIME = 2000  # positions in a round
_LATER_TIME_SHARE = 0.5  # later hands are smaller, and so quicker to answer for


class Budget:
    """Leads a walk through its rounds, and raises `NotExact` as soon as it is past a limit or is forecast to be.

    `keeps_groups` says that the caller holds on to every group, as a best response does for its way back.
    """

    def __init__(self, walk: Walk, policies: Sequence[StudiedPolicy], limits: Limits, *, keeps_groups: bool) -> None:
        self.kept_bytes = 0
        """What else the caller holds on to. The caller adds to it."""
        self._walk = walk
        self._cards = walk.rules.cards
        self._timed = [policy for policy in policies if not _is_waited_for(policy)]
        is_small = self._cards <= _table_cards(walk.rules)
        self._limits = limits._replace(positions=PATIENT.positions) if is_small else limits
        self._keeps_groups = keeps_groups
        self._memory = usable_memory()
        self._sizes = [1]
        """The number of positions at the start, and after each round."""

    def arrivals(self, progress: Progress) -> Iterator[Arrival]:
        """The whole walk, in the order of play. Progress is reported out of 1."""
        if any(policy.studied.player.solves_in_play for policy in self._timed):
            raise NotExact("the player solves each endgame anew, and there are millions of them")
        work = [math.comb(self._cards, played) ** 2 for played in range(self._cards)]  # pairs of hands
        for played in range(self._cards):
            seconds_before = self._seconds()
            self._sizes.append(0)
            for arrival in self._walk.next_round():
                self._sizes[-1] += len(arrival.group)
                self._check(self._sizes, self._seconds())
                progress((sum(work[:played]) + arrival.share_of_round * work[played]) / sum(work), 1)
                yield arrival
            self._check_forecast(played + 1, self._seconds() - seconds_before)

    def _check_forecast(self, played: int, round_seconds: float) -> None:
        """Take it that the rounds go on growing as the same power of the number of hands."""
        asked, reached = self._sizes[-2:]
        if not reached or played == self._cards:
            return
        power = math.log(reached, math.comb(self._cards, played))
        ahead = [round(math.comb(self._cards, later) ** power) for later in range(played + 1, self._cards)]
        seconds = self._seconds()
        # A bot that reads only its own hand is asked once for each hand, however many positions hold it.
        if asked >= _ENOUGH_TO_TIME and any(policy.reads > Reads.HAND for policy in self._timed):
            seconds += round_seconds / asked * (reached + sum(ahead)) * _LATER_TIME_SHARE
        self._check(self._sizes + ahead, seconds)

    def _check(self, sizes: list[int], seconds: float) -> None:
        if sum(sizes) > self._limits.positions:
            raise NotExact(f"there are more than {self._limits.positions:,} positions to go through")
        held = sum(sizes) if self._keeps_groups else _ROUNDS_HELD * max(sizes)
        if held * _BYTES_A_POSITION + self.kept_bytes > _MEMORY_SHARE * self._memory:
            raise NotExact(f"the positions would not fit in this machine's {size_text(self._memory)} of memory")
        if seconds > self._limits.seconds:
            raise NotExact(f"asking for the mix in every position would take over {self._limits.seconds:.0f} seconds")

    def _seconds(self) -> float:
        return sum(policy.seconds for policy in self._timed)


def _table_cards(rules: Rules) -> int:
    return _TABLE_CARDS_WITH_LEAD if lead_counts(rules) else _TABLE_CARDS


def _is_waited_for(policy: StudiedPolicy) -> bool:
    rules = policy.studied.rules
    return rules.cards <= (_table_cards(rules) if policy.studied.solved_for else _BOT_CARDS)

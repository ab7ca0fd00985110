"""Walks with studied players: when one must start again, and when it is too large.

A walk leaves out of its positions whatever no side has read so far, so it starts again when a bot turns out to read
more. Its size is known only as it goes, so that is forecast after every round.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from gops_solver.game.arrays import Floats
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.game.views import Views
from gops_solver.players.player import SOLVING_GAME, Bot
from gops_solver.players.reads import Reads
from gops_solver.support.machine import usable_memory
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import size_text
from gops_solver.walk.by_hand import ALL_KEPT
from gops_solver.walk.forward import Arrival, Walk
from gops_solver.walk.study import NotExact, Study

Result = TypeVar("Result")


class _FoundOut(Exception):
    """The bot has read or changed something that the walk had not allowed for."""


class Walker(Bot):
    """A studied player for the length of one walk."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.reads = study.reads
        self._assumed = study.findings
        self._seconds_before = study.seconds

    @property
    def seconds(self) -> float:
        return self.study.seconds - self._seconds_before

    def mixes(self, views: Views) -> Floats:
        try:
            return self.study.mixes(views)
        finally:  # also after an error, which the missing part of the view may have caused
            self.check()

    def check(self) -> None:
        if self.study.findings != self._assumed:
            raise _FoundOut


def walked(studies: Sequence[Study], work: Callable[..., Result], *, may_draw: bool = False) -> Result:
    """Call `work` with a `Walker` for each player, and again whenever one is found out. It raises `NotExact`.

    With `may_draw`, a bot that draws its own cards is walked by how often it drew each, which is not exact.
    """
    while True:
        for study in studies:
            if not (may_draw and study.only_draws):
                study.check_positional()
        walkers = [Walker(study) for study in studies]
        try:
            result = work(*walkers)
            for walker in walkers:
                walker.study.change()
                walker.check()
        except _FoundOut:
            continue
        return result


class Allowance(NamedTuple):
    positions: int
    seconds: float
    """Time for the players to give their mixes."""
    values: int
    """For the positions of `by_hand.py`, each of which takes far less time and room than one of a walk."""


QUICK = Allowance(positions=50_000_000, seconds=30, values=200_000_000)
"""For a caller that has a sampled answer to fall back on."""
PATIENT = Allowance(positions=1_500_000_000, seconds=600, values=10_000_000_000)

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

    def __init__(self, walk: Walk, walkers: Sequence[Walker], limits: Allowance, *, keeps_groups: bool) -> None:
        self.kept_bytes = 0
        """What else the caller holds on to. The caller adds to it."""
        self._walk = walk
        self._cards = walk.rules.cards
        self._timed = [walker for walker in walkers if not is_waited_for(walker.study)]
        self._limits = limits_for(walk.rules, limits)
        self._keeps_groups = keeps_groups
        self._memory = usable_memory()
        self._sizes = [1]
        """The number of positions at the start, and after each round."""

    def arrivals(self, progress: Progress) -> Iterator[Arrival]:
        """The whole walk, in the order of play. Progress is reported out of 1."""
        if any(walker.study.player.seconds_a_game >= SOLVING_GAME for walker in self._timed):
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
        if asked >= _ENOUGH_TO_TIME and any(walker.reads > Reads.HAND for walker in self._timed):
            seconds += round_seconds / asked * (reached + sum(ahead)) * _LATER_TIME_SHARE
        self._check(self._sizes + ahead, seconds)

    def _check(self, sizes: list[int], seconds: float) -> None:
        check_positions(sum(sizes), self._limits.positions)
        held = sum(sizes) if self._keeps_groups else _ROUNDS_HELD * max(sizes)
        check_memory(held * _BYTES_A_POSITION + self.kept_bytes, self._memory)
        check_seconds(seconds, self._limits)

    def _seconds(self) -> float:
        return sum(walker.seconds for walker in self._timed)


def limits_for(rules: Rules, limits: Allowance) -> Allowance:
    if rules.cards > _table_cards(rules):
        return limits
    return limits._replace(positions=PATIENT.positions, values=max(limits.values, ALL_KEPT))


def check_positions(positions: int, most: int) -> None:
    if positions > most:
        raise NotExact(f"there are more than {most:,} positions to go through")


def check_memory(needed: float, memory: int | None = None) -> None:
    memory = memory or usable_memory()
    if needed > _MEMORY_SHARE * memory:
        wanted = size_text(needed / _MEMORY_SHARE)
        raise NotExact(f"the positions need at least {wanted} of memory, and this machine has {size_text(memory)}")


def check_seconds(seconds: float, limits: Allowance) -> None:
    if seconds > limits.seconds:
        raise NotExact(f"asking for the mix in every position would take over {limits.seconds:.0f} seconds")


def _table_cards(rules: Rules) -> int:
    return _TABLE_CARDS_WITH_LEAD if lead_counts(rules) else _TABLE_CARDS


def is_waited_for(study: Study) -> bool:
    return study.is_steady and study.rules.cards <= (_BOT_CARDS if study.player.learns else _table_cards(study.rules))

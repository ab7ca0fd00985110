"""The exact best response to a player that reads only its hand and the prize, as a per-prize table does.

Such a player does not see my hand, so its positions need no walk. Each hand that it can hold has a block of values,
with a row for each hand of mine and a column for each *situation*, which is the prizes left, the lead that counts and
the pot. A survey asks for its mixes, round by round. The blocks are then worked out from the last round back.
"""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Bools, Floats, Ints, Positions, at_stake
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Rules, has_pot
from gops_solver.game.views import Views
from gops_solver.players.player import Bot
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import counted, duration_text, size_text
from gops_solver.walk import by_hand_kernels as kernels
from gops_solver.walk.by_hand_kernels import Block, Holding, Ways
from gops_solver.walk.groups import slots_of

ALL_KEPT = 500_000_000
"""Up to so many values are all kept, in double precision. Of more, the large rounds are packed, and freed once read."""

_PACKED = np.iinfo(np.int16)
_ROUNDINGS_A_CARD = 4  # in single precision: a weight, its product, their sum, and the sum over the prizes
_VALUES_FOR_THREADS = 200_000  # in a round

# Measured on one core: for a value and a prize, and in the second case for each pair of cards.
_SECONDS_BY_MEANS = 3.5e-9
_SECONDS_A_PAIR = 6e-10


@dataclass
class Round:
    """The start of a round, before the prize is turned up."""

    rules: Rules
    size: int
    situations: Positions
    """One for each column, without hands."""
    hands: Ints
    """Those that the player can hold, in rising order. A hand's place here indexes the arrays below."""
    reached: Bools
    """By hand and situation."""
    mixes: Floats = field(init=False)
    """By hand, prize and card."""
    ways: Ways = field(init=False)

    @cached_property
    def rows(self) -> Ints:
        """How many each hand's block has."""
        return kernels.count_rows(_hands_of(self.rules.cards, self.size), self.hands)

    @cached_property
    def values(self) -> int:
        return int(self.rows.sum()) * self.situations.size

    @cached_property
    def payoffs(self) -> Floats:
        """Of each situation in which the game is decided, and 0 for the others."""
        return np.where(self.situations.decided(self.rules), scoring.payoff(self.rules, self.situations.lead), 0.0)

    @cached_property
    def way_of(self) -> dict[tuple[int, ...], int]:
        """By the prizes, the one showing, the lead and the pot."""
        showing = np.repeat(self.rules.deck, np.diff(self.ways.starts))
        situations = self.situations.take(self.ways.columns.astype(np.int64))
        return {key: way for way, key in enumerate(_keys(situations, showing))}

    def later_hands(self, place: int) -> list[int]:
        """For each card, the hand that bidding it leaves. It is empty if this hand never bids.

        A card that is never bid repeats another's, up to `MAX_CARDS`, since Numba compiles for each length of a tuple.
        """
        hand = int(self.hands[place])
        left = {card: hand ^ (1 << card) for card in np.flatnonzero(self.mixes[place].any(axis=0)).tolist()}
        return [left.get(card, left[min(left)]) for card in range(MAX_CARDS)] if left else []


def _keys(situations: Positions, showing: Ints) -> Iterator[tuple[int, ...]]:
    return zip(*[part.tolist() for part in (situations.prizes, showing, situations.lead, situations.pot)], strict=True)


@cache
def _hands_of(deck_size: int, size: int) -> Ints:
    return np.flatnonzero(np.bitwise_count(np.arange(1 << deck_size)) == size)


def survey(bot: Bot, rules: Rules) -> Iterator[Round]:
    """Each round, and the end of the game. The bot is asked only where it can be, and only as the rounds are taken."""
    first = Positions.first(rules)
    now = Round(rules, rules.cards, first, first.theirs, np.ones((1, 1), bool))
    while now.size:
        yield now
        now.ways, situations = _ways_from(now.situations, rules)
        now.mixes = _ask(bot, now)
        left = now.hands[:, None] ^ (1 << np.arange(rules.cards))
        hands = np.unique(left[now.mixes.any(axis=1)])
        reached = np.zeros((len(hands), situations.size), bool)
        kernels.mark_reached(now.reached, now.ways, now.mixes, hands.searchsorted(left), reached)
        now = Round(rules, now.size - 1, situations, hands, reached)
    yield now


def _ways_from(situations: Positions, rules: Rules) -> tuple[Ways, Positions]:
    """The ways, and the situations that they lead to. All decided games with one result share a situation."""
    showable = situations.showable(rules) & ~situations.decided(rules)[:, None]
    prizes, columns = np.nonzero(showable.T)
    now = situations.take(columns)._replace(showing=prizes + 1)
    stakes = at_stake(rules, now.showing, now.pot)
    swings, pots = scoring.settle_duel(rules, np.array(scoring.OUTCOMES)[:, None], stakes)
    left = np.tile(now.prizes ^ (1 << prizes), len(scoring.OUTCOMES))
    none = np.zeros_like(left)
    later = Positions(none, none, left, none, scoring.counted_lead(rules, now.lead + swings).ravel(), pots.ravel())
    is_open = ~later.decided(rules)
    leads = np.where(is_open, later.lead, scoring.result_of(later.lead))
    merged = later._replace(prizes=left * is_open, lead=leads, pot=later.pot * is_open)
    distinct, later_columns = np.unique(merged, axis=1, return_inverse=True)
    ways = Ways(
        starts=prizes.searchsorted(np.arange(rules.cards + 1)),
        columns=columns.astype(np.uint32),
        chances=1 / showable.sum(axis=1)[columns],
        later=later_columns.reshape(swings.shape).astype(np.uint32),
        swings=scoring.banked(rules, swings).astype(float),
    )
    return ways, Positions(*distinct)


def _ask(bot: Bot, now: Round) -> Floats:
    """One question for each hand and prize that can meet. The bot reads nothing else, so any other hand will do."""
    rules = now.rules
    questions = []
    for prize in rules.deck:
        columns = now.ways.columns[now.ways.starts[prize - 1] : now.ways.starts[prize]]
        if columns.size:
            meets = now.reached[:, columns]
            places = np.flatnonzero(meets.any(axis=1))
            found = now.situations.take(columns[meets.argmax(axis=1)[places]]).swapped()
            hands = now.hands[places]
            questions.append(found._replace(mine=hands, theirs=hands, showing=np.full(len(hands), prize)))
    mixes = np.zeros((len(now.hands), rules.cards, rules.cards))
    if questions and (asked := Positions.joined(*questions)).size:
        mixes[now.hands.searchsorted(asked.mine), asked.showing - 1] = bot.mixes(Views.of_positions(asked, rules))
    return mixes


class Stored(NamedTuple):
    block: Block
    unit: float
    """What a 1 in it is worth."""


class HandResponse:
    """Make it of a survey's rounds, look at its size, and then `work_out`."""

    value: float
    error_bound: float
    """On the value, from the rounds that were packed."""

    def __init__(self, rounds: list[Round]) -> None:
        self.rules = rounds[0].rules
        self.rounds = {now.size: now for now in rounds}
        self.positions = sum(now.values for now in rounds)
        self.blocks: dict[int, Stored] = {}
        """By the player's hand."""
        self._by_means = not (scoring.lead_counts(self.rules) or has_pot(self.rules))

    def _is_packed(self, now: Round) -> bool:
        return self.positions > ALL_KEPT and now.values > ALL_KEPT / self.rules.cards

    @cached_property
    def peak_bytes(self) -> int:
        """It goes through the blocks as `work_out` will."""
        sizes = {}
        in_use = peak = 0
        for size in range(self.rules.cards + 1):
            now = self.rounds[size]
            row_bytes = now.situations.size * np.dtype(_PACKED.dtype if self._is_packed(now) else float).itemsize
            for hand, rows, freed in zip(now.hands.tolist(), now.rows.tolist(), self._freed_after(now), strict=True):
                sizes[hand] = rows * row_bytes
                in_use += sizes[hand]
                peak = max(peak, in_use)
                in_use -= sum(sizes[left] for left in freed)
        return peak

    def _freed_after(self, now: Round) -> list[list[int]]:
        """For each hand, the packed blocks that it is the last to read."""
        freed: list[list[int]] = [[] for _ in now.hands]
        if now.size and self._is_packed(self.rounds[now.size - 1]):
            last_reader = {left: place for place in range(len(freed)) for left in now.later_hands(place)}
            for left, place in last_reader.items():
                freed[place].append(left)
        return freed

    def _seconds_a_value(self, size: int) -> float:
        return size * (_SECONDS_BY_MEANS if self._by_means else _SECONDS_A_PAIR * size**2)

    def work_out(self, jobs: int, progress: Progress) -> "HandResponse":
        seconds = sum(now.values * self._seconds_a_value(size) for size, now in self.rounds.items())
        if self.positions > ALL_KEPT:
            logging.getLogger(__name__).info(
                f"Going through {self.positions:,} positions takes about {duration_text(seconds / jobs)} on "
                f"{counted(jobs, 'core')}, and {size_text(self.peak_bytes)} of memory."
            )
        self.error_bound = done = 0.0
        threads = ThreadPoolExecutor(jobs)
        try:
            for size in range(self.rules.cards + 1):
                now = self.rounds[size]
                each: Callable[..., Iterator[Stored]] = threads.map if now.values > _VALUES_FOR_THREADS else map
                blocks = each(partial(self._block, now), range(len(now.hands)))
                for hand, stored, freed in zip(now.hands.tolist(), blocks, self._freed_after(now), strict=True):
                    self.blocks[hand] = stored
                    for left in freed:
                        del self.blocks[left]
                    done += stored.block.size * self._seconds_a_value(size)
                    progress(done, seconds)
                self.error_bound += self._packing_error(now)
        finally:
            threads.shutdown(cancel_futures=True)
        first = self.blocks[int(now.hands[0])]
        self.value = float(first.block[0, 0] * first.unit)
        return self

    def _block(self, now: Round, place: int) -> Stored:
        follows_packed = now.size and self._is_packed(self.rounds[now.size - 1])
        values = np.empty((now.rows[place], now.situations.size), np.float32 if follows_packed else float)
        values[:] = now.payoffs
        if now.size and (holding := self.holding(now, place)):
            add = kernels.add_best_values_by_means if self._by_means else kernels.add_best_values
            add(values, holding, now.ways, kernels.rows_of(holding))
        if not self._is_packed(now):
            return Stored(values.astype(float, copy=False), 1.0)
        unit = float(max(values.max(), -values.min(), 1)) / _PACKED.max
        values /= unit
        return Stored(np.rint(values, out=values).astype(_PACKED.dtype), unit)

    def _packing_error(self, now: Round) -> float:
        """A mean or a best of values is out by no more than they are, so the errors of the rounds only add up.

        It covers the single precision in which a packed round is read.
        """
        if not self._is_packed(now):
            return 0.0
        unit = max(self.blocks[hand].unit for hand in now.hands.tolist())
        largest = unit * _PACKED.max + float(abs(self.rounds[now.size + 1].ways.swings).max())
        return unit / 2 + _ROUNDINGS_A_CARD * (now.size + 2) * float(np.finfo(np.float32).eps) * largest

    def holding(self, now: Round, place: int) -> Holding | None:
        """None if the hand never bids, or if the blocks that follow it were freed."""
        later_hands = now.later_hands(place)
        if not later_hands or not all(left in self.blocks for left in later_hands):
            return None
        blocks, units = zip(*[self.blocks[left] for left in later_hands], strict=True)
        deck = self.rules.cards
        return Holding(
            theirs=int(now.hands[place]),
            mixes=now.mixes[place],
            outcomes=slots_of(deck, deck).outcomes,
            hands=_hands_of(deck, now.size),
            hands_left=_hands_of(deck, now.size - 1),
            later=blocks,
            units=np.array(units),
        )

    def cards(self, views: Views) -> Ints:
        """The best card in each game, or 0 where the player never goes, the game is decided or the round was freed."""
        now = self.rounds[views.hand_size]
        keys = _keys(views.positions.with_counted_lead(self.rules), views.showing)
        ways = np.array([now.way_of.get(key, -1) for key in keys])
        games = np.flatnonzero((ways >= 0) & np.isin(views.theirs, now.hands))
        places = now.hands.searchsorted(views.theirs[games])
        is_reached = now.reached[places, now.ways.columns[ways[games]]]
        cards = np.zeros(len(views), np.int64)
        for place in np.unique(places[is_reached]).tolist():
            if holding := self.holding(now, place):
                some = games[is_reached & (places == place)]
                asked = ways[some], views.mine[some], views.showing[some] - 1
                cards[some] = 1 + kernels.best_bids(holding, now.ways, kernels.rows_of(holding), *asked)
        return cards

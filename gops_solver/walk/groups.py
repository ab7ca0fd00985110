"""The positions that a sweep has reached, grouped by the prizes left, and the players' mixes in them."""

from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from gops_solver.game.cards import Cards, from_mask, to_mask
from gops_solver.game.view import View, bare_view
from gops_solver.players.watching import Reads
from gops_solver.walk.kernels import Array
from gops_solver.walk.studied import Subject

Stakes = tuple[int, int]
"""My lead, and the pot."""

_PROBE_BATCH = 50_000
_ASKING_BATCH = 256
_hand = cache(from_mask)


Mixing = tuple[Array, Array]
"""`which` and `mix`: position i bids its cards, lowest first, with the probabilities `mix[which[i]]`."""


@dataclass
class Group:
    """The positions with these prizes left, between rounds, in rising order of (stakes, mine, theirs)."""

    prizes: Cards
    stakes: dict[Stakes, int]
    """Every lead and pot that the round before can leave, with its number."""
    hands: tuple[Array, Array]
    """Likewise every hand of mine, and of theirs. These three are the axes of the group's grid."""
    positions: tuple[Array, Array, Array]
    """For each position the number of its stakes, and both hands as bit masks."""
    chances: Array

    def __len__(self) -> int:
        return len(self.positions[0])

    def find(self, stakes: Stakes, mine: Cards, theirs: Cards) -> int | None:
        if stakes not in self.stakes:
            return None
        start, end = 0, len(self)
        for column, wanted in zip(self.positions, (self.stakes[stakes], to_mask(mine), to_mask(theirs)), strict=True):
            part, key = column[start:end], np.uint16(wanted)
            start, end = start + int(part.searchsorted(key)), start + int(part.searchsorted(key, "right"))
        return start if start < end else None


@cache
def card_slots(cards: int) -> Array:
    """For every bit mask, the numbers of its set bits in rising order, and then the others."""
    absent = ~np.arange(1 << cards)[:, None] >> np.arange(cards) & 1
    return np.argsort(absent, axis=1, kind="stable").astype(np.uint8)


class ReadMore(Exception):
    """The bot looked at something that the sweep had left out of its positions. The sweep must start again."""


class Seat:
    """One side of a sweep: a subject, or with None a responder that may bid any card."""

    def __init__(self, subject: Subject | None, side: int, cards: int) -> None:
        self.subject, self.side = subject, side
        self.reads = subject.reads if subject else Reads.HAND
        self.seconds = 0.0
        """Processor time spent in asking it."""
        self.bytes_given = 0
        self._slots = card_slots(cards)
        self._by_hand = np.zeros((cards + 1, 1 << cards, cards)) if subject else np.ones((1, cards))
        self._known = np.zeros((cards + 1, 1 << cards), bool)

    def mixing(self, group: Group, showing: int) -> Mixing:
        if self.subject is None:
            return np.zeros(len(group), np.int32), self._by_hand
        stakes, own, other = group.positions[0], group.positions[1 + self.side], group.positions[2 - self.side]
        if self.reads == Reads.HAND:
            if (new := np.flatnonzero(~self._known[showing].take(own))).size:
                hands, first = np.unique(own[new], return_index=True)
                self._by_hand[showing, hands, : len(group.prizes)] = self._ask(self.subject, group, showing, new[first])
                self._known[showing, hands] = True
            return own.astype(np.int32), self._by_hand[showing]
        seen = own.astype(np.int64)
        if self.reads >= Reads.TABLE:
            told = [number if self.reads >= Reads.LEAD else pot for (_, pot), number in group.stakes.items()]
            seen |= other.astype(np.int64) << 16 | np.array(told, np.int64)[stakes] << 32
        _, first, which = np.unique(seen, return_index=True, return_inverse=True)
        mixes = self._ask(self.subject, group, showing, first)
        # Many positions share a mix, and a best response keeps these arrays for its way back.
        _, distinct, shared = np.unique(mixes.view(f"V{mixes[0].nbytes}")[:, 0], return_index=True, return_inverse=True)
        mixing = shared[which].astype(np.int32), mixes[distinct]
        self.bytes_given += mixing[0].nbytes + mixing[1].nbytes
        return mixing

    def _ask(self, subject: Subject, group: Group, showing: int, chosen: Array) -> Array:
        own, other = group.positions[1 + self.side][chosen], group.positions[2 - self.side][chosen]
        my_leads, pots = np.array(list(group.stakes))[group.positions[0][chosen]].T
        leads = -my_leads if self.side else my_leads
        mixes = np.ones((len(chosen), len(group.prizes)))
        started = subject.clock()
        if subject.tablebase is None:
            rows = zip(own.tolist(), other.tolist(), leads.tolist(), pots.tolist(), strict=True)
            views = (
                bare_view(subject.rules, _hand(mine), _hand(theirs), group.prizes, showing, lead, pot)
                for mine, theirs, lead, pot in rows
            )
            for start in range(0, len(chosen), _ASKING_BATCH):
                mixes[start : start + _ASKING_BATCH] = self._rows(subject, list(islice(views, _ASKING_BATCH)))
        elif len(group.prizes) > 1:
            for start in range(0, len(chosen), _PROBE_BATCH):
                part = slice(start, start + _PROBE_BATCH)
                prizes = np.full(len(own[part]), to_mask(group.prizes))
                probes = subject.tablebase.probe(own[part], other[part], prizes, showing, leads[part], pots[part])
                mixes[part] = np.take_along_axis(probes.mine, self._slots[own[part], : len(group.prizes)], axis=1)
        self.seconds += subject.clock() - started
        return mixes

    def _rows(self, subject: Subject, views: list[View]) -> list[list[float]]:
        try:
            mixes = subject.mixes(views)
        finally:  # also after an error, which the missing part of the view may have caused
            if subject.reads > self.reads:
                raise ReadMore
        return [[mix.get(card, 0.0) for card in view.mine] for view, mix in zip(views, mixes, strict=True)]

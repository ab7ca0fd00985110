"""How the walk holds positions: in groups with the same prizes left, each of which is part of a grid.

A group's grid has a plane for each lead and pot, a row for each hand of mine and a column for each hand of theirs.
Paths that lead to one position meet in its cell, so nothing has to be sorted to merge them.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game import scoring
from gops_solver.game.arrays import Floats, Ints, Positions, cards_by_mask
from gops_solver.game.cards import Cards, to_mask
from gops_solver.game.rules import Rules

Hands = NDArray[np.uint16]
"""Hands as bit masks."""


class Cells(NamedTuple):
    """The cells of a grid that were reached, in rising order of these columns. A position takes six bytes."""

    planes: NDArray[np.uint16]
    mine: Hands
    theirs: Hands


class Grid(NamedTuple):
    """A number for each cell: its chance on the way forward, and its value on the way back."""

    values: Floats
    my_places: Hands
    """For each bit mask, the row of that hand."""
    their_places: Hands
    """For each bit mask, the column of that hand."""


class Links(NamedTuple):
    """For each plane of a group and each of `scoring.OUTCOMES`: the next group's plane, and my swing."""

    planes: NDArray[np.uint16]
    swings: Floats


class MixTable(NamedTuple):
    """One side's mixes in a group: position i bids its cards, lowest first, with the chances `rows[row_of[i]]`."""

    row_of: NDArray[np.int32]
    rows: Floats


class Slots(NamedTuple):
    """What the kernels need to know of hands with `size` cards. Cards are counted from 0."""

    size: int
    cards: NDArray[np.uint8]
    """For each bit mask, its cards in rising order, and then the other cards."""
    outcomes: NDArray[np.uint8]
    """For their card and mine, the place of the round's outcome in `scoring.OUTCOMES`."""


@dataclass(frozen=True)
class Axes:
    """The axes of a group's grid: every lead and pot, and every hand, that the round before can leave."""

    leads: Ints
    pots: Ints
    my_hands: Hands
    their_hands: Hands

    def empty_grid(self, rules: Rules) -> Grid:
        values = np.zeros((len(self.leads), len(self.my_hands), len(self.their_hands)))
        return Grid(values, _places(self.my_hands, rules), _places(self.their_hands, rules))


def _places(hands: Hands, rules: Rules) -> Hands:
    places = np.zeros(1 << rules.cards, np.uint16)
    places[hands] = np.arange(len(hands))
    return places


@dataclass(frozen=True)
class Group:
    """The positions that were reached with these prizes left, before the next one is turned up."""

    prizes: Cards
    axes: Axes
    cells: Cells

    @classmethod
    def first(cls, rules: Rules) -> "Group":
        hands = np.array([to_mask(rules.deck)], np.uint16)
        zero = np.zeros(1, np.int64)
        axes = Axes(leads=zero, pots=zero, my_hands=hands, their_hands=hands)
        return cls(rules.deck, axes, Cells(np.zeros(1, np.uint16), hands, hands))

    @cached_property
    def prize_mask(self) -> int:
        return to_mask(self.prizes)

    def __len__(self) -> int:
        return len(self.cells.planes)

    def positions(self, rows: Ints | slice = slice(None), showing: int = 0) -> Positions:
        planes = self.cells.planes[rows]
        zeros = np.zeros(len(planes), np.int64)
        return Positions(
            mine=self.cells.mine[rows].astype(np.int64),
            theirs=self.cells.theirs[rows].astype(np.int64),
            prizes=zeros + self.prize_mask,
            showing=zeros + showing,
            lead=self.axes.leads[planes],
            pot=self.axes.pots[planes],
        )

    def planes_of(self, positions: Positions) -> Ints:
        """The plane with each position's lead and pot, or -1 if there is none."""
        is_its_plane = (self.axes.leads == positions.lead[:, None]) & (self.axes.pots == positions.pot[:, None])
        return np.where(is_its_plane.any(axis=1), is_its_plane.argmax(axis=1), -1)


class Turn(NamedTuple):
    """A prize turned up in a group."""

    group: Group
    showing: int
    chance: float
    """Of that prize being the one to show."""


@cache
def slots_of(deck_size: int, hand_size: int) -> Slots:
    cards = np.arange(deck_size)
    outcomes = scoring.outcome_of(cards, cards[:, None])
    places = np.array(np.searchsorted(scoring.OUTCOMES, outcomes), np.uint8)
    return Slots(hand_size, _cards_by_mask(deck_size), places)


@cache
def _cards_by_mask(deck_size: int) -> NDArray[np.uint8]:
    return (cards_by_mask(deck_size) - 1).astype(np.uint8)

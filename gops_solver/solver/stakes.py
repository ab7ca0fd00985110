"""Stakes: the prizes left, the pot and the lead. Every rule variant is a different table of them.

The lead is part of the stakes only when playing to win; for points it is always 0 here, and a round's prize is a
reward. A lead that all the prizes left cannot overturn is decided, and is not listed. Both signs of a lead are
listed, because a matchup may be stored with the seats swapped.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gops_solver.errors import InputError
from gops_solver.game.cards import MAX_CARDS, from_mask, to_mask
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import settle_duel
from gops_solver.matrix.jit import kernel
from gops_solver.matrix.lanes import Array

Ints = NDArray[np.int64]

UNREACHABLE = 255
MAX_STAKES = 30_000_000

_WORTH = np.sum([(np.arange(1 << MAX_CARDS) >> card & 1) * (card + 1) for card in range(MAX_CARDS)], axis=0)


def worth(prizes: Array) -> Array:
    """The points in prize masks."""
    return _WORTH[prizes]


def reach(rules: Rules, prizes: Array, pot: Array) -> Array:
    """The largest lead that is not yet decided, for prize masks and pots."""
    return (worth(prizes) + pot) * (prizes > 0) * (rules.objective == "win")


@dataclass(frozen=True, eq=False)
class Stakes:
    """One layer's stakes, sorted by purse (the prize mask, then the pot) and then by lead."""

    prizes: Ints
    pots: Ints
    starts: Ints
    """Where each purse's leads begin, and at the end their count."""
    leads: NDArray[np.int16]
    ties: NDArray[np.uint8]
    """The fewest ties on the way here. A matchup that has seen fewer never meets these stakes."""

    @cached_property
    def keys(self) -> Array:
        return purse_key(self.prizes, self.pots)


def purse_key(prizes: Array, pot: Array) -> Array:
    return prizes << 16 | pot


def rounds_from(rules: Rules, prizes: Ints, only: int | None = None) -> tuple[Ints, Ints]:
    """Every prize that can show for every purse: the purses' places, and the prizes."""
    sets, inverse = np.unique(prizes, return_inverse=True)
    shown = np.array([[only] if only else can_show(rules, from_mask(mask)) for mask in sets.tolist()], np.int64)
    return np.repeat(np.arange(len(prizes)), shown.shape[1]), shown[inverse].ravel()


@kernel
def _mark(old: Array, purses: Array, swings: Array, zeros: Array, limits: Array, tied: bool, fewest: Array) -> None:
    """For each round, carry its purse's leads over to the places in `fewest` around `zeros`, where the lead is 0."""
    starts, leads, ties = old
    for at in range(len(purses)):
        for stake in range(starts[purses[at]], starts[purses[at] + 1]):
            lead = leads[stake] + swings[at]
            if abs(lead) <= limits[at]:
                fewest[zeros[at] + lead] = min(fewest[zeros[at] + lead], ties[stake] + tied)


def _after_round(rules: Rules, stakes: Stakes, only: int | None) -> Stakes:
    purse, showing = rounds_from(rules, stakes.prizes, only)
    left = stakes.prizes[purse] ^ 1 << (showing - 1)
    outcomes = {won: settle_duel(rules, won, showing, stakes.pots[purse]) for won in (-1, 0, 1)}

    # There can be millions of rounds, so the new purses are marked on a grid of sets and pots instead of sorted.
    is_set = np.bincount(left) > 0
    rows = (is_set.cumsum() - 1)[left]
    is_purse = np.zeros((is_set.sum(), max(pot.max() for _, pot in outcomes.values()) + 1), bool)
    for _, pot in outcomes.values():
        is_purse[rows, pot] = True
    sets, pots = np.nonzero(is_purse)
    prizes, numbers = np.flatnonzero(is_set)[sets], is_purse.cumsum().reshape(is_purse.shape) - 1

    limits = reach(rules, prizes, pots)
    edges = np.r_[0, (2 * limits + 1).cumsum()]
    zeros, fewest = edges[:-1] + limits, np.full(edges[-1], UNREACHABLE, np.uint8)
    for won, (swing, pot) in outcomes.items():
        new, old = numbers[rows, pot], (stakes.starts, stakes.leads, stakes.ties)
        _mark(old, purse, swing * (rules.objective == "win"), zeros[new], limits[new], won == 0, fewest)
    places = np.flatnonzero(fewest != UNREACHABLE)
    starts = np.asarray(places.searchsorted(edges))
    leads = places - np.repeat(zeros, np.diff(starts))
    return Stakes(prizes, pots.copy(), starts, leads.astype(np.int16), fewest[places])


def stakes_layers(rules: Rules, root: Position) -> list[Stakes]:
    """The stakes that a root can reach, by the number of prizes left."""
    prizes = to_mask(root.prizes)
    lead = root.lead * (rules.objective == "win")
    leads = np.array(sorted({-lead, lead} if abs(lead) <= reach(rules, prizes, root.pot) else ()), np.int16)
    purse = np.array([prizes], np.int64), np.array([root.pot], np.int64), np.array([0, len(leads)], np.int64)
    layers = [Stakes(*purse, leads, np.zeros(len(leads), np.uint8))]
    for played in range(len(root.prizes)):
        layers.append(_after_round(rules, layers[-1], None if played else root.showing))
        if sum(len(layer.leads) for layer in layers) > MAX_STAKES:
            raise InputError(f"The game of {rules} has too many states even to count. Use fewer cards.")
    return layers[::-1]

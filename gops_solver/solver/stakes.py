"""Stakes: the prizes left, the pot and the lead. Every rule variant is a different table of them.

The prizes and the pot together are a *purse*. Only the part of the lead that counts is here: for points it is always
0, and a round's prize is a reward. A lead that is decided is not listed. Both signs of a lead are listed, because a
matchup may be stored with the seats swapped.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Ints, card_masks, points_in_masks
from gops_solver.game.cards import from_mask, to_mask
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import OUTCOMES, TIED, Numbers, counted_lead, largest_open_lead, settle_duel
from gops_solver.matrix.jit import lean_kernel
from gops_solver.matrix.lanes import Array
from gops_solver.support.errors import InputError

UNREACHABLE = 255  # in place of a count of ties
MAX_STAKES = 30_000_000

_POT_BITS = 16


def lead_limit(rules: Rules, prizes: Numbers, pot: Numbers) -> Numbers:
    """The largest lead that is listed, for prize masks and pots."""
    return largest_open_lead(rules, points_in_masks(rules, prizes), pot)


def purse_key(prizes: Numbers, pot: Numbers) -> Numbers:
    """One number that sorts as purses do."""
    return prizes << _POT_BITS | pot


def spans(starts: Ints, counts: Ints) -> Ints:
    """The ranges of these lengths that begin at `starts`, one after another."""
    before = counts.cumsum() - counts
    places: Ints = np.repeat(starts - before, counts) + np.arange(counts.sum())
    return places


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
    def keys(self) -> Ints:
        keys: Ints = purse_key(self.prizes, self.pots)
        return keys

    @cached_property
    def sizes(self) -> Ints:
        """How many leads each purse has."""
        return np.diff(self.starts)

    def of_purse(self, purse: int) -> slice:
        """Where one purse's stakes are."""
        return slice(self.starts[purse], self.starts[purse + 1])

    def of_purses(self, purses: Ints) -> Ints:
        """Where the stakes of each of these purses are, in turn."""
        return spans(self.starts[purses], self.sizes[purses])


def rounds_from(rules: Rules, prizes: Ints, only: int | None = None) -> tuple[Ints, Ints]:
    """Every prize that can show for every purse, or `only` that one: the purses' places, and the prizes."""
    sets, set_of_purse = np.unique(prizes, return_inverse=True)
    shown = np.array([[only] if only else can_show(rules, from_mask(mask)) for mask in sets.tolist()], np.int64)
    places = np.repeat(np.arange(len(prizes)), shown.shape[1])
    return places, shown[set_of_purse].ravel()


class _Moves(NamedTuple):
    """One outcome of every round."""

    purses: Array
    swings: Array
    zeros: Array
    """Where a lead of 0 in the next purse is, among all the leads that the next layer could have."""
    limits: Array
    tied: bool


@lean_kernel
def _mark_reached_leads(starts: Array, leads: Array, ties: Array, moves: _Moves, fewest_ties: Array) -> None:
    """Note the leads that these moves reach, with the fewest ties that each needs."""
    for at, purse in enumerate(moves.purses):
        for listed in range(starts[purse], starts[purse + 1]):
            lead = leads[listed] + moves.swings[at]
            if abs(lead) <= moves.limits[at]:
                place = moves.zeros[at] + lead
                fewest_ties[place] = min(fewest_ties[place], ties[listed] + moves.tied)


def _number_purses(left: Ints, pots_by_outcome: list[Ints]) -> tuple[Ints, Ints, list[Ints]]:
    """The different purses, as their prize masks and pots; and for each outcome, the one that each round leaves.

    There can be millions of rounds, so the purses are marked on a grid of sets and pots instead of being sorted.
    """
    is_set = np.bincount(left) > 0
    rows = (is_set.cumsum() - 1)[left]
    largest_pot = max(pots.max() for pots in pots_by_outcome)
    is_purse = np.zeros((is_set.sum(), largest_pot + 1), bool)
    for pots in pots_by_outcome:
        is_purse[rows, pots] = True

    purse_rows, purse_pots = np.nonzero(is_purse)
    numbers = is_purse.cumsum().reshape(is_purse.shape) - 1
    return np.flatnonzero(is_set)[purse_rows], purse_pots.copy(), [numbers[rows, pots] for pots in pots_by_outcome]


def after_round(rules: Rules, stakes: Stakes, only: int | None) -> Stakes:
    """The next layer's stakes, with every prize that can show or `only` that one."""
    purses, showing = rounds_from(rules, stakes.prizes, only)
    left = stakes.prizes[purses] ^ card_masks(showing)
    settled = [settle_duel(rules, outcome, showing, stakes.pots[purses]) for outcome in OUTCOMES]
    prizes, pots, next_purses = _number_purses(left, [pot for _, pot in settled])

    limits = lead_limit(rules, prizes, pots)
    edges = np.r_[0, (2 * limits + 1).cumsum()]
    zeros = edges[:-1] + limits
    fewest_ties = np.full(edges[-1], UNREACHABLE, np.uint8)
    for outcome, (swings, _), after in zip(OUTCOMES, settled, next_purses, strict=True):
        moves = _Moves(purses, counted_lead(rules, swings), zeros[after], limits[after], outcome == TIED)
        _mark_reached_leads(stakes.starts, stakes.leads, stakes.ties, moves, fewest_ties)

    reached = np.flatnonzero(fewest_ties != UNREACHABLE)
    starts = np.asarray(reached.searchsorted(edges))
    leads = reached - np.repeat(zeros, np.diff(starts))
    return Stakes(prizes, pots, starts, leads.astype(np.int16), fewest_ties[reached])


def _at_root(rules: Rules, root: Position) -> Stakes:
    prizes = to_mask(root.prizes)
    lead = counted_lead(rules, root.lead)
    leads = sorted({-lead, lead}) if abs(lead) <= lead_limit(rules, prizes, root.pot) else []
    return Stakes(
        prizes=np.array([prizes], np.int64),
        pots=np.array([root.pot], np.int64),
        starts=np.array([0, len(leads)], np.int64),
        leads=np.array(leads, np.int16),
        ties=np.zeros(len(leads), np.uint8),
    )


def stakes_layers(rules: Rules, root: Position) -> list[Stakes]:
    """The stakes that a root can reach, by the number of prizes left."""
    layers = [_at_root(rules, root)]
    for played in range(len(root.prizes)):
        layers.append(after_round(rules, layers[-1], None if played else root.showing))
        if sum(len(layer.leads) for layer in layers) > MAX_STAKES:
            raise InputError(f"The game of {rules} has too many states even to count. Use fewer cards.")
    return layers[::-1]

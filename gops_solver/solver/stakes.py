"""Stakes: the prizes left, the pot and the lead. Every rule variant is a different table of them.

The prizes and the pot together are a *purse*. Only the part of the lead that counts is here: for points it is always
0, and a round's prize is a reward. A lead that is decided is not listed. Both signs of a lead are listed, because a
matchup may be stored with the seats swapped.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Ints, at_stake, card_masks, points_in_masks
from gops_solver.game.cards import MAX_CARDS, to_mask
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, has_pot
from gops_solver.game.scoring import OUTCOMES, TIED, Numbers, counted_lead, largest_payoff, settle_duel
from gops_solver.game.slots import prize_mask, slot_showing, slots_that_can_show
from gops_solver.matrix.certificate import ROUNDING
from gops_solver.matrix.jit import lean_kernel
from gops_solver.matrix.lanes import Array
from gops_solver.support.errors import InputError

UNREACHABLE = 255  # in place of a count of ties
MAX_STAKES = 30_000_000

_MOST_MARKS = 400_000_000  # on a grid of all the stakes that a layer could have
_POT_BITS = 16
_POT_MASK = (1 << _POT_BITS) - 1


def lead_limit(rules: Rules, prizes: Numbers, pot: Numbers) -> Numbers:
    """The largest lead that is listed, for prize masks and pots."""
    return counted_lead(rules, points_in_masks(rules, prizes, pot))


def purse_key(prizes: Numbers, pot: Numbers) -> Numbers:
    """The number by which purses are sorted. Negative pots come after the others."""
    return prizes << _POT_BITS | pot & _POT_MASK


def purse_of(key: Numbers) -> tuple[Numbers, Numbers]:
    """The prize mask and the pot."""
    half = 1 << _POT_BITS - 1
    return key >> _POT_BITS, (key + half & _POT_MASK) - half


def merged(rules: Rules, prizes: Numbers) -> Numbers:
    """The one prize mask under which all masks that play alike are solved and stored."""
    return prizes if rules.prize_deck is None else _merged_masks(rules)[prizes]


@lru_cache(maxsize=8)
def _merged_masks(rules: Rules) -> Ints:
    """Equal prizes take the highest of their slots. A sign matters only to a pot, or to an order."""
    worths = rules.prizes if has_pot(rules) or rules.order != "random" else tuple(map(abs, rules.prizes))
    masks = np.arange(1 << rules.cards)
    result = np.zeros_like(masks)
    for worth in set(worths):
        slots = [slot for slot in reversed(rules.deck) if worths[slot - 1] == worth]
        highest = np.array([to_mask(slots[:count]) for count in range(len(slots) + 1)])
        result |= highest[np.bitwise_count(masks & to_mask(slots))]
    return result


def prizes_left(rules: Rules, prizes: Numbers, showing: Numbers) -> Numbers:
    return merged(rules, prizes ^ card_masks(showing))


@lru_cache(maxsize=16)
def rounding_in(rules: Rules) -> float:
    """`ROUNDING` is for the ordinary prizes, and grows with the payoffs."""
    return ROUNDING * max(1, largest_payoff(rules) / sum(Rules(MAX_CARDS).prizes))


def _too_many_states(rules: Rules) -> InputError:
    smaller = "" if rules.prize_deck is None else ", or smaller prizes"
    return InputError(f"The game of {rules} has too many states even to count. Use fewer cards{smaller}.")


def spans(starts: Ints, counts: Ints) -> Ints:
    """The ranges of these lengths that begin at `starts`, one after another."""
    before = counts.cumsum() - counts
    places: Ints = np.repeat(starts - before, counts) + np.arange(counts.sum())
    return places


@dataclass(frozen=True, eq=False)
class Stakes:
    """One layer's stakes, sorted by purse (see `purse_key`) and then by lead."""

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
    """Every prize that can show for every purse, or `only` that one: the purses' places, and the slots."""
    sets, set_of_purse = np.unique(prizes, return_inverse=True)
    shown = np.array([[only] if only else slots_that_can_show(rules, mask) for mask in sets.tolist()], np.int64)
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
    columns_by_outcome = [pots & _POT_MASK for pots in pots_by_outcome]
    is_pot = np.zeros(max(columns.max() for columns in columns_by_outcome) + 1, bool)
    for columns in columns_by_outcome:
        is_pot[columns] = True
    cells_by_outcome = [rows * is_pot.sum() + (is_pot.cumsum() - 1)[columns] for columns in columns_by_outcome]
    is_purse = np.zeros(is_set.sum() * is_pot.sum(), bool)
    for cells in cells_by_outcome:
        is_purse[cells] = True

    purse_rows, purse_columns = divmod(np.flatnonzero(is_purse), is_pot.sum())
    _, pots = purse_of(np.flatnonzero(is_pot)[purse_columns])
    numbers = is_purse.cumsum() - 1
    return np.flatnonzero(is_set)[purse_rows], pots, [numbers[cells] for cells in cells_by_outcome]


def after_round(rules: Rules, stakes: Stakes, only: int | None) -> Stakes:
    """The next layer's stakes, with every prize that can show or `only` that one."""
    purses, showing = rounds_from(rules, stakes.prizes, only)
    left = prizes_left(rules, stakes.prizes[purses], showing)
    stake = at_stake(rules, showing, stakes.pots[purses])
    settled = [settle_duel(rules, outcome, stake) for outcome in OUTCOMES]
    prizes, pots, next_purses = _number_purses(left, [pot for _, pot in settled])

    limits = lead_limit(rules, prizes, pots)
    edges = np.r_[0, (2 * limits + 1).cumsum()]
    if edges[-1] > _MOST_MARKS:
        raise _too_many_states(rules)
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
    prizes = prize_mask(rules, root.prizes)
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
    showing = slot_showing(rules, root.prizes, root.showing)
    for played in range(len(root.prizes)):
        layers.append(after_round(rules, layers[-1], None if played else showing))
        if sum(len(layer.leads) for layer in layers) > MAX_STAKES:
            raise _too_many_states(rules)
    return layers[::-1]

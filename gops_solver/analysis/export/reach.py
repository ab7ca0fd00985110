"""The positions that the equilibrium reaches, a round at a time, as arrays for the batch probe."""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.cards import from_mask, to_mask, without
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import settle_duel
from gops_solver.tablebase.probe import Tablebase

Integers = NDArray[np.int64]
Mixes = NDArray[np.float64]

BATCH = 20_000


class Positions(NamedTuple):
    """Hands and prizes are bit masks. `showing` is 0 between rounds, and the lead stays 0 where it does not matter."""

    mine: Integers
    theirs: Integers
    prizes: Integers
    showing: Integers
    lead: Integers
    pot: Integers

    def take(self, which: slice | Integers) -> "Positions":
        return Positions(*(column[which] for column in self))

    @property
    def size(self) -> int:
        return len(self.mine)

    def swapped(self) -> "Positions":
        return self._replace(mine=self.theirs, theirs=self.mine, lead=-self.lead)


def start(rules: Rules, games: int = 1) -> Positions:
    deck, zero = np.full(games, to_mask(rules.deck), np.int64), np.zeros(games, np.int64)
    return Positions(deck, deck, deck, zero, zero, zero)


def held(masks: Integers, rules: Rules) -> NDArray[np.bool_]:
    """Bit masks as rows with a column for each card."""
    return (masks[:, None] >> np.arange(rules.cards) & 1).astype(bool)


def showable(between: Positions, rules: Rules) -> NDArray[np.bool_]:
    """Which prizes can be turned up in each position."""
    sets, which = np.unique(between.prizes, return_inverse=True)
    masks = np.array([to_mask(can_show(rules, from_mask(prizes))) for prizes in sets.tolist()], np.int64)
    return held(masks[which], rules)


def turned_up(between: Positions, rules: Rules) -> tuple[Positions, Integers]:
    """Each position with each prize that can show, and the index of the position that it comes from."""
    origin, prize = np.nonzero(showable(between, rules))
    return between.take(origin)._replace(showing=prize + 1), origin


def my_mixes(tablebase: Tablebase, positions: Positions) -> Mixes:
    return tablebase.probe(*positions).mine


def after_bids(positions: Positions, rules: Rules, my_bids: Integers, their_bids: Integers) -> Positions:
    mine, theirs, prizes, showing, lead, pot = positions
    outcomes = [settle_duel(rules, won, showing, pot) for won in (-1, 0, 1)]
    swing, pot = np.choose(np.sign(my_bids - their_bids) + 1, outcomes)
    hands = mine ^ 1 << my_bids - 1, theirs ^ 1 << their_bids - 1
    lead = lead + swing if rules.objective == "win" else lead
    return Positions(*hands, prizes ^ 1 << showing - 1, np.zeros_like(showing), lead, pot)


def distinct(*parts: Positions) -> tuple[Positions, Integers]:
    """The different positions among all these, and for each given one its index among them."""
    joined = Positions(*map(np.concatenate, zip(*parts, strict=True)))
    hands = joined.mine << 32 | joined.theirs << 16 | joined.prizes
    stakes = joined.lead << 32 | joined.pot << 16 | joined.showing
    order = np.lexsort((stakes, hands))
    first = np.r_[True, (np.diff(hands[order]) != 0) | (np.diff(stakes[order]) != 0)]
    index = np.empty_like(order)
    index[order] = np.cumsum(first) - 1
    return joined.take(order[first]), index


def against_anyone(tablebase: Tablebase) -> Iterator[tuple[Positions, Mixes]]:
    """Every position that the equilibrium can meet, whatever the opponent bids, once each and with its mix."""
    rules, between = tablebase.rules, start(tablebase.rules)
    for _ in rules.deck:
        found: list[Positions] = []
        step = BATCH // rules.cards
        for at in range(0, between.size, step):
            positions, _ = turned_up(between.take(slice(at, at + step)), rules)
            mixes = my_mixes(tablebase, positions)
            yield positions, mixes
            which, mine, theirs = np.nonzero((mixes > 0)[:, :, None] & held(positions.theirs, rules)[:, None, :])
            found.append(distinct(after_bids(positions.take(which), rules, mine + 1, theirs + 1))[0])
            # Many paths lead to one position. Merging as we go keeps memory near the size of one round.
            if sum(part.size for part in found[1:]) > max(found[0].size, BATCH):
                found = [distinct(*found)[0]]
        between = distinct(*found)[0]


def most_positions(rules: Rules, enough: int) -> int:
    """An upper bound on the positions of `against_anyone`, without solving. Counting stops once it passes `enough`."""
    total, stakes = 0, {(rules.deck, 0, 0): 0}  # (prizes, lead, pot) -> the fewest tied rounds that lead there
    for played in range(rules.cards):
        left, following = rules.cards - played, dict[tuple[tuple[int, ...], int, int], int]()
        for (prizes, lead, pot), ties in stakes.items():
            # A tie takes the same card from both hands, so they differ in no more cards than there were other rounds.
            hands = comb(rules.cards, left) * sum(comb(left, n) * comb(played, n) for n in range(played - ties + 1))
            for showing in can_show(rules, prizes):
                total += hands
                for won in (1, 0, -1):
                    swing, carried = settle_duel(rules, won, showing, pot)
                    after = without(prizes, showing), lead + swing * (rules.objective == "win"), carried
                    following[after] = min(following.get(after, rules.cards), ties + (won == 0))
            if total > enough:
                return total
        stakes = following
    return total

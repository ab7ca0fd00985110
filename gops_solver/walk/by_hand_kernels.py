"""The inner loops of `by_hand.py`. Each handles all positions in which the player holds one hand, `theirs`.

Cards are counted from 0 here, as the bits of a mask are. The values of those positions are a block, with a row for each
hand of mine and a column for each situation. Cards of mine that lie in one gap of `theirs` win and lose alike for the
rest of the game, so hands that differ only within gaps share a row. Indices are unsigned to spare Numba's test for
negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Bools, Floats, Ints
from gops_solver.matrix.jit import inlined, kernel, step

Block = NDArray[Any]
Indices = NDArray[np.uint32]

_WAYS_AT_ONCE = 512  # so that their means stay in the processor's cache


class Ways(NamedTuple):
    """Each situation of a round with each prize that can show in it, in the order of the prizes."""

    starts: Ints
    """Where the ways of each prize begin, and where the last end."""
    columns: Indices
    chances: Floats
    """Of that prize being the one to show."""
    later: Indices
    """For each of `scoring.OUTCOMES` and each way, the next round's column."""
    swings: Floats
    """Likewise, what I bank."""


class Holding(NamedTuple):
    """A hand of the player's, and what follows from it."""

    theirs: int
    mixes: Floats
    """By prize and card. A prize that never shows with this hand has only zeros."""
    outcomes: NDArray[np.uint8]
    """For their card and mine, the place of the round's outcome in `scoring.OUTCOMES`."""
    hands: Ints
    """All that I can hold, in rising order."""
    hands_left: Ints
    """The same after my bid."""
    later: tuple[Block, ...]
    """For each card, the block of the hand that bidding it leaves them."""
    units: Floats
    """For each card, what a 1 in that block is worth."""


@inlined
def can_slide_down(mine: int, theirs: int) -> int:
    """The cards that nobody holds, and that lie just below one which I alone hold. A row's own hand has none."""
    return (mine & ~theirs) >> 1 & ~(mine | theirs)


@step
def _number_rows(hands: Ints, theirs: int, row_of: Indices) -> int:
    """Write each hand's row under its mask, and count the rows. A row is numbered at its lowest hand."""
    rows = 0
    for mine in hands:
        free = can_slide_down(mine, theirs)
        if free:
            row_of[mine] = row_of[mine - (free & -free)]
        else:
            row_of[mine] = rows
            rows += 1
    return rows


@kernel
def count_rows(hands: Ints, all_theirs: Ints) -> Ints:
    counts = np.zeros(len(all_theirs), np.int64)
    for place, theirs in enumerate(all_theirs):
        for mine in hands:
            counts[place] += can_slide_down(mine, theirs) == 0
    return counts


@kernel
def rows_of(holding: Holding) -> Indices:
    """By their card and the mask of the hand that I keep, the row in the later block."""
    deck = len(holding.mixes)
    later_row_of = np.empty((deck, 1 << deck), np.uint32)
    for card in range(deck):
        if holding.theirs >> card & 1:
            _number_rows(holding.hands_left, holding.theirs ^ (1 << card), later_row_of[card])
    return later_row_of


@kernel
def mark_reached(reached: Bools, ways: Ways, mixes: Floats, later_places: Ints, later_reached: Bools) -> None:
    """`reached` is by their hand and the situation. `later_places` has the hand that each card leaves of each."""
    for place in range(len(reached)):
        for prize in range(mixes.shape[1]):
            for card in range(mixes.shape[2]):
                if mixes[place, prize, card] > 0:
                    marks = later_reached[later_places[place, card]]
                    for way in range(np.uint64(ways.starts[prize]), np.uint64(ways.starts[prize + 1])):
                        if reached[place, ways.columns[way]]:
                            for outcome in range(len(ways.later)):
                                marks[ways.later[outcome, way]] = True


@kernel
def add_best_values(values: Block, holding: Holding, ways: Ways, later_row_of: Indices) -> None:
    """Add to each position the value of my best bid, for each prize by its chance."""
    deck = len(holding.mixes)
    best, bid_values = np.empty((2, len(ways.columns)))
    row = 0
    for mine in holding.hands:
        if can_slide_down(mine, holding.theirs):
            continue
        for prize in range(deck):
            first = ways.starts[prize]
            count = ways.starts[prize + 1] - first
            if count:
                best[:count] = -np.inf
                for bid in range(deck):
                    if _is_worth_trying(bid, mine, holding.theirs):
                        _price_bid(holding, ways, later_row_of[:, mine ^ (1 << bid)], prize, bid, bid_values[:count])
                        _raise_to(best, bid_values, 0.0, count)
                _add_by_chance(values[row], ways, first, best, count)
        row += 1


@inlined
def _price_bid(holding: Holding, ways: Ways, rows: Indices, prize: int, bid: int, bid_values: Floats) -> None:
    """For every way of that prize."""
    first = ways.starts[prize]
    bid_values[:] = 0
    for card, chance in enumerate(holding.mixes[prize]):
        if chance:
            outcome = holding.outcomes[card, bid]
            later = holding.later[card][rows[card]]
            unit = holding.units[card]
            columns = ways.later[outcome][first:]
            swings = ways.swings[outcome][first:]
            for way in range(len(bid_values)):
                bid_values[way] += chance * (swings[way] + unit * later[columns[way]])


@kernel
def add_best_values_by_means(values: Block, holding: Holding, ways: Ways, later_row_of: Indices) -> None:
    """The same where a round's outcome leaves no trace in the situation, as for points without a pot.

    What follows a round then depends on the hand that I keep, and not on the card that I bid. So the mean over their
    bid is taken once for each such hand: 2k steps a position in place of k².
    """
    deck = len(holding.mixes)
    theirs = holding.theirs
    mean_row_of = np.empty(1 << deck, np.uint32)
    means = np.empty((_number_rows(holding.hands_left, theirs, mean_row_of), _WAYS_AT_ONCE), values.dtype)
    sums = np.empty(ways.later.max() + 1, values.dtype)
    best = np.empty(_WAYS_AT_ONCE, values.dtype)
    swings = np.empty(deck, values.dtype)
    for prize in range(deck):
        mix = holding.mixes[prize]
        for first in range(ways.starts[prize], ways.starts[prize + 1], _WAYS_AT_ONCE):
            count = min(_WAYS_AT_ONCE, ways.starts[prize + 1] - first)
            columns = ways.later[0, first : first + count]
            span = columns.min(), columns.max() + 1
            for kept in holding.hands_left:
                if not can_slide_down(kept, theirs):
                    _take_mean(holding, mix, later_row_of[:, kept], span, sums)
                    mean = means[mean_row_of[kept]]
                    for way in range(count):
                        mean[way] = sums[columns[way]]
            _expect_swings(holding, mix, ways.swings[:, first], swings)
            row = 0
            for mine in holding.hands:
                if can_slide_down(mine, theirs):
                    continue
                best[:count] = -np.inf
                for bid in range(deck):
                    if _is_worth_trying(bid, mine, theirs):
                        _raise_to(best, means[mean_row_of[mine ^ (1 << bid)]], swings[bid], count)
                _add_by_chance(values[row], ways, first, best, count)
                row += 1


@inlined
def _is_worth_trying(bid: int, mine: int, theirs: int) -> bool:
    """Whether I hold it. Of neighbours in one gap, only the highest is tried."""
    mine_alone = mine & ~theirs
    return bool((mine & ~(mine_alone & mine_alone >> 1)) >> bid & 1)


@inlined
def _take_mean(holding: Holding, mix: Floats, rows: Indices, span: tuple[int, int], sums: Block) -> None:
    """The columns between those that are wanted are summed too, since an unbroken run is vector code."""
    start, end = span
    run = sums[start:end]
    run[:] = 0
    for card in range(len(mix)):
        if mix[card]:
            weight = sums.dtype.type(mix[card] * holding.units[card])
            later = holding.later[card][rows[card], start:end]
            for column in range(len(run)):
                run[column] += weight * sums.dtype.type(later[column])


@step
def _expect_swings(holding: Holding, mix: Floats, by_outcome: Floats, by_bid: Block) -> None:
    for bid in range(len(mix)):
        swing = 0.0
        for card in range(len(mix)):
            swing += mix[card] * by_outcome[holding.outcomes[card, bid]]
        by_bid[bid] = swing


@inlined
def _raise_to(best: Block, values: Block, swing: Any, count: int) -> None:
    for way in range(count):
        value = values[way] + swing
        best[way] = value if value > best[way] else best[way]


@inlined
def _add_by_chance(row: Block, ways: Ways, first: int, best: Block, count: int) -> None:
    chance = row.dtype.type(ways.chances[first])  # the situations of a round have equally many prizes
    columns = ways.columns[first : first + count]
    for way in range(count):
        row[columns[way]] += chance * best[way]


@inlined
def value_after(holding: Holding, ways: Ways, later_row_of: Indices, way: int, mine: int, bid: int, card: int) -> float:
    """What a position is worth after my bid and their card."""
    outcome = holding.outcomes[card, bid]
    later = holding.later[card][later_row_of[card, mine ^ (1 << bid)], ways.later[outcome, way]]
    return ways.swings[outcome, way] + holding.units[card] * later  # type: ignore[no-any-return]


@inlined
def best_bid(holding: Holding, ways: Ways, later_row_of: Indices, way: int, mine: int, prize: int) -> int:
    deck = len(holding.mixes)
    best_value = -np.inf
    best = 0
    for bid in range(deck):
        if _is_worth_trying(bid, mine, holding.theirs):
            value = 0.0
            for card in range(deck):
                chance = holding.mixes[prize, card]
                if chance:
                    value += chance * value_after(holding, ways, later_row_of, way, mine, bid, card)
            if value > best_value:
                best_value = value
                best = bid
    return best


@kernel
def best_bids(holding: Holding, ways: Ways, later_row_of: Indices, way_of: Ints, mine: Ints, prizes: Ints) -> Ints:
    bids = np.empty(len(mine), np.int64)
    for game in range(len(mine)):
        bids[game] = best_bid(holding, ways, later_row_of, way_of[game], mine[game], prizes[game])
    return bids

"""The inner loops of the walk and of the way back. Each handles one group of positions with one prize showing.

Cards are counted from 0 here, as the bits of a hand's mask are, and a slot is a card's place in its hand, lowest
first. The positions of the next round are the cells of a grid:

    grid.values[links.planes[plane, outcome], grid.my_places[my hand], grid.their_places[their hand]]

A hand that no bid leads to has place 0, which is harmless, as that bid has probability 0. Indices are unsigned to
spare Numba's test for negative ones.
"""

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Floats, Ints
from gops_solver.matrix.jit import kernel, step
from gops_solver.walk.groups import Cells, Grid, Hands, Links, MixTable, Slots

_Indices = NDArray[np.uint64]
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, the usual multiplier of a hash


@kernel
def mark_new_hands(hands: Hands, is_known: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Mark every hand as known, and give the first position of each that was not."""
    firsts = np.empty(min(len(hands), len(is_known)), np.int64)
    found = 0
    for position, hand in enumerate(hands):
        if not is_known[hand]:
            is_known[hand] = True
            firsts[found] = position
            found += 1
    return firsts[:found]


@kernel
def distinct_rows(rows: Ints) -> tuple[Ints, NDArray[np.int32]]:
    """The first of each set of equal rows, and each row's set. A hash table is far quicker than NumPy's sort."""
    bits = np.uint64(np.log2(len(rows) + 1) + 2)
    sets = np.full(1 << bits, -1, np.int32)
    firsts = np.empty(len(rows), np.int64)
    set_of = np.empty(len(rows), np.int32)
    found = 0
    for row in range(len(rows)):
        code = np.uint64(0)
        for number in rows[row]:
            code = (code ^ code >> np.uint64(32) ^ np.uint64(number)) * _GOLDEN
        place = np.int64(code >> (np.uint64(64) - bits))
        while sets[place] >= 0 and not _are_equal(rows, firsts[sets[place]], row):
            place = (place + 1) % len(sets)
        if sets[place] < 0:
            sets[place] = found
            firsts[found] = row
            found += 1
        set_of[row] = sets[place]
    return firsts[:found], set_of


@step
def _are_equal(rows: Ints, one: int, other: int) -> bool:
    column = 0
    while column < rows.shape[1] and rows[one, column] == rows[other, column]:
        column += 1
    return bool(column == rows.shape[1])


@kernel
def mark_next_hands(hands: Hands, mixes: MixTable, slots: Slots, is_reached: NDArray[np.bool_]) -> None:
    """Mark every hand that a bid with some probability leaves."""
    for position, hand in enumerate(hands):
        for slot in range(slots.size):
            if mixes.rows[mixes.row_of[position], slot] > 0:
                is_reached[hand ^ (1 << slots.cards[hand, slot])] = True


@kernel
def find_cells(cells: Cells, planes: Ints, mine: Ints, theirs: Ints) -> Ints:
    """The row of each of these cells, or -1 for one that was not reached. It is a binary search."""
    rows = np.full(len(planes), -1)
    for at in range(len(planes)):
        wanted = (planes[at], mine[at], theirs[at])
        start, end = 0, len(cells.planes)
        while start < end:
            middle = (start + end) // 2
            cell = (np.int64(cells.planes[middle]), np.int64(cells.mine[middle]), np.int64(cells.theirs[middle]))
            if cell == wanted:
                rows[at] = middle
            if cell < wanted:
                start = middle + 1
            else:
                end = middle
    return rows


@step
def _lay_out(hand: int, slots: Slots, places: Hands, stride: int, cards: _Indices, offsets: _Indices) -> None:
    """Write a hand's cards, and for each how far into the flat grid it is to the hand without that card."""
    for slot in range(len(cards)):
        card = slots.cards[hand, slot]
        cards[slot] = card
        offsets[slot] = places[np.uint64(hand ^ (1 << card))] * stride


@kernel
def spread(
    cells: Cells, chances: Floats, mixes: tuple[MixTable, MixTable], slots: Slots, links: Links, grid: Grid
) -> float:
    """Add each position's chance to the positions that it leads to, and return my expected swing in the round."""
    mine, theirs = mixes
    flat = grid.values.ravel()
    plane_starts = (links.planes * grid.values[0].size).astype(np.uint64)
    bids, replies, bid_offsets, reply_offsets = np.empty((4, slots.size), np.uint64)
    expected_swing = 0.0
    for position in range(len(chances)):
        plane = cells.planes[position]
        my_mix = mine.rows[mine.row_of[position]]
        their_mix = theirs.rows[theirs.row_of[position]]
        if position == 0 or cells.mine[position] != cells.mine[position - 1]:
            _lay_out(cells.mine[position], slots, grid.my_places, grid.values.shape[2], bids, bid_offsets)
        _lay_out(cells.theirs[position], slots, grid.their_places, 1, replies, reply_offsets)
        for reply in range(slots.size):
            if their_mix[reply] > 0:
                chance = chances[position] * their_mix[reply]
                outcomes = slots.outcomes[replies[reply]]
                reply_offset = reply_offsets[reply]
                swing = 0.0
                for bid in range(slots.size):
                    outcome = outcomes[bids[bid]]
                    flat[plane_starts[plane, outcome] + bid_offsets[bid] + reply_offset] += chance * my_mix[bid]
                    swing += my_mix[bid] * links.swings[plane, outcome]
                expected_swing += chance * swing
    return expected_swing


@kernel
def best_bids(
    cells: Cells, theirs: MixTable, slots: Slots, links: Links, grid: Grid
) -> tuple[NDArray[np.uint8], Floats]:
    """For each position, my best card (counted from 1) and its value: the swing plus the value in the grid."""
    flat = grid.values.ravel()
    plane_starts = (links.planes * grid.values[0].size).astype(np.uint64)
    bids, replies, bid_offsets, reply_offsets = np.empty((4, slots.size), np.uint64)
    best_cards = np.empty(len(cells.mine), np.uint8)
    best_values = np.empty(len(cells.mine))
    for position in range(len(cells.mine)):
        plane = cells.planes[position]
        their_mix = theirs.rows[theirs.row_of[position]]
        if position == 0 or cells.mine[position] != cells.mine[position - 1]:
            _lay_out(cells.mine[position], slots, grid.my_places, grid.values.shape[2], bids, bid_offsets)
        _lay_out(cells.theirs[position], slots, grid.their_places, 1, replies, reply_offsets)
        best_value = -np.inf
        best = 0
        for bid in range(slots.size):
            value = 0.0
            for reply in range(slots.size):
                outcome = slots.outcomes[replies[reply], bids[bid]]
                later = flat[plane_starts[plane, outcome] + bid_offsets[bid] + reply_offsets[reply]]
                value += their_mix[reply] * (links.swings[plane, outcome] + later)
            if value > best_value:
                best_value = value
                best = bid
        best_cards[position] = bids[best] + 1
        best_values[position] = best_value
    return best_cards, best_values

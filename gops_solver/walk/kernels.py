"""The inner loops of a sweep. Each handles one prize set with one prize showing.

A hand is a bit mask, and `cards[mask, slot]` is the bit number of its slot-th lowest card. Position i bids its
slots with the probabilities `mix[which[i]]`. The positions a round later are the cells of a grid

    grid[next_stakes[stakes, outcome], my_place[my hand], their_place[their hand]]

where outcome is 0, 1 or 2 for a round that I lost, tied or won. A hand that no bid leads to has place 0, which is
harmless, as that bid has probability 0. Indices are unsigned to spare Numba's test for negative ones.
"""

from typing import Any

import numpy as np

from gops_solver.matrix.jit import kernel, step

Array = np.ndarray[Any, Any]


@kernel
def mark_next_hands(hands: Array, mixing: tuple[Array, Array], cards: Array, size: int, marks: Array) -> None:
    which, mix = mixing
    for i, hand in enumerate(hands):
        for slot in range(size):
            if mix[which[i], slot] > 0:
                marks[hand ^ (1 << cards[hand, slot])] = True


@step
def _lay_out(hand: int, cards: Array, place: Array, stride: int, held: Array, offsets: Array) -> None:
    """A hand's cards, and for each how far into the flat grid it is to the hand without that card."""
    for slot in range(len(held)):
        held[slot] = cards[hand, slot]
        offsets[slot] = place[np.uint64(hand ^ (1 << cards[hand, slot]))] * stride


@kernel
def spread(
    positions: tuple[Array, Array, Array],
    chances: Array,
    my_mixing: tuple[Array, Array],
    their_mixing: tuple[Array, Array],
    cards: Array,
    size: int,
    links: tuple[Array, Array, Array, Array],
    grid: Array,
) -> float:
    """Add each position's chance to the positions that it leads to. Returns my expected gain in the round."""
    stakes, mine, theirs = positions
    (my_which, my_mix), (their_which, their_mix) = my_mixing, their_mixing
    next_stakes, swings, my_place, their_place = links
    flat, planes = grid.ravel(), (next_stakes * grid[0].size).astype(np.uint64)
    bids, replies, rows, columns = np.empty((4, size), np.uint64)
    gain = 0.0
    for i in range(len(mine)):
        at, x, y = stakes[i], my_mix[my_which[i]], their_mix[their_which[i]]
        if i == 0 or mine[i] != mine[i - 1]:
            _lay_out(mine[i], cards, my_place, grid.shape[2], bids, rows)
        _lay_out(theirs[i], cards, their_place, 1, replies, columns)
        for b in range(size):
            if y[b] > 0:
                reached, reply, column, swing = chances[i] * y[b], replies[b], columns[b], 0.0
                for a in range(size):
                    outcome = np.uint64(bids[a] >= reply) + np.uint64(bids[a] > reply)
                    flat[planes[at, outcome] + rows[a] + column] += reached * x[a]
                    swing += x[a] * swings[at, outcome]
                gain += reached * swing
    return gain


@kernel
def best_bids(
    positions: tuple[Array, Array, Array],
    their_mixing: tuple[Array, Array],
    cards: Array,
    size: int,
    links: tuple[Array, Array, Array, Array],
    grid: Array,
) -> tuple[Array, Array]:
    """For each position, my best card and its value: the round's swing plus the grid's value."""
    stakes, mine, theirs = positions
    which, mix = their_mixing
    next_stakes, swings, my_place, their_place = links
    flat, planes = grid.ravel(), (next_stakes * grid[0].size).astype(np.uint64)
    bids, replies, rows, columns = np.empty((4, size), np.uint64)
    best, values = np.empty(len(mine), np.uint8), np.empty(len(mine))
    for i in range(len(mine)):
        at, y = stakes[i], mix[which[i]]
        if i == 0 or mine[i] != mine[i - 1]:
            _lay_out(mine[i], cards, my_place, grid.shape[2], bids, rows)
        _lay_out(theirs[i], cards, their_place, 1, replies, columns)
        value, choice = -np.inf, 0
        for a in range(size):
            worth = 0.0
            for b in range(size):
                outcome = np.uint64(bids[a] >= replies[b]) + np.uint64(bids[a] > replies[b])
                worth += y[b] * (swings[at, outcome] + flat[planes[at, outcome] + rows[a] + columns[b]])
            if worth > value:
                value, choice = worth, a
        best[i], values[i] = bids[choice] + 1, value
    return best, values

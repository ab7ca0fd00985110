"""Matchups: two hands reduced to the order of their cards, and numbered without a search.

    card    1 2 . 4 . . 7 . 9
    mine      x   x         x
    theirs  x     x     x          ->  B A T B A

Swapping seats swaps A and B, and only the form whose highest unshared card is a B is kept. Matchups of one hand size
are numbered by their count of As, then by where the Ts are, then by the pattern of As and Bs. No number depends on
the deck, so a smaller deck's matchups are the first of a larger deck's.
"""

from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.cards import MAX_CARDS
from gops_solver.matrix.jit import kernel, step
from gops_solver.matrix.lanes import Array

# A cell of a matchup's matrix is `child * 8 + move`, where a move is 1 + won, plus SWAPPED if the child is mirrored.
SWAPPED = 3
MOVES = 6


def _ranks_among_equal_counts() -> NDArray[np.uint16]:
    masks, ranks = np.arange(1 << MAX_CARDS), np.zeros(1 << MAX_CARDS, np.uint16)
    counts = np.bitwise_count(masks)
    for count in range(MAX_CARDS + 1):
        ranks[counts == count] = np.arange(comb(MAX_CARDS, count))
    return ranks


def _squeezed_bytes() -> NDArray[np.uint8]:
    kept, bits = np.ogrid[:256, :256]
    moved = [((kept & bits) >> at & 1) << np.bitwise_count(kept & (1 << at) - 1) for at in range(8)]
    return np.array(moved, np.uint8).sum(axis=0, dtype=np.uint8)  # type: ignore[no-any-return]


_SQUEEZED, _BITS_IN = _squeezed_bytes(), np.bitwise_count(np.arange(256)).astype(np.int64)
_SIZES = range(MAX_CARDS + 1)
_RANK = _ranks_among_equal_counts()
_PATTERNS = np.array([(comb(2 * a, a) + 1) // 2 for a in _SIZES])

COUNTS = np.array([[comb(k + a, 2 * a) * _PATTERNS[a] * (k + a <= MAX_CARDS) for a in _SIZES] for k in _SIZES])
"""COUNTS[k, a]: the matchups of k cards a side with a letters A."""

_FIRST = COUNTS.cumsum(axis=1) - COUNTS


@step
def _squeeze(bits: int, kept: int) -> tuple[int, int]:
    """The bits at the kept places of a 16-bit mask, moved together; and the count of those places."""
    low, high = kept & 255, kept >> 8 & 255
    squeezed = np.int64(_SQUEEZED[low, bits & 255]) | np.int64(_SQUEEZED[high, bits >> 8 & 255]) << _BITS_IN[low]
    return squeezed, _BITS_IN[low] + _BITS_IN[high]


@step
def locate(mine: int, theirs: int, k: int) -> tuple[int, bool, int]:
    """For two hands of k cards as bit masks: their matchup's number, whether it is mirrored, and its length."""
    shared, length = _squeeze(mine & theirs, mine | theirs)
    pattern, unshared = _squeeze(mine & ~theirs, mine ^ theirs)
    swapped = 2 * pattern >= 1 << unshared
    if swapped:
        pattern ^= (1 << unshared) - 1
    a = unshared >> 1
    return _FIRST[k, a] + np.int64(_RANK[shared]) * _PATTERNS[a] + np.int64(_RANK[pattern]), swapped, length


@step
def _distinct_bids(hand: int, other: int, bids: Array) -> int:
    """List a hand's cards as bits, but only the first of a run with none of the other's: the rest play the same."""
    count, in_run = 0, False
    for card in range(MAX_CARDS):
        bit = 1 << card
        if hand & bit and (other & bit or not in_run):
            bids[count] = bit
            count += 1
        if (hand | other) & bit:
            in_run = not other & bit
    return count


@kernel
def _expand(hands: Array, k: int, shapes: Array, cells: Array, examples: Array) -> None:
    """Fill each matchup's shape and cells, and note a pair of hands for every child by its number."""
    rows, columns = np.zeros(MAX_CARDS, np.int64), np.zeros(MAX_CARDS, np.int64)
    for at in range(len(hands)):
        mine, theirs = hands[at, 0], hands[at, 1]
        m, n = _distinct_bids(mine, theirs, rows), _distinct_bids(theirs, mine, columns)
        shapes[at, 0], shapes[at, 1] = m, n
        for i in range(m):
            for j in range(n):
                bid, reply = rows[i], columns[j]
                child, swapped, _ = locate(mine ^ bid, theirs ^ reply, k - 1)
                cells[at, i, j] = child * 8 + 1 + (bid > reply) - (bid < reply) + SWAPPED * swapped
                examples[child, int(swapped)], examples[child, 1 - swapped] = mine ^ bid, theirs ^ reply


@dataclass(frozen=True, eq=False)
class Matchups:
    """The matchups of one layer that a root can reach, in the order of their numbers."""

    numbers: NDArray[np.int64]
    ties: NDArray[np.int64]
    """The most ties on the way here: each tie shortens a matchup by a letter. It never rises along the layer."""
    shapes: NDArray[np.int64]
    cells: NDArray[np.uint32]
    """Children are given by their place in the layer below."""


def matchup_layers(mine: int, theirs: int) -> list[Matchups]:
    """The layers under a pair of hands, by hand size."""
    size, length = mine.bit_count(), (mine | theirs).bit_count()
    if mine & ~theirs > theirs & ~mine:
        mine, theirs = theirs, mine
    hands, numbers, layers = np.array([[mine, theirs]], np.int64), np.zeros(1, np.int64), []
    for k in range(size, -1, -1):
        ties = length - np.bitwise_count(hands[:, 0] | hands[:, 1]).astype(np.int64)
        shapes, cells = np.zeros((len(hands), 2), np.int64), np.zeros((len(hands), k, k), np.uint32)
        layers.append(Matchups(numbers, ties, shapes, cells))
        if k:
            examples = np.full((COUNTS[k - 1, : length - k + 2].sum(), 2), -1, np.int64)
            _expand(hands, k, shapes, cells, examples)
            reached = examples[:, 0] >= 0
            numbers = np.flatnonzero(reached)
            hands = examples[numbers]
            if not reached.all():
                cells[:] = (reached.cumsum() - 1).clip(0)[cells >> 3] * 8 + (cells & 7)
    return layers[::-1]

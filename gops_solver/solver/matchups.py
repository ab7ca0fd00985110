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
from gops_solver.game.scoring import OUTCOMES
from gops_solver.matrix.jit import lean_kernel, step
from gops_solver.matrix.lanes import Array

# A cell of a matchup's matrix is `child << MOVE_BITS | move`. The child is the matchup that the two bids leave. The
# move is the place of their outcome in `scoring.OUTCOMES`, plus SWAPPED if the child is kept with the seats swapped.
MOVE_BITS = 3
MOVE_MASK = (1 << MOVE_BITS) - 1
SWAPPED = len(OUTCOMES)
MOVES = 2 * SWAPPED


def _ranks_among_equal_counts() -> NDArray[np.uint16]:
    """For each bit mask, how many smaller ones have as many bits set."""
    counts = np.bitwise_count(np.arange(1 << MAX_CARDS))
    ranks = np.zeros(1 << MAX_CARDS, np.uint16)
    for count in range(MAX_CARDS + 1):
        ranks[counts == count] = np.arange(comb(MAX_CARDS, count))
    return ranks


def _squeezed_bytes() -> NDArray[np.uint8]:
    """[kept, bits]: the bits at the kept places of a byte, moved together."""
    kept, bits = np.ogrid[:256, :256]
    squeezed = np.zeros((256, 256), np.int64)
    for place in range(8):
        kept_below = np.bitwise_count(kept & ((1 << place) - 1))
        squeezed |= ((kept & bits) >> place & 1) << kept_below
    return squeezed.astype(np.uint8)


_SQUEEZED = _squeezed_bytes()
_BITS_IN = np.bitwise_count(np.arange(256)).astype(np.int64)
_RANK = _ranks_among_equal_counts()
_SIZES = range(MAX_CARDS + 1)
_PATTERNS = np.array([(comb(2 * a, a) + 1) // 2 for a in _SIZES])  # of a As and a Bs, with a B highest

COUNTS = np.array([[comb(k + a, 2 * a) * _PATTERNS[a] * (k + a <= MAX_CARDS) for a in _SIZES] for k in _SIZES])
"""COUNTS[k, a]: the matchups of k cards a side with a letters A."""

_FIRST = COUNTS.cumsum(axis=1) - COUNTS


@step
def _squeeze(bits: int, kept: int) -> tuple[int, int]:
    """The bits at the kept places of a 16-bit mask, moved together; and the count of those places."""
    kept_low = kept & 255
    kept_high = kept >> 8 & 255
    low = np.int64(_SQUEEZED[kept_low, bits & 255])
    high = np.int64(_SQUEEZED[kept_high, bits >> 8 & 255])
    return low | high << _BITS_IN[kept_low], _BITS_IN[kept_low] + _BITS_IN[kept_high]


@step
def locate(mine: int, theirs: int, k: int) -> tuple[int, bool, int]:
    """For two hands of k cards as bit masks: their matchup's number, whether it is mirrored, and its length."""
    shared, length = _squeeze(mine & theirs, mine | theirs)
    pattern, unshared = _squeeze(mine & ~theirs, mine ^ theirs)
    swapped = 2 * pattern >= 1 << unshared
    if swapped:
        pattern ^= (1 << unshared) - 1
    a = unshared >> 1
    number = _FIRST[k, a] + np.int64(_RANK[shared]) * _PATTERNS[a] + np.int64(_RANK[pattern])
    return number, swapped, length


@step
def _distinct_bids(hand: int, other: int, bids: Array) -> int:
    """List a hand's cards as bits, but only the first of a run with none of the other's: the rest play the same."""
    count = 0
    in_run = False
    for card in range(MAX_CARDS):
        bit = 1 << card
        if hand & bit and (other & bit or not in_run):
            bids[count] = bit
            count += 1
        if (hand | other) & bit:
            in_run = not other & bit
    return count


@lean_kernel
def _expand(hands: Array, k: int, shapes: Array, cells: Array, examples: Array, room: Array) -> None:
    """Fill each matchup's shape and cells, and note a pair of hands for every child by its number."""
    bids = room[0]
    replies = room[1]
    for at in range(len(hands)):
        mine = hands[at, 0]
        theirs = hands[at, 1]
        shapes[at, 0] = _distinct_bids(mine, theirs, bids)
        shapes[at, 1] = _distinct_bids(theirs, mine, replies)
        for i in range(shapes[at, 0]):
            for j in range(shapes[at, 1]):
                my_rest = mine ^ bids[i]
                their_rest = theirs ^ replies[j]
                child, swapped, _ = locate(my_rest, their_rest, k - 1)
                move = 1 + np.sign(bids[i] - replies[j]) + SWAPPED * swapped
                cells[at, i, j] = child << MOVE_BITS | move
                examples[child, int(swapped)] = my_rest
                examples[child, 1 - swapped] = their_rest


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
    length = (mine | theirs).bit_count()
    if mine & ~theirs > theirs & ~mine:
        mine, theirs = theirs, mine
    hands = np.array([[mine, theirs]], np.int64)
    numbers = np.zeros(1, np.int64)
    layers = []
    for k in range(mine.bit_count(), -1, -1):
        ties = length - np.bitwise_count(hands[:, 0] | hands[:, 1]).astype(np.int64)
        shapes = np.zeros((len(hands), 2), np.int64)
        cells = np.zeros((len(hands), k, k), np.uint32)
        layers.append(Matchups(numbers, ties, shapes, cells))
        if k == 0:
            break

        possible = COUNTS[k - 1, : length - k + 2].sum()
        examples = np.full((possible, 2), -1, np.int64)
        _expand(hands, k, shapes, cells, examples, room=np.empty((2, MAX_CARDS), np.int64))
        reached = examples[:, 0] >= 0
        numbers = np.flatnonzero(reached)
        hands = examples[numbers]
        if not reached.all():
            places = (reached.cumsum() - 1).clip(0)
            cells[:] = places[cells >> MOVE_BITS] << MOVE_BITS | cells & MOVE_MASK
    return layers[::-1]

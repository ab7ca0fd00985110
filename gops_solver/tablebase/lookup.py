"""Payoff matrices of real positions, read from the values one layer below."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from gops_solver.game.arrays import Ints
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import settle_duel
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.jit import kernel
from gops_solver.matrix.lanes import Array
from gops_solver.solver.blocks import Block, final_block, look_up
from gops_solver.solver.matchups import locate

# The columns of an array of positions. Hands are bit masks, and the stake is what the round's winner gains.
MINE, THEIRS, LEAD, STAKE, SHOWING, POT = range(6)

_EVERY_MATCHUP = np.zeros(0, np.int64)


class Values(NamedTuple):
    """Solved values: a stored table's, or those under one position."""

    block: Callable[[int, int], tuple[Block, float] | None]
    length: int
    """The number of different cards in the hands at their root."""
    numbers: Mapping[int, Ints] = {}
    """By layer, the matchup that each row is for. A whole game needs none: there the row is the matchup's number."""


@kernel
def _fill(positions: Array, won: Block, tied: Block, length: int, numbers: Array, out: Array) -> None:
    """`won` serves the rounds that either side wins, since those leave the same purse."""
    k, for_points = out.shape[1], len(won.ties) == 0
    for at in range(len(positions)):
        mine, theirs, bids = positions[at, MINE], positions[at, THEIRS], positions[at, MINE]
        for i in range(k):
            bid, replies = 1 << trailing_zeros(bids), theirs
            bids ^= bid
            for j in range(k):
                reply = 1 << trailing_zeros(replies)
                replies ^= reply
                number, swapped, letters = locate(mine ^ bid, theirs ^ reply, k - 1)
                row = int(np.searchsorted(numbers, number)) if len(numbers) else number
                if len(numbers) and (row == len(numbers) or numbers[row] != number):
                    out[at, i, j] = np.nan  # the root of these values does not lead to this matchup
                    continue
                side, swing = 1 - 2 * swapped, positions[at, STAKE] * ((bid > reply) - (bid < reply))
                lead = side * (positions[at, LEAD] + swing)
                if bid == reply:
                    rest = look_up(tied, row, length - letters, lead)
                else:
                    rest = look_up(won, row, length - letters, lead)
                out[at, i, j] = side * rest + swing * for_points


def position_columns(rules: Rules, mine: Array, theirs: Array, lead: Array, showing: Array, pot: Array) -> Ints:
    """An array of positions, from numbers or from arrays of them."""
    columns = mine, theirs, lead, settle_duel(rules, 1, showing, pot)[0], showing, pot
    return np.ascontiguousarray(np.array(columns, np.int64).reshape(len(columns), -1).T)


def read_matrices(values: Values, rules: Rules, left: int, positions: Ints, out: Floats) -> float | None:
    """Fill `out` for positions that leave the same purses, and return the cells' error bound.

    `left` is the mask of the prizes that are not showing. A cell that `values` does not hold is NaN; if it does not
    hold the purses at all, the result is None.
    """
    showing, pot = positions[0, SHOWING:].tolist()
    pots = [settle_duel(rules, won, showing, pot)[1] for won in (1, 0)]
    found = {pot: values.block(left, pot) if left else (final_block(rules), 0.0) for pot in {*pots}}
    won, tied = found[pots[0]], found[pots[1]]
    if won is None or tied is None:
        return None
    numbers = values.numbers.get(left.bit_count(), _EVERY_MATCHUP)
    _fill(positions, won[0], tied[0], values.length, numbers, out)
    return max(won[1], tied[1])

"""Payoff matrices of real positions, read from the values one layer below."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game import scoring
from gops_solver.game.arrays import Ints, Positions, card_masks
from gops_solver.game.cards import to_mask
from gops_solver.game.position import Position, require_showing
from gops_solver.game.rules import Rules
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.jit import kernel, step
from gops_solver.matrix.lanes import Array
from gops_solver.solver.blocks import Block, final_block, look_up
from gops_solver.solver.matchups import locate
from gops_solver.tablebase.answers import PayoffMatrix


class SolvedValues(NamedTuple):
    """The values of a stored table, or of the game under one position."""

    block: Callable[[int, int], tuple[Block, float] | None]
    """Gives the block of a prize mask and a pot with its error bound, or None if there is none."""
    root_length: int
    """The number of different cards in the hands at their root. Each tie since has taken one away."""
    numbers: Mapping[int, Ints] = {}
    """By layer, the matchup that each row is for. A whole game needs none: there the row is the matchup's number."""


class _Query(NamedTuple):
    """A position with the rule book's word on its round, so that the kernel needs no rules. Cards are bit masks."""

    mine: scoring.Numbers
    theirs: scoring.Numbers
    lead: scoring.Numbers
    counted_swing: scoring.Numbers
    """What winning the round adds to the lead that counts. Losing it takes as much away."""
    banked_swing: scoring.Numbers
    """What winning the round adds straight to the payoff."""
    prizes_left: scoring.Numbers
    pot_if_won: scoring.Numbers
    """The pot after a round that either side wins."""
    pot_if_tied: scoring.Numbers


Queries = NDArray[Any]
"""A structured array with the fields of `_Query`, and a row for each position."""

_QUERY_TYPE = np.dtype([(name, np.int64) for name in _Query._fields])
_EVERY_MATCHUP = np.zeros(0, np.int64)
_NO_ROW = -1


def _query(rules: Rules, columns: Sequence[scoring.Numbers]) -> _Query:
    """From the columns of `Positions`, or from the same numbers for a single position."""
    mine, theirs, prizes, showing, lead, pot = columns
    swing, pot_if_won = scoring.settle_duel(rules, scoring.WON, showing, pot)
    _, pot_if_tied = scoring.settle_duel(rules, scoring.TIED, showing, pot)
    return _Query(
        mine=mine,
        theirs=theirs,
        lead=lead,
        counted_swing=scoring.counted_lead(rules, swing),
        banked_swing=scoring.banked(rules, swing),
        prizes_left=prizes ^ card_masks(showing),
        pot_if_won=pot_if_won,
        pot_if_tied=pot_if_tied,
    )


def queries_for(positions: Positions, rules: Rules) -> Queries:
    queries = np.empty(positions.size, _QUERY_TYPE)
    for name, column in _query(rules, positions)._asdict().items():
        queries[name] = column
    return queries


@step
def _lowest_card(hand: int) -> int:
    return hand & -hand


@step
def _row_of(number: int, numbers: Array) -> int:
    """The row of a matchup in its blocks, or `_NO_ROW` if their root does not lead to it."""
    if len(numbers) == 0:
        return number
    row = int(np.searchsorted(numbers, number))
    return row if row < len(numbers) and numbers[row] == number else _NO_ROW


@kernel
def _fill(queries: Array, won: Block, tied: Block, root_length: int, numbers: Array, matrices: Array) -> None:
    """`won` serves the rounds that either side wins, since those leave the same purse."""
    k = matrices.shape[1]
    for at in range(len(queries)):
        query = queries[at]
        mine, theirs = query.mine, query.theirs
        bids_left = mine
        for i in range(k):
            bid = _lowest_card(bids_left)
            bids_left ^= bid
            replies_left = theirs
            for j in range(k):
                reply = _lowest_card(replies_left)
                replies_left ^= reply
                number, swapped, length = locate(mine ^ bid, theirs ^ reply, k - 1)
                row = _row_of(number, numbers)
                if row == _NO_ROW:
                    matrices[at, i, j] = np.nan
                    continue
                outcome = (bid > reply) - (bid < reply)
                sign = -1 if swapped else 1
                lead = sign * (query.lead + outcome * query.counted_swing)
                if bid == reply:
                    rest_of_game = look_up(tied, row, root_length - length, lead)
                else:
                    rest_of_game = look_up(won, row, root_length - length, lead)
                matrices[at, i, j] = sign * rest_of_game + outcome * query.banked_swing


def _block(values: SolvedValues, rules: Rules, prizes: int, pot: int) -> tuple[Block, float] | None:
    return values.block(prizes, pot) if prizes else (final_block(rules), 0.0)


def read_matrices(values: SolvedValues, rules: Rules, queries: Queries, matrices: Floats) -> float | None:
    """Fill `matrices` for queries that all leave the same prizes and pots, and return the cells' error bound.

    A cell that `values` does not hold is NaN. If it does not hold the purses at all, the result is None.
    """
    first = _Query._make(queries.item(0))
    won = _block(values, rules, first.prizes_left, first.pot_if_won)
    same_purse = first.pot_if_tied == first.pot_if_won
    tied = won if same_purse else _block(values, rules, first.prizes_left, first.pot_if_tied)
    if won is None or tied is None:
        return None
    won_block, won_bound = won
    tied_block, tied_bound = tied
    numbers = values.numbers.get(first.prizes_left.bit_count(), _EVERY_MATCHUP)
    _fill(queries, won_block, tied_block, values.root_length, numbers, matrices)
    return max(won_bound, tied_bound)


def read_matrix(values: SolvedValues, rules: Rules, position: Position) -> PayoffMatrix | None:
    """A position's payoff matrix, if `values` holds all of its cells."""
    masks = map(to_mask, (position.mine, position.theirs, position.prizes))
    query = _query(rules, (*masks, require_showing(position), position.lead, position.pot))
    k = len(position.prizes)
    matrices = np.empty((1, k, k))
    bound = read_matrices(values, rules, np.array([query], _QUERY_TYPE), matrices)
    if bound is None or math.isnan(matrices.sum()):
        return None
    return PayoffMatrix(matrices[0], bound)

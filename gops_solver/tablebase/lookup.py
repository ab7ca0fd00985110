"""Payoff matrices of real positions, read from the values one layer below."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Bools, Ints, Positions, at_stake, cards_in
from gops_solver.game.rules import Rules
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.jit import inlined, lean_kernel, step
from gops_solver.matrix.lanes import Array
from gops_solver.solver.blocks import Block, look_up, make_block
from gops_solver.solver.matchups import locate
from gops_solver.solver.stakes import prizes_left, purse_key

EVERY_MATCHUP = np.zeros(0, np.int64)
"""In place of the numbers of a layer's matchups: in a whole game, a matchup's row is its number."""

_ABSENT = -1


class Blocks(NamedTuple):
    """Many blocks of one layer, as parts of the same five arrays, so that one call of a kernel can read them all."""

    purses: Ints
    """The key of each block's purse, rising."""
    starts: Ints
    """[block, field]: where its part of each array begins."""
    ends: Ints
    arrays: Block
    error_bound: float

    @classmethod
    def joined(cls, layer: Mapping[tuple[int, int], tuple[Block, float]]) -> "Blocks":
        """From each block with its error bound, by prize mask and pot."""
        purses = sorted(layer, key=lambda purse: purse_key(*purse))
        blocks = [layer[purse][0] for purse in purses]
        lengths = np.array([[len(array) for array in block] for block in blocks], np.int64)
        ends = lengths.cumsum(axis=0)
        arrays = dict(zip(Block._fields, map(np.concatenate, zip(*blocks, strict=True)), strict=True))
        keys = np.array([purse_key(*purse) for purse in purses], np.int64)
        return cls(keys, ends - lengths, ends, make_block(**arrays), max(bound for _, bound in layer.values()))

    def at(self, place: int) -> Block:
        arrays: Sequence[Array] = self.arrays
        parts = zip(arrays, self.starts[place], self.ends[place], strict=True)
        return Block._make(array[start:end] for array, start, end in parts)


class _Query(NamedTuple):
    """A position with the rule book's word on its round, so that the kernel needs no rules. Cards are bit masks."""

    mine: scoring.Numbers
    theirs: scoring.Numbers
    lead: scoring.Numbers
    counted_swing: scoring.Numbers
    """What winning the round adds to the lead that counts. Losing it takes as much away."""
    banked_swing: scoring.Numbers
    """What winning the round adds straight to the payoff."""
    purse_if_won: scoring.Numbers
    """The key of the purse after a round that either side wins."""
    purse_if_tied: scoring.Numbers


_QUERY_TYPE = np.dtype([(name, np.int64) for name in _Query._fields])


def _query(rules: Rules, columns: Sequence[scoring.Numbers]) -> _Query:
    mine, theirs, prizes, showing, lead, pot = columns
    stake = at_stake(rules, showing, pot)
    swing, pot_if_won = scoring.settle_duel(rules, scoring.WON, stake)
    _, pot_if_tied = scoring.settle_duel(rules, scoring.TIED, stake)
    left = prizes_left(rules, prizes, showing)
    return _Query(
        mine=mine,
        theirs=theirs,
        lead=lead,
        counted_swing=scoring.counted_lead(rules, swing),
        banked_swing=scoring.banked(rules, swing),
        purse_if_won=purse_key(left, pot_if_won),
        purse_if_tied=purse_key(left, pot_if_tied),
    )


def _queries(positions: Positions, rules: Rules) -> Ints:
    """A column for each field of `_Query`."""
    if positions.size == 1:  # plain numbers are several times as quick as arrays of one
        return np.array([_query(rules, [column.item() for column in positions])], np.int64)
    return np.column_stack(_query(rules, positions))


def after_every_pair_of_bids(positions: Positions, rules: Rules) -> Positions:
    """The cells of these positions' matrices, in reading order. Their leads are the change that counts or is banked."""
    mine = cards_in(positions.mine, rules).astype(np.int64)
    theirs = cards_in(positions.theirs, rules).astype(np.int64)
    k = mine.shape[1]
    rows = np.arange(positions.size).repeat(k * k)
    my_bids = mine.repeat(k, axis=1).ravel()
    their_bids = np.tile(theirs, k).ravel()
    return positions.with_counted_lead(rules).take(rows).after_bids(rules, my_bids, their_bids)


class Lookup:
    """Positions with equally many cards and a prize showing, and the matrices that have been found for them so far."""

    def __init__(self, positions: Positions, rules: Rules) -> None:
        queries = _queries(positions, rules)
        self.positions = positions
        self.rules = rules
        self.purses = queries[:, -2:]
        """The keys of the two purses that each position reads. Both have the same prizes."""
        self.hand_size = positions.prizes.item(0).bit_count()
        self.matrices = np.empty((positions.size, self.hand_size, self.hand_size))
        self.errors = np.full(positions.size, np.nan)
        """How far each matrix's cells may be off, or NaN while it is missing."""
        self.sources = np.empty(positions.size, object)
        """The name of the source of each matrix."""
        self._queries = queries.view(_QUERY_TYPE).ravel()
        self.missing: Ints = self.purses[:, 0].argsort()
        """The rows that have no matrix yet, in the order of the purses that they read."""

    def fill(self, rows: int | Ints, matrices: Floats, error: float) -> None:
        self.matrices[rows] = matrices
        self.errors[rows] = error
        self._note_found()

    def forget(self, row: int) -> None:
        """Have a row missing again, when no other is."""
        self.errors[row] = np.nan
        self.missing = np.array([row])

    def read(self, rows: Ints, blocks: Blocks, root_length: int, numbers: Ints = EVERY_MATCHUP) -> int:
        """Fill those of these rows whose cells are all in `blocks`, and count them.

        `root_length` is the number of different cards in the hands at the root of their solve, and `numbers` has the
        matchup that each row of a block is for.
        """
        found = _fill(self._queries, rows, blocks, root_length, numbers, self.matrices, self.errors)
        if found:
            self._note_found()
        return found

    def _note_found(self) -> None:
        self.missing = self.missing[np.isnan(self.errors[self.missing])]


def need_no_values(lookup: Lookup, rules: Rules) -> Bools:
    """The positions in their last round, and those whose lead is out of reach."""
    return lookup.positions.decided(rules) | (lookup.hand_size == 1)


def read_rule_book(rules: Rules, lookup: Lookup) -> None:
    rows = lookup.missing
    rows = rows[need_no_values(lookup, rules)[rows]]
    if rows.size:
        leads = after_every_pair_of_bids(lookup.positions.take(rows), rules).lead
        lookup.fill(rows, scoring.payoff(rules, leads).reshape(-1, lookup.hand_size, lookup.hand_size), error=0)


@step
def _lowest_card(hand: int) -> int:
    return hand & -hand


@step
def _place_of(wanted: int, rising: Array) -> int:
    place = int(np.searchsorted(rising, wanted))
    return place if place < len(rising) and rising[place] == wanted else _ABSENT


@inlined
def _block_at(blocks: Blocks, place: int) -> Block:
    arrays, starts, ends = blocks.arrays, blocks.starts[place], blocks.ends[place]
    return Block(
        arrays[0][starts[0] : ends[0]],
        arrays[1][starts[1] : ends[1]],
        arrays[2][starts[2] : ends[2]],
        arrays[3][starts[3] : ends[3]],
        arrays[4][starts[4] : ends[4]],
    )


@inlined
def _fill_matrix(query: _Query, won: Block, tied: Block, root_length: int, numbers: Array, matrix: Array) -> bool:
    """Whether every cell was found. `won` serves the rounds that either side wins, since those leave the same purse."""
    k = len(matrix)
    total = 0.0  # a single NaN shows in it
    bids_left = query.mine
    for i in range(k):
        bid = _lowest_card(bids_left)
        bids_left ^= bid
        replies_left = query.theirs
        for j in range(k):
            reply = _lowest_card(replies_left)
            replies_left ^= reply
            number, swapped, length = locate(query.mine ^ bid, query.theirs ^ reply, k - 1)
            row = _place_of(number, numbers) if len(numbers) else number
            if row == _ABSENT:
                return False
            outcome = (bid > reply) - (bid < reply)
            sign = -1 if swapped else 1
            lead = sign * (query.lead + outcome * query.counted_swing)
            if bid == reply:
                rest_of_game = look_up(tied, row, root_length - length, lead)
            else:
                rest_of_game = look_up(won, row, root_length - length, lead)
            matrix[i, j] = sign * rest_of_game + outcome * query.banked_swing
            total += rest_of_game
    return not np.isnan(total)


@lean_kernel
def _fill(
    queries: Array, rows: Array, blocks: Blocks, root_length: int, numbers: Array, matrices: Array, errors: Array
) -> int:
    found = 0
    for row in rows:
        query = queries[row]
        won = _place_of(query.purse_if_won, blocks.purses)
        tied = _place_of(query.purse_if_tied, blocks.purses)
        if won == _ABSENT or tied == _ABSENT:
            continue
        if _fill_matrix(query, _block_at(blocks, won), _block_at(blocks, tied), root_length, numbers, matrices[row]):
            errors[row] = blocks.error_bound
            found += 1
    return found

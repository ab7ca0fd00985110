"""The equilibria of many positions at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gops_solver.game.arrays import Bools, Ints, Positions
from gops_solver.game.rules import Rules
from gops_solver.matrix.certificate import ROUNDING
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import solve_games
from gops_solver.matrix.jit import kernel
from gops_solver.matrix.lanes import Array
from gops_solver.solver.stakes import purse_key
from gops_solver.tablebase.answers import Probes, Strategy
from gops_solver.tablebase.lookup import Queries, SolvedValues, queries_for, read_matrices

_MATRICES_AT_ONCE = 16_384  # this bounds the memory that a batch takes


def hand_sizes(positions: Positions) -> Ints:
    return np.bitwise_count(positions.prizes).astype(np.int64)


def _purses_left(queries: Queries) -> Ints:
    """Queries with equal keys read the same blocks."""
    keys: Ints = purse_key(queries["prizes_left"], queries["pot_if_tied"])
    return keys


def _are_incomplete(matrices: Floats) -> Bools:
    incomplete: Bools = np.isnan(matrices.sum(axis=(1, 2)))
    return incomplete


def _read_all(sources: Sequence[SolvedValues], rules: Rules, queries: Queries, k: int) -> tuple[Floats, float]:
    """Each query's matrix from the first source that holds it, or else one with a NaN; and their error bound.

    The queries are for `k` cards a hand, and are sorted by the purses that they leave.
    """
    matrices = np.zeros((len(queries), k, k))
    matrices[:, 0, 0] = np.nan
    bound = 0.0
    if not sources:
        return matrices, bound

    purse_changes = (np.flatnonzero(np.diff(_purses_left(queries))) + 1).tolist()
    for start, stop in pairwise([0, *purse_changes, len(queries)]):
        purse_bound = read_matrices(sources[0], rules, queries[start:stop], matrices[start:stop])
        bound = max(bound, purse_bound or 0.0)

    if len(sources) > 1 and (missing := _are_incomplete(matrices)).any():
        matrices[missing], later_bound = _read_all(sources[1:], rules, queries[missing], k)
        bound = max(bound, later_bound)
    return matrices, bound


def exact_matrices(positions: Positions, rules: Rules, source: SolvedValues) -> Floats:
    """The matrices of positions with equally many cards. One that the source does not hold has a NaN."""
    queries = queries_for(positions, rules)
    by_purse = _purses_left(queries).argsort()
    matrices, _ = _read_all([source], rules, queries.take(by_purse), int(hand_sizes(positions)[0]))
    return matrices[by_purse.argsort()]


@kernel
def _spread(hands: Array, by_place: Array, rows: Array, by_card: Array) -> None:
    """Copy figures that go by a card's place in its hand to these rows of an array with a column for every card."""
    for at, row in enumerate(rows):
        place = 0
        for card in range(by_card.shape[1]):
            if hands[row] >> card & 1:
                by_card[row, card] = by_place[at, place]
                place += 1


def _groups(positions: Positions, queries: Queries) -> Iterator[tuple[int, Ints]]:
    """The rows that are solved together, after their hand size. Those that read the same blocks are neighbours."""
    sizes = hand_sizes(positions)
    by_purse = _purses_left(queries).argsort()
    for k in np.unique(sizes).tolist():
        rows = by_purse[sizes[by_purse] == k]
        for start in range(0, len(rows), _MATRICES_AT_ONCE):
            yield k, rows[start : start + _MATRICES_AT_ONCE]


def probe_batch(positions: Positions, rules: Rules, sources: Sequence[SolvedValues]) -> Probes:
    """A position that no source holds gets a NaN for its value."""
    shape = positions.size, rules.cards
    values = np.empty(positions.size)
    mine = np.zeros(shape)
    theirs = np.zeros(shape)
    bid_values = np.full(shape, np.nan)
    bound = 0.0

    queries = queries_for(positions, rules)
    for k, rows in _groups(positions, queries):
        matrices, cell_error = _read_all(sources, rules, queries.take(rows), k)
        missing = _are_incomplete(matrices)
        matrices[missing] = 0  # only finite games can be solved
        solved = solve_games(matrices)
        against_their_mix = np.einsum("gij,gj->gi", matrices, solved.column_mixes)

        values[rows] = np.where(missing, np.nan, solved.values)
        _spread(positions.mine, solved.row_mixes, rows, mine)
        _spread(positions.theirs, solved.column_mixes, rows, theirs)
        _spread(positions.mine, against_their_mix, rows, bid_values)
        bound = max(bound, cell_error + solved.gaps.max() + ROUNDING)
    return Probes(values, mine, theirs, bid_values, float(bound))


def _are_among(cards: Ints, larger_set: int) -> Bools:
    among: Bools = cards & ~larger_set == 0
    return among


def _may_follow_the_first(positions: Positions) -> Bools:
    """Which positions have only cards that the first one has, from either seat."""
    mine, theirs, prizes = positions.mine, positions.theirs, positions.prizes
    same_seats = _are_among(mine, mine[0]) & _are_among(theirs, theirs[0])
    other_seats = _are_among(mine, theirs[0]) & _are_among(theirs, mine[0])
    return _are_among(prizes, prizes[0]) & (same_seats | other_seats)


def game_by_game(positions: Positions, rows: Ints) -> Iterator[int]:
    """The rows, each followed by those whose cards are among its own, since its subgame may hold them."""
    largest_first = np.argsort(-hand_sizes(positions)[rows], kind="stable")
    rows = rows[largest_first]
    while len(rows):
        same_game = _may_follow_the_first(positions.take(rows))
        yield from rows[same_game].tolist()
        rows = rows[~same_game]


def _set_cards(by_card: Floats, figures: dict[int, float]) -> None:
    for card, figure in figures.items():
        by_card[card - 1] = figure


def with_strategies(probes: Probes, strategies: Iterable[tuple[int, Strategy]]) -> Probes:
    """Fill in some rows, each from the strategy that is given with it."""
    bound = probes.error_bound
    for row, strategy in strategies:
        probes.values[row] = strategy.value
        _set_cards(probes.mine[row], strategy.mine)
        _set_cards(probes.theirs[row], strategy.theirs)
        _set_cards(probes.bid_values[row], strategy.bid_values)
        bound = max(bound, strategy.error_bound)
    return replace(probes, error_bound=bound)

"""The early rounds of many games at once, with each position's exact matrix from the stored table."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Bools, Ints, Positions
from gops_solver.game.rules import Rules
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import Solved
from gops_solver.tablebase.approximated import HAND_SIZES
from gops_solver.tablebase.lookup import ranks_in
from gops_solver.tablebase.probe import Tablebase

HELD_OUT_ONE_IN = 8

_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)  # the golden ratio's digits, as in Fibonacci hashing
_HALF_A_WORD = np.uint64(32)


class SolvedRound(NamedTuple):
    """A row for each game."""

    size: int
    positions: Positions
    matrices: Floats
    equilibria: Solved


Style = Callable[[SolvedRound], tuple[Floats, Floats]]
"""How both sides play: my mixes and theirs, by a card's place in its hand."""


def is_held_out(positions: Positions, rules: Rules) -> Bools:
    """The positions that only measurements may use. A position and its view from the other seat go together."""
    counted = positions.with_counted_lead(rules)
    held_out: Bools = (_scrambled(counted) + _scrambled(counted.swapped())) % HELD_OUT_ONE_IN == 0
    return held_out


def _scrambled(positions: Positions) -> Ints:
    digest = np.zeros(positions.size, np.uint64)
    for column in positions:
        digest = (digest + column.astype(np.uint64)) * _SCRAMBLER
        digest ^= digest >> _HALF_A_WORD
    return (digest >> _HALF_A_WORD).astype(np.int64)


def drawn_places(mixes: Floats, chance: np.random.Generator) -> Ints:
    passed = mixes.cumsum(axis=1) < chance.random((len(mixes), 1))
    places: Ints = passed[:, :-1].sum(axis=1)  # the last card takes what rounding leaves
    return places


def cards_at(hands: Ints, places: Ints, rules: Rules) -> Ints:
    return ranks_in(hands, rules)[np.arange(len(hands)), places]


def loosened(mixes: Floats, looseness: float | Floats) -> Floats:
    """With this chance, any card is bid instead."""
    return (1 - looseness) * mixes + looseness / mixes.shape[1]


def loose_play(my_looseness: float | Floats, their_looseness: float | Floats) -> Style:
    def mixes(played: SolvedRound) -> tuple[Floats, Floats]:
        equilibria = played.equilibria
        return loosened(equilibria.row_mixes, my_looseness), loosened(equilibria.column_mixes, their_looseness)

    return mixes


def leaning_play(my_leaning: float | Floats, their_leaning: float | Floats) -> Style:
    """Each side bids its highest card e ** leaning times as often as its lowest. That leaves lopsided hands."""

    def leaning_mixes(leaning: float | Floats, played: SolvedRound) -> Floats:
        heights = np.tile(np.linspace(0, 1, played.size), (played.positions.size, 1))
        weights = np.exp(leaning * heights)
        mixes: Floats = weights / weights.sum(axis=1, keepdims=True)
        return mixes

    return lambda played: (leaning_mixes(my_leaning, played), leaning_mixes(their_leaning, played))


def early_rounds(
    table: Tablebase, rules: Rules, games: int, style: Style, chance: np.random.Generator
) -> Iterator[SolvedRound]:
    """The rounds that a model answers."""
    positions = Positions.first(rules, games)
    for size in range(rules.cards, min(HAND_SIZES) - 1, -1):
        showing = cards_at(positions.prizes, chance.integers(size, size=games), rules)
        positions = positions._replace(showing=showing)
        found = table.equilibria(positions)
        equilibria = Solved(found.values, found.errors, found.mine, found.theirs)
        played = SolvedRound(size, positions, found.matrices, equilibria)
        if size in HAND_SIZES:
            yield played

        my_mixes, their_mixes = style(played)
        my_bids = cards_at(positions.mine, drawn_places(my_mixes, chance), rules)
        their_bids = cards_at(positions.theirs, drawn_places(their_mixes, chance), rules)
        positions = positions.after_bids(rules, my_bids, their_bids)

"""States with their values, to train on: exact ones for the lowest layer, and above it from the network below."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed

from gops_solver.approximate.network import States
from gops_solver.game.arrays import Floats, Positions
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import banked
from gops_solver.matrix.games import any_equilibria
from gops_solver.support.progress import silent
from gops_solver.tablebase.lookup import Lookup, after_every_pair_of_bids
from gops_solver.tablebase.subgame import solve_subgame
from training.positions import is_held_out, varied_positions

_LABELS_OF_A_SOLVE = 500
_GAMES_AT_ONCE = 25_000
_CELLS_AT_ONCE = 2**11  # their signals then stay in the processor's cache
_DECIMALS = 6  # single precision has no more

Matrices = Callable[[States], Any]
"""`predicted_matrices` with one network."""


class Labels(NamedTuple):
    states: Positions
    values: Floats


def exact_labels(rules: Rules, hand_size: int, count: int, chance: np.random.Generator) -> Labels:
    """In bulk: a solve from two rounds earlier holds thousands of such states."""
    roots = varied_positions(rules, hand_size + 2, count // _LABELS_OF_A_SOLVE + 1, chance)
    tasks = (
        delayed(_labels_under)(roots.take(slice(row, row + 1)), rules, its_chance)
        for row, its_chance in enumerate(chance.spawn(roots.size))
    )
    first = Parallel()([next(tasks)])  # so that the solver is compiled only once
    return _joined(first + Parallel(n_jobs=-1)(tasks))


def _labels_under(root: Positions, rules: Rules, chance: np.random.Generator) -> Labels:
    positions, _ = after_every_pair_of_bids(root, rules).with_counted_lead(rules).turned_up(rules)
    positions = positions.take(~positions.decided(rules))
    if not positions.size:
        return Labels(positions, np.zeros(0))
    lookup = Lookup(positions, rules)
    solve_subgame(root.at(0, rules), rules, 1, silent).read(lookup)
    assert not lookup.missing.size

    states = after_every_pair_of_bids(positions, rules)
    values = lookup.matrices.ravel() - banked(rules, states.lead)
    rows = chance.integers(states.size, size=_LABELS_OF_A_SOLVE)
    rows = rows[~states.decided(rules)[rows] & ~is_held_out(states.prizes[rows])]
    return Labels(states.take(rows), values[rows])


def labels_from(below: Matrices, rules: Rules, hand_size: int, count: int, chance: np.random.Generator) -> Labels:
    """A state is worth the mean of its games, one for each prize that can show, with their cells from `below`."""

    def label(games: int, its_chance: np.random.Generator) -> Labels:
        positions = varied_positions(rules, hand_size, games, its_chance)
        states, _ = positions._replace(showing=0 * positions.showing).take(~is_held_out(positions.prizes)).distinct()
        shown, _ = states.turned_up(rules)
        return Labels(states, _values(shown, rules, below).reshape(states.size, -1).mean(axis=1))

    batches = np.diff([*range(0, count, _GAMES_AT_ONCE), count]).tolist()
    tasks = map(delayed(label), batches, chance.spawn(len(batches)))
    return _joined(Parallel(n_jobs=-1, prefer="threads")(tasks))


def _values(positions: Positions, rules: Rules, matrices_of: Matrices) -> Floats:
    before_bids = States.before_bids(positions, rules)
    at_once = _CELLS_AT_ONCE // before_bids.mine.shape[1] ** 2
    values = []
    for start in range(0, positions.size, at_once):
        rows = np.arange(start, start + at_once) % positions.size  # JAX would compile again for a shorter part
        matrices = np.asarray(matrices_of(before_bids.take(rows)), float)
        values.append(any_equilibria(matrices.round(_DECIMALS)).values)
    return np.concatenate(values)[: positions.size]


def _joined(parts: list[Labels]) -> Labels:
    return Labels(Positions.joined(*(part.states for part in parts)), np.concatenate([part.values for part in parts]))

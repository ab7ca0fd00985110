"""States with their exact values, to train on."""

from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Positions
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import banked
from gops_solver.matrix.fallback import Floats
from gops_solver.tablebase.approximated import HAND_SIZES
from gops_solver.tablebase.probe import Tablebase
from training.games import (
    SolvedRound,
    Style,
    cards_at,
    drawn_places,
    early_rounds,
    is_held_out,
    leaning_play,
    loose_play,
    loosened,
)

_GAMES_AT_ONCE = 100_000
_LOOSENESSES = (0.0, 0.1, 0.3, 1.0)  # each side of a game has one of these
_LEANINGS = (-30.0, -10.0, -4.0, 4.0, 10.0, 30.0)  # or else one of these
_LEANING_ONE_IN = 4  # of the batches of games
_CELLS_OF_A_POSITION = 4
_LOOSENESS_OF_A_CELL = 0.4  # the cells in the equilibrium's rows or columns decide the mix, but a review reads all


class Samples(NamedTuple):
    states: Positions
    values: Floats


def sample(table: Tablebase, rules: Rules, games: int, chance: np.random.Generator) -> dict[int, Samples]:
    """By the hand size of the positions whose cells they are."""
    parts: dict[int, list[Samples]] = {size: [] for size in HAND_SIZES}
    for batch in range(games // _GAMES_AT_ONCE):
        for played in early_rounds(table, rules, _GAMES_AT_ONCE, _style(batch, chance), chance):
            parts[played.size] += [_a_cell_of_each(played, rules, chance) for _ in range(_CELLS_OF_A_POSITION)]
    return {size: _joined(parts[size]) for size in HAND_SIZES}


def _style(batch: int, chance: np.random.Generator) -> Style:
    each_side_of_each_game = (2, _GAMES_AT_ONCE, 1)
    if batch % _LEANING_ONE_IN == 0:
        return leaning_play(*chance.choice(_LEANINGS, each_side_of_each_game))
    return loose_play(*chance.choice(_LOOSENESSES, each_side_of_each_game))


def _a_cell_of_each(played: SolvedRound, rules: Rules, chance: np.random.Generator) -> Samples:
    positions = played.positions.with_counted_lead(rules)
    rows = drawn_places(loosened(played.equilibria.row_mixes, _LOOSENESS_OF_A_CELL), chance)
    columns = drawn_places(loosened(played.equilibria.column_mixes, _LOOSENESS_OF_A_CELL), chance)
    my_bids = cards_at(positions.mine, rows, rules)
    their_bids = cards_at(positions.theirs, columns, rules)
    states = positions.after_bids(rules, my_bids, their_bids)
    values = played.matrices[np.arange(positions.size), rows, columns] - banked(rules, states.lead)
    wanted = ~is_held_out(positions, rules) & ~states.decided(rules)
    return Samples(states.take(wanted), values[wanted])


def _joined(parts: list[Samples]) -> Samples:
    return Samples(Positions.joined(*(part.states for part in parts)), np.concatenate([part.values for part in parts]))

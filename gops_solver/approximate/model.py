"""A value model: the payoff matrices of the early rounds, from a network for each layer that they read."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gops_solver.approximate.features import features_of, mean_prize
from gops_solver.approximate.network import Inputs, Network, predicted_values
from gops_solver.game import scoring
from gops_solver.game.arrays import Positions
from gops_solver.game.rules import Rules
from gops_solver.matrix.fallback import Floats
from gops_solver.tablebase.lookup import after_every_pair_of_bids

_DECIMALS = 7  # so that the last digits of another machine's arithmetic do not choose another equilibrium


def inputs_of(states: Positions, rules: Rules) -> Inputs:
    return Inputs(features_of(states, rules), features_of(states.swapped(), rules), mean_prize(states, rules))


@dataclass(frozen=True)
class ValueModel:
    rules: Rules
    networks: Mapping[int, Network]
    """By the hand size of the positions whose cells it values."""
    typical_errors: Mapping[int, float]
    """By hand size, the measured mean error of what a bid is worth."""

    def matrices(self, positions: Positions) -> Floats:
        """For positions with equally many cards, and a prize showing."""
        k = int(positions.prizes[0]).bit_count()
        states = after_every_pair_of_bids(positions, self.rules)
        predicted = predicted_values(self.networks[k], inputs_of(states, self.rules), self.rules, np)
        known = scoring.payoff(self.rules, states.lead)
        rest_of_game = np.where(states.decided(self.rules), known, predicted.round(_DECIMALS))
        cells: Floats = rest_of_game + scoring.banked(self.rules, states.lead)
        return cells.reshape(positions.size, k, k)

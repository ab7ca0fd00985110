"""The network that values the states of one layer.

`xp` is NumPy in play and `jax.numpy` in training, so that what is trained is the very function that is shipped.
"""

from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple

from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts


class Dense(NamedTuple):
    weights: Any
    biases: Any


Network = Sequence[Dense]


class Inputs(NamedTuple):
    """A row for each state."""

    from_my_seat: Any
    from_their_seat: Any
    mean_prize: Any


def _strength(network: Network, features: Any, xp: ModuleType) -> Any:
    *hidden, last = network
    signal = features
    for dense in hidden:
        half = (signal @ dense.weights + dense.biases) / 2
        signal = half * (1 + xp.tanh(half))  # SiLU, in a form that cannot overflow
    return (signal @ last.weights + last.biases)[:, 0]


def predicted_values(network: Network, inputs: Inputs, rules: Rules, xp: ModuleType) -> Any:
    """My strength less theirs, so that swapping the seats negates the value whatever the weights are."""
    edge = _strength(network, inputs.from_my_seat, xp) - _strength(network, inputs.from_their_seat, xp)
    return xp.tanh(edge) if lead_counts(rules) else edge * inputs.mean_prize

"""A value model: the payoff matrices of the early rounds, from a network for each layer that they read.

The shipped weights depend on every feature. `xp` is NumPy in play and `jax.numpy` in training, so that what is trained
is the very function that is shipped. A model's file is a NumPy archive of plain arrays, with half-precision weights.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from gops_solver.game import scoring
from gops_solver.game.arrays import Positions, points_in_masks, prizes_at
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.matrix.fallback import Floats
from gops_solver.support.errors import GopsError
from gops_solver.tablebase.approximated import HAND_SIZES
from gops_solver.tablebase.lookup import after_every_pair_of_bids, ranks_in
from gops_solver.tablebase.manifest import table_name

FORMAT_VERSION = 1
"""It rises with any change to the features or the network, since old weights would still give plausible values."""

_SHIPPED = Path(__file__).parent / "models"
_NEAR_PLACES = 2  # cards that stand further apart in their hands seldom compare otherwise than their places do
_PRIZE_SCALE = 4.0  # brings the prizes' features near the size of the others
_USUAL_PRIZE = 7.0
_DECIMALS = 7  # so that the last digits of another machine's arithmetic do not choose another equilibrium


def mean_prize(positions: Positions, rules: Rules) -> Floats:
    """The unit of points: with every prize, the lead and the pot doubled, a game is the same game."""
    mean: Floats = points_in_masks(rules, positions.prizes) / np.bitwise_count(positions.prizes)
    return mean


def features_of(positions: Positions, rules: Rules) -> Floats:
    """A row for each of these positions, which have equally many cards."""
    return np.hstack([*_matchup_features(positions, rules), *_stakes_features(positions, rules)])


def _matchup_features(positions: Positions, rules: Rules) -> list[Floats]:
    """How the hands compare, less how two equal hands would. The ranks themselves do not matter."""
    mine = ranks_in(positions.mine, rules).astype(np.int8)
    theirs = ranks_in(positions.theirs, rules).astype(np.int8)
    places = np.arange(mine.shape[1], dtype=np.int8)
    outcomes = np.sign(mine[:, :, None] - theirs[:, None, :])
    edges = outcomes - np.sign(places[:, None] - places)
    is_near = abs(places[:, None] - places) <= _NEAR_PLACES
    ties = outcomes == scoring.TIED
    return [edges.sum(axis=2) / 2, edges.sum(axis=1) / 2, ties.any(axis=2), ties.any(axis=1), edges[:, is_near]]


def _stakes_features(positions: Positions, rules: Rules) -> list[Floats]:
    unit = mean_prize(positions, rules)
    prizes = prizes_at(rules, ranks_in(positions.prizes, rules)) / unit[:, None]
    even_prizes = np.linspace(0, 2, prizes.shape[1] + 2)[1:-1]
    columns = [positions.pot / unit]
    if scoring.lead_counts(rules):
        # Points are whole, so the size of one point and the parity of the margin bear on the chance of a draw.
        points_left = points_in_masks(rules, positions.prizes) + positions.pot
        columns += [positions.lead / unit, _USUAL_PRIZE / unit - 1, (points_left + positions.lead) % 2]
    return [_PRIZE_SCALE * (prizes - even_prizes), np.column_stack(columns)]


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


def shipped_path(rules: Rules) -> Path:
    return _SHIPPED / f"{table_name(rules)}.npz"


@cache
def shipped_model(rules: Rules) -> ValueModel:
    return read_model(shipped_path(rules), rules)


def write_model(path: Path, model: ValueModel) -> None:
    arrays: dict[str, Any] = {"version": np.array(FORMAT_VERSION)}
    for size, network in model.networks.items():
        arrays[f"{size}.typical_error"] = np.array(model.typical_errors[size])
        arrays[f"{size}.depth"] = np.array(len(network))
        for place, dense in enumerate(network):
            arrays[f"{size}.weights.{place}"] = np.asarray(dense.weights, np.float16)
            arrays[f"{size}.biases.{place}"] = np.asarray(dense.biases, np.float32)
    np.savez_compressed(path, **arrays)


def read_model(path: Path, rules: Rules) -> ValueModel:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            if arrays["version"] != FORMAT_VERSION:
                raise GopsError(f"{path} belongs to another release of gops. Install gops again.")
            networks = {size: _network(arrays, size) for size in HAND_SIZES}
            typical_errors = {size: arrays[f"{size}.typical_error"].item() for size in HAND_SIZES}
    except (OSError, EOFError, KeyError, ValueError, BadZipFile, zlib.error) as error:
        raise GopsError(f"The model {path} is missing or damaged. Install gops again.") from error
    return ValueModel(rules, networks, typical_errors)


def _network(arrays: NpzFile, size: int) -> Network:
    return [
        Dense(arrays[f"{size}.weights.{place}"].astype(float), arrays[f"{size}.biases.{place}"].astype(float))
        for place in range(arrays[f"{size}.depth"])
    ]

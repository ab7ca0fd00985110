"""A value model: a network for each of the early rounds, its file, and how far off it has been measured to be.

A model's file is a NumPy archive of plain arrays, with half-precision weights.
"""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from gops_solver.approximate.network import Dense, Network, States, predicted_matrices
from gops_solver.game.arrays import Floats, Positions
from gops_solver.game.rules import Rules
from gops_solver.support.errors import GopsError
from gops_solver.tablebase.approximated import has_model, model_name

FORMAT_VERSION = 1
"""It rises with any change to the features or the network, since old weights would still give plausible values."""

_SHIPPED = Path(__file__).parent / "models"
TYPICAL_ERRORS = _SHIPPED / "typical-errors.json"
"""By model, deck size and hand size, the measured mean error of what a bid is worth."""

_POSITIONS_AT_ONCE = 16  # their signals then stay in the processor's cache
_DECIMALS = 7  # so that the last digits of another machine's arithmetic do not choose another equilibrium


@dataclass(frozen=True)
class ValueModel:
    networks: Mapping[int, Network]
    """By the hand size of the positions whose cells it values."""

    def matrices(self, positions: Positions, rules: Rules) -> Floats:
        """For positions with equally many cards, and a prize showing."""
        network = self.networks[int(positions.prizes[0]).bit_count()]
        starts = range(0, positions.size, _POSITIONS_AT_ONCE)
        parts = (States.before_bids(positions.take(slice(at, at + _POSITIONS_AT_ONCE)), rules) for at in starts)
        matrices: Floats = np.concatenate([predicted_matrices(network, part, rules, np) for part in parts])
        return matrices.round(_DECIMALS)


@cache
def measured_errors(rules: Rules) -> dict[int, float]:
    """By hand size, for the sizes that have been solved."""
    by_size = json.loads(TYPICAL_ERRORS.read_text(encoding="ascii"))[model_name(rules)][str(rules.cards)]
    return {int(size): error for size, error in by_size.items()}


def typical_error(rules: Rules, hand_size: int) -> float:
    """Above the hands that were measured, it is estimated as that of the largest. Errors fall as hands grow."""
    measured = measured_errors(rules)
    return measured[min(hand_size, max(measured))]


def error_estimated_above(rules: Rules) -> int | None:
    """The largest hand whose error is measured, if a model answers for larger ones too."""
    if not has_model(rules):
        return None
    largest_answered = min(max(read_model(shipped_path(rules)).networks), rules.cards)
    largest_measured = max(measured_errors(rules))
    return largest_measured if largest_measured < largest_answered else None


def shipped_path(rules: Rules) -> Path:
    return _SHIPPED / f"{model_name(rules)}.npz"


def write_model(path: Path, model: ValueModel) -> None:
    arrays: dict[str, Any] = {"version": np.array(FORMAT_VERSION)}
    for size, network in model.networks.items():
        arrays[f"{size}.depth"] = np.array(len(network))
        for place, dense in enumerate(network):
            arrays[f"{size}.weights.{place}"] = np.asarray(dense.weights, np.float16)
            arrays[f"{size}.biases.{place}"] = np.asarray(dense.biases, np.float32)
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)


@cache
def read_model(path: Path) -> ValueModel:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            if arrays["version"] != FORMAT_VERSION:
                raise GopsError(f"{path} belongs to another release of gops. Install gops again.")
            sizes = [int(name.removesuffix(".depth")) for name in arrays if name.endswith(".depth")]
            return ValueModel({size: _network(arrays, size) for size in sizes})
    except (OSError, EOFError, KeyError, ValueError, BadZipFile, zlib.error) as error:
        raise GopsError(f"The model {path} is missing or damaged. Install gops again.") from error


def _network(arrays: NpzFile, size: int) -> Network:
    return [
        Dense(arrays[f"{size}.weights.{place}"].astype(float), arrays[f"{size}.biases.{place}"].astype(float))
        for place in range(arrays[f"{size}.depth"])
    ]

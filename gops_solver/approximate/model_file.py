"""The shipped models' files: NumPy archives of plain arrays, with the weights in half precision."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from gops_solver.approximate.model import ValueModel
from gops_solver.approximate.network import Dense, Network
from gops_solver.game.rules import Rules
from gops_solver.support.errors import GopsError
from gops_solver.tablebase.approximated import HAND_SIZES
from gops_solver.tablebase.manifest import table_name

FORMAT_VERSION = 1
"""It rises with any change to the features or the network, since old weights would still give plausible values."""

_SHIPPED = Path(__file__).parent / "models"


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

"""The labels that a model is trained on, and its measure. Fitting needs JAX, and is left out."""

from functools import partial

import numpy as np
import pytest
from joblib import parallel_config

import gops_solver as gops
from gops_solver.approximate.model import ValueModel, read_model, shipped_path, write_model
from gops_solver.approximate.network import predicted_matrices
from gops_solver.tablebase.approximated import is_modelled
from training.labels import exact_labels, labels_from
from training.measuring import measure
from training.positions import is_held_out, varied_positions

GEIER = gops.Rules.named("geier")
CARRY = gops.Rules(ties="carry")


@pytest.fixture(autouse=True)
def in_this_process(tmp_path, monkeypatch):
    monkeypatch.setenv("GOPS_CACHE", str(tmp_path))
    with parallel_config("sequential"):
        yield


def exact_values(states, rules):
    return [gops.Tablebase(rules).value(states.at(row, rules)) for row in range(states.size)]


def test_training_sees_real_positions_with_pots_of_both_signs():
    positions = varied_positions(GEIER, 12, 200, np.random.default_rng(1))
    assert all(is_modelled(positions.at(row, GEIER), GEIER) for row in range(positions.size))
    assert positions.pot.min() < 0 < positions.pot.max()


@pytest.mark.parametrize("rules", [GEIER, CARRY], ids=str)
def test_the_lowest_labels_are_exact_and_none_is_held_out(rules):
    states, values = exact_labels(rules, 3, 3000, np.random.default_rng(1))
    assert not is_held_out(states.prizes).any()
    some = slice(None, None, 100)
    assert values[some] == pytest.approx(exact_values(states.take(some), rules), abs=1e-7)


def test_a_label_from_the_network_below_is_close_to_the_exact_value():
    network = read_model(shipped_path(CARRY)).networks[9]
    below = partial(predicted_matrices, network, rules=CARRY, xp=np)
    states, values = labels_from(below, CARRY, 9, 2, np.random.default_rng(1))
    assert states.size and values == pytest.approx(exact_values(states, CARRY), abs=0.05)


def test_the_measure_tells_a_good_model_from_a_bad_one(tmp_path):
    good = shipped_path(CARRY)
    *hidden, last = read_model(good).networks[9]
    write_model(bad := tmp_path / "bad.npz", ValueModel({9: [*hidden, last._replace(weights=last.weights / 2)]}))
    losses = [measure(path, CARRY, 9, "random", 2, np.random.default_rng(1)).losses.mean() for path in (good, bad)]
    assert 0 <= losses[0] < 0.1 < losses[1]

"""Fitting one network to its samples, with JAX and Optax."""

from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from gops_solver.approximate.model import Dense, Inputs, Network, inputs_of, predicted_values
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from training.recipes import Recipe
from training.sampling import Samples

_BATCH = 1024
_STATES_AT_ONCE = 100_000
_PEAK_RATE = 0.02
_WARM_UP_SHARE = 0.02
_WEIGHT_DECAY = 0.003
_LAST_WEIGHTS_SCALE = 0.1
_POINTS_IN_A_WIN = 20  # the errors of both objectives are about equally large in this unit
_SQUARED_BELOW = 0.003  # larger errors count by their size, as the loss of a mix does


def fit(samples: Samples, rules: Rules, recipe: Recipe, chance: np.random.Generator) -> Network:
    inputs = _compact_inputs(samples, rules)
    values = samples.values.astype(np.float32)
    network = _untrained(inputs.from_my_seat.shape[1], recipe.widths, chance)
    optimiser = _optimiser(recipe.steps)

    @jax.jit
    def improved(network: Network, memory: Any, batch: Inputs, values: Any) -> tuple[Network, Any]:
        gradient = jax.grad(_loss)(network, batch, values, rules)
        changes, memory = optimiser.update(gradient, memory, network)
        return optax.apply_updates(network, changes), memory

    memory = optimiser.init(network)
    for _ in range(recipe.steps):
        rows = chance.integers(len(values), size=_BATCH)
        batch = Inputs(*(column[rows] for column in inputs))
        network, memory = improved(network, memory, batch, values[rows])
    return [Dense(np.asarray(dense.weights), np.asarray(dense.biases)) for dense in network]


def _compact_inputs(samples: Samples, rules: Rules) -> Inputs:
    parts = []
    for start in range(0, samples.states.size, _STATES_AT_ONCE):
        inputs = inputs_of(samples.states.take(slice(start, start + _STATES_AT_ONCE)), rules)
        parts.append([column.astype(np.float32) for column in inputs])
    return Inputs(*map(np.concatenate, zip(*parts, strict=True)))


def _untrained(features: int, widths: tuple[int, ...], chance: np.random.Generator) -> Network:
    network = [
        Dense(jnp.array(chance.normal(size=(reads, writes)) / np.sqrt(reads)), jnp.zeros(writes))
        for reads, writes in pairwise([features, *widths, 1])
    ]
    *hidden, last = network
    return [*hidden, last._replace(weights=_LAST_WEIGHTS_SCALE * last.weights)]


def _optimiser(steps: int) -> optax.GradientTransformation:
    warm_up = round(_WARM_UP_SHARE * steps)
    rising = optax.linear_schedule(0, _PEAK_RATE, warm_up)
    falling = optax.linear_schedule(_PEAK_RATE, 0, steps - warm_up)
    return optax.contrib.muon(optax.join_schedules([rising, falling], [warm_up]), weight_decay=_WEIGHT_DECAY)


def _loss(network: Network, batch: Inputs, values: Any, rules: Rules) -> Any:
    errors = predicted_values(network, batch, rules, jnp) - values
    unit = 1 if lead_counts(rules) else _POINTS_IN_A_WIN
    return optax.huber_loss(errors / unit, delta=_SQUARED_BELOW).mean() / _SQUARED_BELOW

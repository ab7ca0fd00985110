"""Training a model, a layer at a time from the smallest hands up, with JAX and Optax."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from gops_solver.approximate.network import Dense, Network, States, features_of, predicted_matrices, predicted_values
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from training.labels import Labels, exact_labels, labels_from


class Recipe(NamedTuple):
    widths: tuple[int, ...]
    """Of the hidden layers."""
    labels: int
    steps: int


RECIPES = {
    7: Recipe((96,) * 5, 300_000, 10_000),
    8: Recipe((96,) * 5, 130_000, 14_000),
    9: Recipe((128,) * 5, 200_000, 20_000),
    10: Recipe((112,) * 5, 80_000, 12_000),
    11: Recipe((96,) * 4, 35_000, 6000),
    12: Recipe((96,) * 4, 20_000, 4000),
    13: Recipe((96,) * 4, 12_000, 3000),
    14: Recipe((96,) * 4, 8000, 2000),
    15: Recipe((96,) * 4, 10_000, 1000),
}
"""By the hand size of the positions whose cells the network values. Fewer cards make rougher values.

The first two are not shipped. They are there to label the next, since their own exact labels are cheap enough.
"""

_BATCH = 1024
_CHECKED_ONE_IN = 100  # of the labels; these are not fitted
_PEAK_RATE = 0.02
_WARM_UP_SHARE = 0.02
_WEIGHT_DECAY = 0.003
_LAST_WEIGHTS_SCALE = 0.1
_POINTS_IN_A_WIN = 20  # the errors of both objectives are about equally large in this unit
_SQUARED_BELOW = 0.003  # larger errors count by their size, as the loss of a mix does


def trained_networks(rules: Rules, effort: float, chance: np.random.Generator) -> Iterator[tuple[int, Network]]:
    """Each with its hand size. `effort` scales the labels and the steps."""
    matrices = jax.jit(partial(predicted_matrices, rules=rules, xp=jnp))
    network = None
    for size in range(min(RECIPES), rules.cards + 1):
        recipe = RECIPES[size]
        count = round(effort * recipe.labels)
        began = time.perf_counter()
        if network is None:
            labels = exact_labels(rules, size - 1, count, chance)
        else:
            labels = labels_from(partial(matrices, network), rules, size - 1, count, chance)
        print(f"{size} cards: {labels.states.size:,} labels after {time.perf_counter() - began:.0f} s", flush=True)
        network, error = _fitted(labels, rules, recipe.widths, round(effort * recipe.steps), chance)
        print(f"{size} cards: off unseen labels by {error:.5f} after {time.perf_counter() - began:.0f} s", flush=True)
        yield size, network


def _fitted(
    labels: Labels, rules: Rules, widths: tuple[int, ...], steps: int, chance: np.random.Generator
) -> tuple[Network, float]:
    """The network, and its mean error on the last of the labels, which it is not shown."""
    states = States.of(labels.states, rules)
    shown = len(labels.values) - len(labels.values) // _CHECKED_ONE_IN - 1
    optimiser = _optimiser(steps)

    @jax.jit
    def trained(network: Network, states: States, values: Any, key: Any) -> Network:
        def improved(step: int, so_far: tuple[Network, Any]) -> tuple[Network, Any]:
            network, memory = so_far
            rows = jax.random.randint(jax.random.fold_in(key, step), (_BATCH,), 0, shown)
            gradient = jax.grad(_loss)(network, states.take(rows), values[rows], rules)
            changes, memory = optimiser.update(gradient, memory, network)
            return optax.apply_updates(network, changes), memory

        network, _ = jax.lax.fori_loop(0, steps, improved, (network, optimiser.init(network)))
        return network

    features = features_of(states.take(slice(1)), rules, np).size
    untrained = _untrained(features, widths, chance)
    network = trained(untrained, states, labels.values, jax.random.key(chance.integers(2**31)))
    predicted = predicted_values(jax.device_get(network), states.take(slice(shown, None)), rules, np)
    return network, abs(predicted - labels.values[shown:]).mean()


def _untrained(features: int, widths: tuple[int, ...], chance: np.random.Generator) -> Network:
    network = [
        Dense(chance.normal(size=(reads, writes)) / np.sqrt(reads), np.zeros(writes))
        for reads, writes in pairwise([features, *widths, 1])
    ]
    *hidden, last = network
    return [*hidden, last._replace(weights=_LAST_WEIGHTS_SCALE * last.weights)]


def _optimiser(steps: int) -> optax.GradientTransformation:
    warm_up = round(_WARM_UP_SHARE * steps)
    rising = optax.linear_schedule(0, _PEAK_RATE, warm_up)
    falling = optax.linear_schedule(_PEAK_RATE, 0, steps - warm_up)
    return optax.contrib.muon(optax.join_schedules([rising, falling], [warm_up]), weight_decay=_WEIGHT_DECAY)


def _loss(network: Network, states: States, values: Any, rules: Rules) -> Any:
    errors = predicted_values(network, states, rules, jnp) - values
    unit = 1 if lead_counts(rules) else _POINTS_IN_A_WIN
    return optax.huber_loss(errors / unit, delta=_SQUARED_BELOW).mean() / _SQUARED_BELOW

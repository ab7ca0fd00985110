"""Climbing a gradient with Adam (Kingma and Ba, 2015), on the logarithms of a table's weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gops_solver.support.progress import Progress
from gops_solver.walk.groups import Floats

Gradient = Callable[[Floats, float], Floats]
"""From the weights and the share of the steps that is left: how the payoff grows with each weight's logarithm."""

_MEAN_KEPT = 0.9
_SQUARE_KEPT = 0.99
_LEAST_DIVISOR = 1e-9
_LEAST_LOGARITHM = -12  # below a row's largest. A weight of 0 could never grow again


class Climb(NamedTuple):
    gradient: Gradient
    steps: int
    stride: float
    """About the most that a logarithm moves in the first step. It falls evenly to 0, so that the noise dies down."""


def climbed(start: Floats, climb: Climb, progress: Progress) -> Floats:
    """The table after the last step. Both tables have a row for each prize, which sums to 1 and has no zeros."""
    logarithms = np.log(start)
    mean = np.zeros_like(start)
    square = np.zeros_like(start)
    for step in range(climb.steps):
        progress(step, climb.steps)
        share_left = 1 - step / climb.steps
        gradient = climb.gradient(np.exp(logarithms), share_left)
        mean += (1 - _MEAN_KEPT) * (gradient - mean)
        square += (1 - _SQUARE_KEPT) * (gradient**2 - square)
        # Both averages began at 0, and are scaled up for the steps that they lack.
        direction = mean / (1 - _MEAN_KEPT ** (step + 1))
        size = np.sqrt(square / (1 - _SQUARE_KEPT ** (step + 1)))
        logarithms += climb.stride * share_left * direction / (size + _LEAST_DIVISOR)
        logarithms = np.maximum(logarithms - logarithms.max(axis=1, keepdims=True), _LEAST_LOGARITHM)
    progress(climb.steps, climb.steps)
    weights = np.exp(logarithms)
    mixes: Floats = weights / weights.sum(axis=1, keepdims=True)
    return mixes

"""Means and shares with their 95% confidence intervals."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

_QUANTILE = 0.975  # leaves 2.5% on each side


@dataclass(frozen=True)
class Average:
    """A sampled mean, its standard error and its 95% interval. One sample has an infinite error."""

    mean: float
    stderr: float
    low: float
    high: float


@dataclass(frozen=True)
class Sums:
    """Sums of whole numbers. They add up exactly, so the order in which parallel work ends changes no digit."""

    count: int = 0
    total: int = 0
    squares: int = 0

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.count + other.count, self.total + other.total, self.squares + other.squares)


def sums_of(tallied: Iterable[tuple[int, int]]) -> Sums:
    """From each value and how often it came."""
    sums = Sums()
    for value, times in tallied:
        sums += Sums(count=times, total=times * value, squares=times * value**2)
    return sums


def sums_in(samples: NDArray[Any], unit: int = 1) -> Sums:
    """From an array, with each sample rounded to whole 1/`unit`ths."""
    values, times = np.unique(np.rint(samples * unit).astype(np.int64), return_counts=True)
    exact = values.astype(object)  # their squares may not fit 64 bits
    return Sums(len(samples), total=exact @ times.astype(object), squares=exact**2 @ times.astype(object))


def average(sums: Sums, unit: int = 1) -> Average:
    """The mean of samples that were counted in 1/`unit`ths, with Student's interval."""
    count = sums.count
    mean = sums.total / (count * unit)
    if count == 1:
        return _without_interval(mean)
    scatter = count * sums.squares - sums.total**2  # in whole numbers, so no digit is lost
    variance_of_mean = scatter / (count**2 * (count - 1) * unit**2)
    return _with_interval(mean, math.sqrt(variance_of_mean), count)


def batched_average(batches: Sequence[Sums]) -> Average:
    """The mean of samples that are independent from batch to batch, but perhaps not within a batch."""
    used = [batch for batch in batches if batch.count]
    whole = sum(used, Sums())
    mean = whole.total / whole.count
    if len(used) == 1:
        return _without_interval(mean)
    scatter = sum((batch.total - mean * batch.count) ** 2 for batch in used)
    variance_of_total = scatter * len(used) / (len(used) - 1)
    return _with_interval(mean, math.sqrt(variance_of_total) / whole.count, len(used))


def share(hits: int, trials: int) -> Average:
    """A proportion with Wilson's interval, which stays honest at 0% and 100%.

    `scipy.stats` has it too, and the tests compare the two. Importing that would double the time of a short match.
    """
    z = NormalDist().inv_cdf(_QUANTILE)
    rate = hits / trials
    centre = (hits + z * z / 2) / (trials + z * z)
    half_width = z * math.sqrt(hits * (1 - rate) + z * z / 4) / (trials + z * z)
    return Average(
        mean=rate,
        stderr=math.sqrt(rate * (1 - rate) / trials),
        low=centre - half_width if hits > 0 else 0.0,
        high=centre + half_width if hits < trials else 1.0,
    )


def negated(of: Average) -> Average:
    """The same from the other seat. Subtracting from 0.0 never gives -0.0."""
    return Average(mean=0.0 - of.mean, stderr=of.stderr, low=0.0 - of.high, high=0.0 - of.low)


def jsonable(figures: Any) -> dict[str, Any]:
    """A dataclass of figures for JSON, which has no infinity: what one game cannot tell is null."""
    return asdict(figures, dict_factory=_without_infinities)


def _without_infinities(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: None if value in (math.inf, -math.inf) else value for name, value in fields}


def _with_interval(mean: float, stderr: float, samples: int) -> Average:
    from scipy.special import stdtrit  # the quantiles of Student's distribution

    half_width = float(stdtrit(samples - 1, _QUANTILE)) * stderr
    return Average(mean, stderr, mean - half_width, mean + half_width)


def _without_interval(mean: float) -> Average:
    return Average(mean, math.inf, -math.inf, math.inf)

"""Means and shares with their 95% confidence intervals."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any

_QUANTILE = 0.975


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
    return sum((Sums(times, times * value, times * value * value) for value, times in tallied), Sums())


def average(sums: Sums, unit: int = 1) -> Average:
    """The mean of samples that were counted in 1/`unit`ths, with Student's interval."""
    n = sums.count
    variance = (n * sums.squares - sums.total**2) / (n * n * (n - 1) * unit * unit) if n > 1 else math.inf
    return _around(sums.total / (n * unit), math.sqrt(variance), n)


def batched_average(batches: Sequence[Sums]) -> Average:
    """The mean of samples that are independent from batch to batch, but perhaps not within a batch."""
    used = [batch for batch in batches if batch.count]
    whole, n = sum(used, Sums()), len(used)
    mean = whole.total / whole.count
    scatter = sum((batch.total - mean * batch.count) ** 2 for batch in used)
    return _around(mean, math.sqrt(scatter * n / (n - 1)) / whole.count if n > 1 else math.inf, n)


def share(hits: int, trials: int) -> Average:
    """A proportion with Wilson's interval, which stays honest at 0% and 100%."""
    z, rate = NormalDist().inv_cdf(_QUANTILE), hits / trials
    centre = (hits + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(hits * (1 - rate) + z * z / 4) / (trials + z * z)
    low, high = centre - reach if hits else 0.0, centre + reach if hits < trials else 1.0
    return Average(rate, math.sqrt(rate * (1 - rate) / trials), low, high)


def negated(of: Average) -> Average:
    return Average(0.0 - of.mean, of.stderr, 0.0 - of.high, 0.0 - of.low)


def jsonable(figures: Any) -> dict[str, Any]:
    """A dataclass of figures for JSON, which has no infinity: what one game cannot tell is null."""
    return asdict(figures, dict_factory=lambda pairs: {k: None if v in (math.inf, -math.inf) else v for k, v in pairs})


def _around(mean: float, stderr: float, samples: int) -> Average:
    from scipy.special import stdtrit

    reach = float(stdtrit(samples - 1, _QUANTILE)) * stderr if samples > 1 else math.inf
    return Average(mean, stderr, mean - reach, mean + reach)

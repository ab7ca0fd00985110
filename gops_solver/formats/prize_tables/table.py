"""A per-prize table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from gops_solver.formats.weights import Weights

_ROUNDING = 1e-12  # a row whose sum is this near to 1 keeps its digits


@dataclass(frozen=True)
class PrizeTable:
    """For each prize, a weight for each bid.

    An export has a `title` and `notes` for people, and `facts` that say the same to programs.
    A table that was read has `warnings`: what it plays, though its author may have meant something else.
    """

    rows: Mapping[int, Weights]
    title: str = ""
    notes: tuple[str, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @property
    def bids(self) -> range:
        return range(1, 1 + max(map(len, self.rows.values())))

    def as_chances(self) -> "PrizeTable":
        """The table that plays the same, with rows that sum to 1."""
        return replace(self, rows={prize: _chances(weights) for prize, weights in self.rows.items()})


def _chances(weights: Weights) -> Weights:
    """A row without weight bids at random. In fractions no sum overflows."""
    exact = [Fraction(weight) for weight in weights] if any(weights) else [Fraction(1)] * len(weights)
    total = sum(exact, Fraction())
    if -_ROUNDING < total - 1 < _ROUNDING:
        return weights
    return tuple(float(weight / total) for weight in exact)

"""A per-prize table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gops_solver.formats.weights import Weights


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

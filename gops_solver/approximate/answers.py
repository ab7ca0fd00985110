"""An approximate answer. It has a type of its own, so that it cannot pass for an exact one."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.game.verdict import Verdict
from gops_solver.tablebase.answers import Strategy, written_answer


@dataclass(frozen=True, eq=False)
class ApproximateStrategy(Verdict):
    """The exact equilibrium of an estimated matrix. The fields mean what those of `Strategy` do."""

    position: Position
    rules: Rules
    value: float
    mine: dict[int, float]
    theirs: dict[int, float]
    bid_values: dict[int, float]
    matrix: NDArray[np.float64]
    typical_error: float
    """The mean error of what a bid is worth, measured over positions with this many cards. It bounds nothing."""
    error_bound: None = None
    source: Literal["approximate"] = "approximate"

    def as_dict(self) -> dict[str, Any]:
        """The answer as `gops strategy --approximate --json` prints it."""
        return written_answer(self) | {"typical_error": self.typical_error}

    def _is_sure(self, result: int) -> bool:
        """An estimate proves nothing."""
        return False


Answer = Strategy | ApproximateStrategy

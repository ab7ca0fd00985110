"""How strictly a run treats users' bots."""

import math
from dataclasses import dataclass
from numbers import Real

from gops_solver.support.errors import InputError, quoted


@dataclass(frozen=True)
class Oversight:
    time_limit: float | None = None
    """Seconds for each bid."""
    forfeit: bool = False
    """Whether a fault loses a game, instead of ending the run. What bots print is then kept, and not shown."""

    def __post_init__(self) -> None:
        limit: object = self.time_limit
        is_number = isinstance(limit, Real) and not isinstance(limit, bool)
        if self.time_limit is not None and not (is_number and 0 < self.time_limit < math.inf):
            raise InputError(f"{quoted(limit)} is no time limit. Give a number of seconds above 0, such as 1 or 0.2.")


LENIENT = Oversight()

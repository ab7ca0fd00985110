"""What a tuning gives."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from gops_solver.game.rules import Rules, written_rules

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Grade:
    """A figure for a table, in the unit of `rules.objective`, from play that the tuning did not see."""

    opponent: str | None
    """With a name, `value` is the table's mean payoff against that player. With None it is its exploitability."""
    value: float
    exact: bool
    """An exploitability that is not exact is the sampled lower bound of `exploit`."""
    interval: tuple[float, float] | None
    """The 95% interval of a value that is not exact."""


@dataclass(frozen=True)
class Tuning:
    """`before` grades the table that it started from and `after` the file as it plays, rounding included."""

    path: Path
    rules: Rules
    seed: int
    steps: int
    games: int
    """Behind each grade that is not exact."""
    before: tuple[Grade, ...]
    after: tuple[Grade, ...]
    weights: dict[int, tuple[float, ...]]
    """For each prize, the file's chance of each bid from a whole hand."""
    notes: tuple[str, ...]

    @property
    def improved(self) -> bool:
        """Whether the grades are better after than before: on average, if there are several."""
        rise = sum(grade.value for grade in self.after) - sum(grade.value for grade in self.before)
        return rise < 0 if self.after[0].opponent is None else rise > 0

    def as_dict(self) -> dict[str, Any]:
        """The result as `gops tune --json` prints it."""
        plain = {"path": str(self.path), "rules": written_rules(self.rules), "improved": self.improved}
        return {"version": FORMAT_VERSION} | asdict(self) | plain

"""The review of a game. Its figures add up exactly, because each round's do:

result = start - my mistakes + their mistakes + luck of the deal + luck of the bids
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from gops_solver.analysis.review.rounds import ReviewedRound
from gops_solver.game.rules import Rules, written_rules
from gops_solver.support.outputs import check_suffix, check_writable, replacing

FORMAT_VERSION = 1
PLOT_SUFFIXES = ".png", ".svg", ".pdf"


@dataclass(frozen=True)
class Review:
    """A game from one seat, which `players` names first. Figures are in the unit of `rules.objective`."""

    rules: Rules
    players: tuple[str, str]
    scores: tuple[float, float]
    finished: bool
    result: float
    """The margin, or 1, 0 or -1 when playing to win. For a game that was broken off, the value where it stopped."""
    start: float
    """The value where the review begins: 0 for a whole game."""
    my_mistakes: float
    their_mistakes: float
    deal_luck: float
    bid_luck: float
    error_bound: float | None
    """Of each value that was read. There is none if any is approximate, which happens only on request."""
    rounds: tuple[ReviewedRound, ...]
    typical_error: float | None = None
    """If any round is approximate, the measured mean error of what a bid is worth, in the round where it is largest."""

    @property
    def luck(self) -> float:
        return self.deal_luck + self.bid_luck

    def as_dict(self) -> dict[str, Any]:
        """The review as `gops review --json` prints it."""
        return {"version": FORMAT_VERSION, "luck": self.luck} | asdict(self) | {"rules": written_rules(self.rules)}

    def plot(self, path: str | Path) -> None:
        """Draw the value round by round, and what moved it, to a PNG, SVG or PDF file."""
        from gops_solver.analysis.review.plot import plot_review

        path = Path(path)
        check_plot_path(path)
        picture = plot_review(self.rules, self.players, self.scores, self.rounds, path.suffix)
        with replacing(path) as scratch:
            scratch.write_bytes(picture)


def check_plot_path(path: Path) -> None:
    check_suffix(path.suffix, PLOT_SUFFIXES, "The plot")
    check_writable(path)

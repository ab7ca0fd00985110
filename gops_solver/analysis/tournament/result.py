"""The ranking and the cross table of a tournament."""

from dataclasses import dataclass
from typing import Any

from gops_solver.analysis.match.forfeits import Fault
from gops_solver.analysis.match.results import MatchResult, SeatResult
from gops_solver.analysis.statistics import Average, jsonable
from gops_solver.game.rules import Rules, written_rules
from gops_solver.support.errors import InputError, quoted

FORMAT = "gops-tournament"
VERSION = 1


@dataclass(frozen=True)
class Standing:
    """A player's results against all the others. Equal payoffs share a rank."""

    rank: int
    name: str
    payoff: Average
    """A game's worth in the objective's unit: the margin for points, and P(win) - P(loss) to win."""
    mean_margin: float
    wins: int
    losses: int
    draws: int
    forfeits: int = 0
    first_error: Fault | None = None
    dropped: bool = False
    """Whether it was dropped from any pairing."""


@dataclass(frozen=True)
class TournamentResult:
    """The ranking, best first, and the match of every pairing."""

    rules: Rules
    games: int
    """In each pairing."""
    seed: int
    ranking: tuple[Standing, ...]
    matches: tuple[MatchResult, ...]

    def result(self, player: str, opponent: str) -> SeatResult:
        """A cell of the cross table: how `player` did against `opponent`."""
        for played in self.matches:
            for one, other in (played.players, played.players[::-1]):
                if (one.name, other.name) == (player, opponent):
                    return one
        names = ", ".join(standing.name for standing in self.ranking)
        raise InputError(f"{quoted(player)} did not play {quoted(opponent)}. Name two of: {names}.")

    def as_dict(self) -> dict[str, Any]:
        """The result as `gops tournament --json` prints it."""
        cross_table = {standing.name: cross_row(self, standing.name) for standing in self.ranking}
        for name, row in cross_table.items():
            del row[name]
        return {
            "format": FORMAT,
            "version": VERSION,
            "rules": written_rules(self.rules),
            "games": self.games,
            "seed": self.seed,
            "ranking": [jsonable(standing) for standing in self.ranking],
            "cross_table": cross_table,
            "matches": [played.as_dict() for played in self.matches],
        }


def cross_row(result: TournamentResult, player: str) -> dict[str, float | None]:
    """A player's mean payoff against each one in the ranking, and None against itself."""
    names = [standing.name for standing in result.ranking]
    return {name: None if name == player else result.result(player, name).payoff.mean for name in names}

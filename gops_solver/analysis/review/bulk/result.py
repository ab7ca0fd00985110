"""The summary of many reviewed games."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gops_solver.analysis.statistics import Average, jsonable
from gops_solver.formats.csv_output import csv_writer, figure_cell, text_cell
from gops_solver.game.rules import Rules, written_rules
from gops_solver.support.outputs import check_suffix, check_writable

FORMAT_VERSION = 1


@dataclass(frozen=True)
class PlayerReview:
    """One player's games under one set of rules. Costs are in the unit of `rules.objective`."""

    name: str
    rules: Rules
    games: int
    unfinished: int
    """How many of the games were broken off."""
    bids: int
    costly_bids: int
    mistakes: Average
    """What its mistakes cost in a game."""
    by_round: dict[int, float]
    """The mean cost of its bid in each round that it played."""
    by_prize: dict[int, float]
    """The mean cost of its bid on each prize."""


@dataclass(frozen=True)
class BulkReview:
    games: int
    """How many were graded."""
    players: tuple[PlayerReview, ...]
    """For each set of rules in turn, the player with the least mistakes first."""
    from_round: int
    error_bound: float
    """Of each value that was read."""
    skipped: int
    skip_reasons: tuple[str, ...]
    """Those of the first skipped games, each with its place."""

    def as_dict(self) -> dict[str, Any]:
        """The summary as `gops review --all --json` prints it."""
        players = [jsonable(player) | {"rules": written_rules(player.rules)} for player in self.players]
        return {"version": FORMAT_VERSION, **vars(self), "players": players}

    def write_csv(self, path: str | Path) -> None:
        """A row for each player."""
        path = Path(path)
        check_csv_path(path)
        deck = max((player.rules.deck for player in self.players), key=len)
        with csv_writer(path) as write:
            write(
                [
                    *("player", "games", "unfinished", "bids", "costly_bids", "mistakes", "stderr", "low", "high"),
                    *(f"round_{number}" for number in deck),
                    *(f"prize_{prize}" for prize in deck),
                    *written_rules(Rules()),
                ]
            )
            for player in self.players:
                counts = player.games, player.unfinished, player.bids, player.costly_bids
                figures = [
                    *jsonable(player.mistakes).values(),
                    *map(player.by_round.get, deck),
                    *map(player.by_prize.get, deck),
                ]
                rules = written_rules(player.rules).values()
                write([text_cell(player.name), *counts, *map(figure_cell, figures), *rules])


def check_csv_path(path: Path) -> None:
    check_suffix(path.suffix, [".csv"], "The figures")
    check_writable(path)

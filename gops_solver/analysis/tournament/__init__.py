"""A round robin in which every pairing gets the same deals."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from gops_solver.analysis.match.results import MatchResult, SeatResult, match_result
from gops_solver.analysis.match.schedule import Schedule
from gops_solver.analysis.match.tally import BATCHES, Tally
from gops_solver.analysis.match.workers import Pairing
from gops_solver.analysis.run_settings import checked_settings
from gops_solver.analysis.statistics import Average, Sums, batched_average, jsonable
from gops_solver.errors import InputError, quoted
from gops_solver.game.rules import Rules
from gops_solver.players.registry import PlayerSpec, built_ins_for
from gops_solver.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath

FORMAT = "gops-tournament"
VERSION = 1
MAX_PLAYERS = 64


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
        return {
            "format": FORMAT,
            "version": VERSION,
            "rules": asdict(self.rules),
            "games": self.games,
            "seed": self.seed,
            "ranking": [jsonable(standing) for standing in self.ranking],
            "cross_table": {
                one.name: {
                    other.name: self.result(one.name, other.name).payoff.mean
                    for other in self.ranking
                    if other is not one
                }
                for one in self.ranking
            },
            "matches": [played.as_dict() for played in self.matches],
        }


def tournament(
    players: Iterable[PlayerSpec] | None = None,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    games: int = 1000,
    seed: int | None = None,
    jobs: int | None = None,
    luck: bool | None = None,
    progress: Progress = silent,
) -> TournamentResult:
    """Play `games` games between every two players; by default, between all built-in players that fit the deck.

    Each pairing is the match that `match` plays from the same seed, so a learner starts afresh with each opponent.
    """
    settings = checked_settings(rules, games, seed, cache)
    specs = entrants(players, rules)
    pairings = list(combinations(range(len(specs)), 2))
    schedule = Schedule(specs, pairings, settings, luck)
    names = schedule.names
    tallies = schedule.play(jobs, progress)
    matches = tuple(match_result([names[at] for at in pairing], settings, tallies[pairing]) for pairing in pairings)
    payoffs = {name: _payoff(at, tallies, settings.games) for at, name in enumerate(names)}
    ranking = sorted((_standing(name, payoffs, matches) for name in names), key=lambda standing: standing.rank)
    return TournamentResult(rules, settings.games, settings.seed, tuple(ranking), matches)


def entrants(players: Iterable[PlayerSpec] | None, rules: Rules) -> list[PlayerSpec]:
    if isinstance(players, str | os.PathLike):
        raise InputError('Give the players as a list, such as ["random", "matching"].')
    specs: list[PlayerSpec] = [*(built_ins_for(rules) if players is None else players)]
    if not 2 <= len(specs) <= MAX_PLAYERS:
        raise InputError(f"A tournament needs from 2 to {MAX_PLAYERS} players, not {len(specs)}.")
    return specs


def _payoff(player: int, tallies: dict[Pairing, Tally], games: int) -> Average:
    """The pairings share their deals, so a player's games on one deal go into one batch."""
    own = [(-1 if pairing.index(player) else 1, tally) for pairing, tally in tallies.items() if player in pairing]
    return batched_average(
        [
            Sums(len(own) * len(range(at, games, BATCHES)), sum(sign * tally.batch_payoffs[at] for sign, tally in own))
            for at in range(BATCHES)
        ]
    )


def _standing(name: str, payoffs: dict[str, Average], matches: tuple[MatchResult, ...]) -> Standing:
    sides = [side for played in matches for side in played.players if side.name == name]
    return Standing(
        rank=1 + sum(other.mean > payoffs[name].mean for other in payoffs.values()),
        name=name,
        payoff=payoffs[name],
        mean_margin=sum(side.margin.mean for side in sides) / len(sides),
        wins=sum(side.wins for side in sides),
        losses=sum(side.losses for side in sides),
        draws=sum(side.draws for side in sides),
    )

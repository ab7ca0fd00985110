"""A round robin in which every pairing gets the same deals, with its ranking and its cross table."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, NamedTuple

from gops_solver.analysis.matches.alike import Alike, alike_among
from gops_solver.analysis.matches.forfeits import Fault
from gops_solver.analysis.matches.match import MatchResult, SeatResult, match_result
from gops_solver.analysis.matches.schedule import Schedule
from gops_solver.analysis.matches.tally import BATCHES, SeatTally
from gops_solver.analysis.run_settings import RunSettings, checked_settings
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, written_rules
from gops_solver.game.scoring import SIXTHS, forfeit_scores, payoff
from gops_solver.players.folders import players_in
from gops_solver.players.registry import PlayerSpec, built_ins_for, folder_named
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.progress import Progress, silent
from gops_solver.support.statistics import Average, Sums, batched_average, jsonable
from gops_solver.tablebase.cache import CachePath

FORMAT = "gops-tournament"
VERSION = 1
MAX_PLAYERS = 64


@dataclass(frozen=True)
class Standing:
    """A player's results against all the others that were not dropped. Equal payoffs share a rank."""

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
    """Whether it could not be loaded or was dropped. It then ranks last, as having forfeited every game."""


class Entries(NamedTuple):
    """What it takes to load a tournament's players again."""

    specs: dict[str, PlayerSpec]
    """By their names in the ranking."""
    settings: RunSettings


@dataclass(frozen=True)
class TournamentResult:
    """The ranking, best first, and the match of every pairing. That of a dropped player is a walkover."""

    rules: Rules
    games: int
    """In each pairing."""
    seed: int
    ranking: tuple[Standing, ...]
    matches: tuple[MatchResult, ...]
    alike: tuple[Alike, ...]
    entries: Entries = field(repr=False, compare=False)

    def result(self, player: str, opponent: str) -> SeatResult:
        """A cell of the cross table: how `player` did against `opponent`."""
        for played in self.matches:
            for one, other in (played.players, played.players[::-1]):
                if (one.name, other.name) == (player, opponent):
                    return one
        names = ", ".join(standing.name for standing in self.ranking)
        raise InputError(f"{quoted(player)} did not play {quoted(opponent)}. Name two of: {names}.")

    def cross_row(self, player: str) -> dict[str, float | None]:
        """A player's mean payoff against each one in the ranking. It is None where no game counts."""
        dropped = {standing.name for standing in self.ranking if standing.dropped}
        row: dict[str, float | None] = {standing.name: None for standing in self.ranking}
        for opponent in () if player in dropped else row.keys() - dropped - {player}:
            row[opponent] = self.result(player, opponent).payoff.mean
        return row

    def as_dict(self) -> dict[str, Any]:
        """The result as `gops tournament --json` prints it."""
        cross_table = {standing.name: self.cross_row(standing.name) for standing in self.ranking}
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
            "alike": [jsonable(group) for group in self.alike],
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
    on_game: Callable[[Record], object] | None = None,
    progress: Progress = silent,
    time_limit: float | None = None,
    forfeit: bool = False,
) -> TournamentResult:
    """Play `games` games between every two players; by default, between the built-in players that fit the deck.

    Each pairing is the match that `match` plays from the same seed, so a learner starts afresh with each opponent.
    A folder stands for the bots and tables in it. With `forfeit`, a bot that keeps failing is dropped: it
    ranks last, and its games count for nobody else. `on_game` gets the record of each game that is played, in order.
    """
    settings = checked_settings(rules, games, seed, cache, time_limit, forfeit)
    specs = _entrants(players, rules)
    pairings = list(combinations(range(len(specs)), 2))
    schedule = Schedule(specs, pairings, settings, luck)
    names = schedule.names
    played = schedule.play(jobs, progress, on_game)
    counted = {pairing: played[pairing] for pairing in pairings if schedule.out.keys().isdisjoint(pairing)}
    matches = tuple(
        match_result([names[at] for at in pairing], settings, counted.get(pairing) or schedule.walkover(pairing))
        for pairing in pairings
    )
    standings = []
    for place, name in enumerate(names):
        if place in schedule.out:
            standings.append(_dropped(name, schedule.out[place], len(names) - 1, settings))
        else:
            sides = [tally.seats[pairing.index(place)] for pairing, tally in counted.items() if place in pairing]
            standings.append(_standing(name, sides, settings.games))
    still_in = [player for place, player in enumerate(schedule.players) if place not in schedule.out]
    alike = alike_among(still_in, settings)
    entries = Entries(dict(zip(names, specs, strict=True)), settings)
    return TournamentResult(rules, settings.games, settings.seed, _ranked(standings), matches, alike, entries)


def _entrants(players: Iterable[PlayerSpec] | None, rules: Rules) -> list[PlayerSpec]:
    if isinstance(players, str | os.PathLike):
        raise InputError('Give the players as a list, such as ["random", "matching"] or ["class/"].')
    if players is None:
        players = [name for name in built_ins_for(rules) if name != "approximate"]  # `equilibrium` stands for it
    specs: list[PlayerSpec] = []
    for spec in players:
        folder = folder_named(spec)
        specs += players_in(folder, rules) if folder else [spec]
    if not 2 <= len(specs) <= MAX_PLAYERS:
        raise InputError(f"A tournament needs from 2 to {MAX_PLAYERS} players, not {len(specs)}.")
    return specs


def _standing(name: str, sides: Sequence[SeatTally], games: int) -> Standing:
    """Its rank is yet to be found."""
    if not sides:  # all the others were dropped
        return Standing(0, name, Average(0.0, math.inf, -math.inf, math.inf), 0.0, wins=0, losses=0, draws=0)
    # The pairings share their deals, so a player's games on one deal go into one batch.
    totals = sum(side.batch_payoffs for side in sides).tolist()  # type: ignore[union-attr]
    batches = [Sums(len(sides) * len(range(batch, games, BATCHES)), total) for batch, total in enumerate(totals)]
    margins = sum((side.margins for side in sides), Sums())
    losses, draws, wins = sum(side.results for side in sides).tolist()  # type: ignore[union-attr]
    return Standing(
        rank=0,
        name=name,
        payoff=batched_average(batches),
        mean_margin=margins.total / (margins.count * SIXTHS),
        wins=wins,
        losses=losses,
        draws=draws,
        forfeits=sum(side.conduct.forfeits for side in sides),
        first_error=next((side.conduct.first_error for side in sides if side.conduct.first_error), None),
    )


def _dropped(name: str, fault: Fault, opponents: int, settings: RunSettings) -> Standing:
    mine, theirs = forfeit_scores(settings.rules, [True, False])
    lost = float(payoff(settings.rules, mine - theirs))
    games = opponents * settings.games
    return Standing(0, name, Average(lost, 0.0, lost, lost), mine - theirs, 0, games, 0, games, fault, dropped=True)


def _ranked(standings: Sequence[Standing]) -> tuple[Standing, ...]:
    def merit(standing: Standing) -> tuple[bool, float]:
        return not standing.dropped, standing.payoff.mean

    ranked = [replace(one, rank=1 + sum(merit(other) > merit(one) for other in standings)) for one in standings]
    return tuple(sorted(ranked, key=lambda standing: standing.rank))

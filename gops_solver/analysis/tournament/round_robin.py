"""A round robin in which every pairing gets the same deals."""

import os
from collections.abc import Iterable
from itertools import combinations

from gops_solver.analysis.match.results import MatchResult, match_result
from gops_solver.analysis.match.schedule import Schedule
from gops_solver.analysis.match.tally import BATCHES, Tally
from gops_solver.analysis.match.workers import Pairing
from gops_solver.analysis.run_settings import checked_settings
from gops_solver.analysis.statistics import Average, Sums, batched_average
from gops_solver.analysis.tournament.result import Standing, TournamentResult
from gops_solver.game.rules import Rules
from gops_solver.players.folders import players_in
from gops_solver.players.oversight import Oversight
from gops_solver.players.registry import BUILT_INS, PlayerSpec, built_ins_for, folder_named
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath

MAX_PLAYERS = 64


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
    time_limit: float | None = None,
    forfeit: bool = False,
) -> TournamentResult:
    """Play `games` games between every two players; by default, between all built-in players that fit the deck.

    Each pairing is the match that `match` plays from the same seed, so a learner starts afresh with each opponent.
    A folder stands for the bots and tables in it. With `forfeit`, a bot that keeps failing forfeits all its games.
    """
    settings = checked_settings(rules, games, seed, cache, Oversight(time_limit, forfeit))
    specs = entrants(players, rules)
    pairings = list(combinations(range(len(specs)), 2))
    schedule = Schedule(specs, pairings, settings, luck)
    names = schedule.names
    tallies = schedule.play(jobs, progress)
    matches = tuple(match_result([names[at] for at in pairing], settings, tallies[pairing]) for pairing in pairings)
    payoffs = {name: _payoff_against_all(at, tallies, settings.games) for at, name in enumerate(names)}
    standings = [_standing(name, payoffs, matches) for name in names]
    ranking = tuple(sorted(standings, key=lambda standing: standing.rank))
    return TournamentResult(rules, settings.games, settings.seed, ranking, matches)


def entrants(players: Iterable[PlayerSpec] | None, rules: Rules) -> list[PlayerSpec]:
    if isinstance(players, str | os.PathLike):
        raise InputError('Give the players as a list, such as ["random", "matching"] or ["class/"].')
    if players is None:
        players = [name for name in built_ins_for(rules) if BUILT_INS[name].enters_by_default]
    specs: list[PlayerSpec] = []
    for spec in players:
        folder = folder_named(spec)
        specs += players_in(folder, rules) if folder else [spec]
    if not 2 <= len(specs) <= MAX_PLAYERS:
        raise InputError(f"A tournament needs from 2 to {MAX_PLAYERS} players, not {len(specs)}.")
    return specs


def _payoff_against_all(player: int, tallies: dict[Pairing, Tally], games: int) -> Average:
    """The pairings share their deals, so a player's games on one deal go into one batch."""
    as_first = [tally for pairing, tally in tallies.items() if pairing[0] == player]
    as_second = [tally for pairing, tally in tallies.items() if pairing[1] == player]
    opponents = len(as_first) + len(as_second)
    batches = []
    for batch in range(BATCHES):
        deals = len(range(batch, games, BATCHES))
        # A tally holds the payoffs of the pairing's first player.
        gained = sum(tally.batch_payoffs[batch] for tally in as_first)
        conceded = sum(tally.batch_payoffs[batch] for tally in as_second)
        batches.append(Sums(count=opponents * deals, total=gained - conceded))
    return batched_average(batches)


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
        forfeits=sum(side.forfeits for side in sides),
        first_error=next((side.first_error for side in sides if side.first_error), None),
        dropped=any(side.dropped for side in sides),
    )

"""Sharing out the games of a match or a tournament, so that the result is the same on any number of cores."""

import multiprocessing
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from gops_solver.analysis.match.luck import consulting_seat, luck_judge, table_at_hand
from gops_solver.analysis.match.series import BLOCK, Tally, play_series
from gops_solver.analysis.match.workers import Pairing, Part, entry_of, in_workers
from gops_solver.analysis.terms import Terms
from gops_solver.errors import InputError
from gops_solver.game.referee import Game
from gops_solver.players.needs import require_tables
from gops_solver.players.player import Player
from gops_solver.players.registry import PlayerSpec
from gops_solver.progress import Progress
from gops_solver.resources import job_count

_SLOW_COST = 8  # a game that consults a table or a user's bot takes about this many between heuristics
_WORTH_WORKERS = 20_000  # games between heuristics: less is over before other processes have started
_CHEAP_LUCK = 2_000  # games that can be adjusted for luck unasked, in a few seconds
_REPORT_EVERY = 50


def play_pairings(
    specs: Sequence[PlayerSpec],
    players: Sequence[Player],
    pairings: Sequence[Pairing],
    terms: Terms,
    *,
    jobs: int | None,
    luck: bool | None,
    progress: Progress,
    after_game: Callable[[Game], object] | None = None,
) -> dict[Pairing, Tally]:
    """Other processes load a player again from its name or path. One that has neither plays in this process."""
    workers = 1 if jobs is None else job_count(jobs)
    seated = {pairing: [players[at] for at in pairing] for pairing in pairings}
    adjusted = _adjusted_for_luck(seated, terms, luck)
    require_tables(players, terms.cache, terms.rules if luck else None, jobs, progress)
    cost = {
        pairing: _SLOW_COST if pairing in adjusted or any(map(_slow, seated[pairing])) else 1 for pairing in pairings
    }
    total, done = terms.games * sum(cost.values()), 0
    if jobs is None and total > _WORTH_WORKERS:
        workers = job_count(None)

    def advance(pairing: Pairing, games: int) -> None:
        nonlocal done
        done += cost[pairing] * games
        progress(done, total)

    progress(0, total)
    tallies = {pairing: Tally() for pairing in pairings}
    entries = {at: entry for at, player in enumerate(players) if (entry := entry_of(specs[at], player))}
    shared = workers > 1 and not after_game and not multiprocessing.current_process().daemon  # it may have no workers
    remote = [pairing for pairing in pairings if shared and all(at in entries for at in pairing)]
    steps = {pairing: BLOCK if _forgetful(seated[pairing]) else terms.games for pairing in remote}
    if (tasks := sum(len(range(0, terms.games, step)) for step in steps.values())) < 2:
        steps = {}
    if steps:
        numbers = range(terms.games)
        parts = (
            Part(pairing, [entries[at] for at in pairing], numbers[first : first + step], pairing in adjusted)
            for pairing, step in sorted(steps.items(), key=lambda item: -item[1])  # the longest parts first
            for first in numbers[::step]
        )
        with closing(in_workers(parts, terms, min(workers, tasks))) as played:
            for pairing, tally in played:
                tallies[pairing].add(tally)
                advance(pairing, tally.scores.total())
    for pairing in pairings:
        if pairing not in steps:
            tallies[pairing] = _here(seated[pairing], terms, pairing in adjusted, after_game, partial(advance, pairing))
    return tallies


def _slow(player: Player) -> bool:
    return player.oracle is not None or player.foreign


def _forgetful(players: Sequence[Player]) -> bool:
    """Whether their games may be played apart. Whoever can learn must meet all of them, in order."""
    return all(player.positional and not player.foreign for player in players)


def _adjusted_for_luck(seated: dict[Pairing, list[Player]], terms: Terms, luck: bool | None) -> set[Pairing]:
    duels = all(len(pairing) == 2 for pairing in seated)
    if luck and not duels:
        raise InputError("Only two-player games can be adjusted for luck: the game for three is not solved.")
    if luck is False or not duels:
        return set()
    if luck or (terms.games * len(seated) <= _CHEAP_LUCK and table_at_hand(terms.rules, terms.cache)):
        return set(seated)
    return {pairing for pairing, players in seated.items() if consulting_seat(players, terms.rules) is not None}


def _here(
    players: list[Player],
    terms: Terms,
    adjusted: bool,
    after_game: Callable[[Game], object] | None,
    advance: Callable[[int], None],
) -> Tally:
    played = 0

    def count(game: Game) -> None:
        nonlocal played
        if after_game:
            after_game(game)
        played += 1
        if played % _REPORT_EVERY == 0 or played == terms.games:
            advance((played - 1) % _REPORT_EVERY + 1)

    judge = luck_judge(players, terms.rules, terms.cache) if adjusted else None
    return play_series(players, terms.rules, range(terms.games), terms.seed, judge, count)

"""Sharing out the games of a match or a tournament, so that the result is the same on any number of cores."""

import os
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from functools import lru_cache, partial
from pathlib import Path

from gops_solver.analysis.match.luck import consulting_seat, luck_judge, table_at_hand
from gops_solver.analysis.match.series import BLOCK, Tally, play_series
from gops_solver.analysis.terms import Terms
from gops_solver.errors import GopsError, InputError
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.players.player import Player
from gops_solver.players.registry import PlayerSpec, load_player
from gops_solver.progress import Progress, silent
from gops_solver.resources import job_count

_LOOKUP_COST = 8  # a game that consults a table takes about this many between heuristics
_WORTH_WORKERS = 20_000  # games between heuristics: less is over before other processes have started
_CHEAP_LUCK = 2_000  # games that can be adjusted for luck unasked, in a few seconds
_REPORT_EVERY = 50

Pairing = tuple[int, ...]
"""Who sits in each seat, as indices into the players."""


def require_tables(
    players: Iterable[Player], cache: Path | None, also: Rules | None, jobs: int | None, progress: Progress = silent
) -> None:
    """Solve the missing tables that these players need, and the one for the rules `also`."""
    missing = [player.oracle.rules for player in players if player.oracle and not player.oracle.tablebase.stored]
    for rules in [*missing, also] if also else missing:
        from gops_solver.tablebase.probe import Tablebase

        Tablebase(rules, cache, jobs=jobs, progress=progress).require()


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
    require_tables(players, terms.cache, terms.rules if luck else None, jobs)
    cost = {
        pairing: _LOOKUP_COST if pairing in adjusted or any(player.oracle for player in seated[pairing]) else 1
        for pairing in pairings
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
    remote = [
        pairing
        for pairing in pairings
        if workers > 1 and not after_game and all(isinstance(specs[at], str | os.PathLike) for at in pairing)
    ]
    steps = {pairing: BLOCK if _forgetful(seated[pairing]) else terms.games for pairing in remote}
    if (tasks := sum(len(range(0, terms.games, step)) for step in steps.values())) < 2:
        steps = {}
    for pairing, tally in _in_workers(specs, steps, terms, adjusted, min(workers, tasks)) if steps else ():
        tallies[pairing].add(tally)
        advance(pairing, tally.scores.total())
    for pairing in pairings:
        if pairing not in steps:
            tallies[pairing] = _here(seated[pairing], terms, pairing in adjusted, after_game, partial(advance, pairing))
    return tallies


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


def _in_workers(
    specs: Sequence[PlayerSpec], steps: dict[Pairing, int], terms: Terms, adjusted: set[Pairing], workers: int
) -> Iterator[tuple[Pairing, Tally]]:
    """Each pairing's games in parts of its step, the longest parts first. They come back as they end."""
    from joblib import Parallel, delayed

    run, numbers = (uuid.uuid4().hex, Path.cwd()), range(terms.games)
    tasks = (
        delayed(_part)(
            run, pairing, [specs[at] for at in pairing], terms, numbers[first : first + step], pairing in adjusted
        )
        for pairing, step in sorted(steps.items(), key=lambda item: -item[1])
        for first in numbers[::step]
    )
    try:
        yield from Parallel(workers, backend="loky", batch_size=1, return_as="generator_unordered")(tasks)
    except BrokenExecutor as error:
        raise GopsError(
            "A worker process ended in the middle of a game: a bot crashed it, or memory ran out. Try --jobs 1."
        ) from error


def _part(
    run: tuple[str, Path], pairing: Pairing, specs: list[str], terms: Terms, numbers: range, adjusted: bool
) -> tuple[Pairing, Tally]:
    os.chdir(run[1])  # joblib keeps its workers from one run to the next
    players = [_loaded(run, spec, terms, len(specs)) for spec in specs]
    judge = luck_judge(players, terms.rules, terms.cache) if adjusted else None
    return pairing, play_series(players, terms.rules, numbers, terms.seed, judge)


@lru_cache(8)
def _loaded(run: object, spec: str, terms: Terms, seats: int) -> Player:
    """A large table is read once in a run, and a file that was edited since the last run is read again."""
    return load_player(spec, terms.rules, terms.cache, seats=seats)

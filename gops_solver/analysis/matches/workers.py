"""Playing parts of a run in other processes, which last as long as the run and no longer."""

import math
import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from gops_solver.analysis.loading import load_player
from gops_solver.analysis.matches.series import Series, play_series
from gops_solver.analysis.matches.tally import Tally
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.players.player import Player
from gops_solver.players.registry import PlayerSpec, split_responses
from gops_solver.support.errors import GopsError
from gops_solver.support.machine import end_with
from gops_solver.support.remedies import Option, Phrase

Result = TypeVar("Result")

Pairing = tuple[int, ...]
"""Who sits in each seat, as indices into the players."""

_PARTS_PER_WORKER = 2  # one in play and one waiting, however many the run has
_WAITING_SECONDS = 0.5


class PortablePlayer(NamedTuple):
    """A player as a worker gets it: a name or path to load it from again, or a bot's file that is already tried."""

    name: str
    spec: str | Path | Player


class Part(NamedTuple):
    """Some games of one pairing."""

    pairing: Pairing
    players: list[PortablePlayer]
    series: Series
    """Its players are left out."""
    numbers: range


def portable(spec: PlayerSpec, player: Player) -> PortablePlayer | None:
    """None for a player that exists only in this process, as a function and a worked-out best response do."""
    if not isinstance(spec, str | os.PathLike) or split_responses(os.fspath(spec))[0]:
        return None
    if player.is_users and player.learns:
        return PortablePlayer(player.name, player)
    return PortablePlayer(player.name, spec if isinstance(spec, str) else Path(spec))


def in_workers(
    tasks: Iterable[Callable[[], Result]], workers: int, while_waiting: Callable[[], None]
) -> Generator[Result, None, None]:
    """The tasks' results, as they end. Close the iterator to stop the workers early, or raise in `while_waiting`."""
    from joblib.externals.loky import ProcessPoolExecutor

    # The workers fill the cores already, so threads of a bot's own would only compete.
    one_thread = {name: os.environ.get(name, "1") for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")}
    pool = ProcessPoolExecutor(workers, initializer=_begin, initargs=(os.getpid(),), env=one_thread)
    submitted = map(pool.submit, tasks)
    finished = False
    try:
        pending = set(islice(submitted, workers * _PARTS_PER_WORKER))
        while pending:
            done, pending = wait(pending, _WAITING_SECONDS, FIRST_COMPLETED)
            if not done:
                while_waiting()
            yield from (future.result() for future in done)
            pending.update(islice(submitted, len(done)))
        finished = True
    except BrokenExecutor as error:
        raise GopsError(
            "A worker process ended in the middle of a game: it was killed, or memory ran out.",
            Phrase("Try {}.", Option("jobs", 1)),
        ) from error
    finally:
        pool.shutdown(kill_workers=not finished)


def _begin(parent: int) -> None:
    from joblib.externals.loky import process_executor

    end_with(parent)
    # Loky takes a worker that grows by 300 MB for one that leaks, but ours reads a mapped table. It has no setting.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf


def play_part(part: Part, settings: RunSettings) -> tuple[Pairing, Tally]:
    seats = len(part.players)
    players = [replace(_loaded(spec, settings, seats), name=name) for name, spec in part.players]
    return part.pairing, play_series(replace(part.series, players=players), settings, part.numbers)


def _loaded(spec: str | Path | Player, settings: RunSettings, seats: int) -> Player:
    return spec if isinstance(spec, Player) else _loaded_once(spec, settings, seats)


@lru_cache(16)
def _loaded_once(spec: str | Path, settings: RunSettings, seats: int) -> Player:
    """A large table is read once in a run."""
    return load_player(spec, settings.rules, settings.cache, seats=seats, limits=settings.limits)

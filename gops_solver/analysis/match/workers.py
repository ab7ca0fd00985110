"""Playing parts of a run in other processes, which last as long as the run and no longer."""

import logging
import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gops_solver.analysis.loading import load_player
from gops_solver.analysis.match.series import play_series
from gops_solver.analysis.match.tally import Tally
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.players.apart.host_launch import fork_hosts
from gops_solver.players.player import Player
from gops_solver.players.registry import PlayerSpec
from gops_solver.support.errors import GopsError
from gops_solver.support.machine import end_with
from gops_solver.support.remedies import Option, Phrase

Pairing = tuple[int, ...]
"""Who sits in each seat, as indices into the players."""

_PARTS_PER_WORKER = 2  # one in play and one waiting, however many the run has
_WAITING_SECONDS = 0.5  # a part can take long, as when its worker must first work out a best response


class PortablePlayer(NamedTuple):
    """A player as a worker gets it: a name or path to load it from again, or a bot's file that is already tried."""

    name: str
    spec: str | Path | Player


class Part(NamedTuple):
    """Some games of one pairing."""

    pairing: Pairing
    players: list[PortablePlayer]
    numbers: range
    adjust_for_luck: bool


def portable(spec: PlayerSpec, player: Player) -> PortablePlayer | None:
    """None for a player that exists only in this process."""
    if not isinstance(spec, str | os.PathLike):
        return None
    is_bot_file = player.is_user_code and player.target is None
    if is_bot_file:
        return PortablePlayer(player.name, player)
    return PortablePlayer(player.name, spec if isinstance(spec, str) else Path(spec))


def in_workers(
    parts: Iterable[Part], settings: RunSettings, workers: int, while_waiting: Callable[[], None]
) -> Generator[tuple[Pairing, Tally], None, None]:
    """The parts' tallies, as they end. Close the iterator to stop the workers early, or raise in `while_waiting`."""
    from joblib.externals.loky import ProcessPoolExecutor

    # The workers fill the cores already, so threads of a bot's own would only compete.
    one_thread = {name: os.environ.get(name, "1") for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")}
    pool = ProcessPoolExecutor(workers, initializer=_begin, initargs=(os.getpid(),), env=one_thread)
    submitted = (pool.submit(_play, part, settings) for part in parts)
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
    end_with(parent)
    fork_hosts()
    # The parent has given the warnings about the players' files already.
    logging.getLogger("gops_solver.players").setLevel(logging.ERROR)


def _play(part: Part, settings: RunSettings) -> tuple[Pairing, Tally]:
    seats = len(part.players)
    players = [replace(_loaded(spec, settings, seats), name=name) for name, spec in part.players]
    return part.pairing, play_series(players, settings, part.numbers, part.adjust_for_luck)


def _loaded(spec: str | Path | Player, settings: RunSettings, seats: int) -> Player:
    return spec if isinstance(spec, Player) else _loaded_once(spec, settings, seats)


@lru_cache(8)
def _loaded_once(spec: str | Path, settings: RunSettings, seats: int) -> Player:
    """A large table is read once in a run."""
    return load_player(spec, settings.rules, settings.cache, seats=seats, oversight=settings.oversight)

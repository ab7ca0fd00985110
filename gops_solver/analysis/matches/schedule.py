"""Sharing out the games of a match or a tournament, so that the result is the same on any number of cores.

A player that cannot be loaded, or that is dropped from a pairing, is out, and its later pairings are not played.
Pairings end in any order on several cores. So they are judged in the order of the schedule, and one is passed over if
a player was out by then, whether or not a worker had begun it.
"""

import math
import multiprocessing
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NoReturn

from gops_solver.analysis.loading import load_player
from gops_solver.analysis.matches.forfeits import Fault, fault_of, output_with
from gops_solver.analysis.matches.series import OnGame, Series, play_series
from gops_solver.analysis.matches.tally import Tally
from gops_solver.analysis.matches.workers import Pairing, Part, in_workers, play_part, portable
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.game.rules import check_open_bids
from gops_solver.players.folders import HandedIn
from gops_solver.players.names import named_apart, numbered, streams_for, with_own_folder
from gops_solver.players.player import SOLVED_GAME, Player
from gops_solver.players.registry import PlayerSpec, named_file
from gops_solver.support.errors import GopsError, InputError
from gops_solver.support.machine import job_count
from gops_solver.support.progress import Progress
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import is_stored

_WORTH_WORKERS = 3.0  # seconds: less work is nearly over before other processes have started
_PART_SECONDS = 0.5
_LEAST_PART = 32  # games
_CHEAP_LUCK = 2_000  # games that can be adjusted for luck unasked


class Schedule:
    """The loaded players of a run, and who meets whom. All pairings have equally many seats."""

    def __init__(
        self, specs: Sequence[PlayerSpec], pairings: Sequence[Pairing], settings: RunSettings, luck: bool | None
    ) -> None:
        self._settings = settings
        self._seats = len(pairings[0])
        entered = [self._enter(spec, is_one_of_many=len(pairings) > 1) for spec in specs]
        loaded = numbered([player for player, _ in entered])
        self.out = {place: fault for place, (_, fault) in enumerate(entered) if fault}
        """By their places, the players that are out, each with its first error."""
        shown = [
            with_own_folder(one) if isinstance(spec, HandedIn) else one for spec, one in zip(specs, loaded, strict=True)
        ]
        self.players = named_apart(shown)
        self.names = [player.name for player in self.players]
        self._portable = [portable(spec, player) for spec, player in zip(specs, self.players, strict=True)]
        self._pairings = [pairing for pairing in pairings if self._is_on(pairing)]
        self._streams = {pairing: streams_for([loaded[at] for at in pairing], settings.seed) for pairing in pairings}
        self._luck = luck
        self._adjusted = self._adjusted_for_luck()
        self._unjudged = deque(self._pairings)
        self._tallies: dict[Pairing, Tally] = {}

    def play(self, jobs: int | None, progress: Progress, on_game: OnGame | None = None) -> dict[Pairing, Tally]:
        """Solve the tables that are missing, and play all the games. A pairing that was called off may lack a tally."""
        workers = job_count(jobs)
        self._prepare(jobs, progress)
        meter = _Meter({pairing: self._seconds(pairing) for pairing in self._pairings}, self._settings.games, progress)
        is_short = jobs is None and meter.total <= _WORTH_WORKERS
        # `on_game` needs the games here and in order, and a daemon may start no processes.
        if workers > 1 and not (is_short or on_game or multiprocessing.current_process().daemon):
            self._play_in_workers(workers, meter)
        numbers = range(self._settings.games)
        for pairing in self._pairings:
            if pairing not in self._tallies and self._is_on(pairing):
                advance = meter.for_pairing(pairing)
                self._tallies[pairing] = play_series(self._series(pairing), self._settings, numbers, on_game, advance)
                self._judge_in_order()
        meter.finish()
        return self._tallies

    def walkover(self, pairing: Pairing) -> Tally:
        """A pairing in which those who are out forfeit every game."""
        tally = Tally(self._settings.rules, self._seats)
        tally.count_forfeits([player in self.out for player in pairing], range(self._settings.games))
        for seat, player in zip(tally.seats, pairing, strict=True):
            seat.conduct.first_error = self.out.get(player)
            seat.conduct.dropped = player in self.out
        return tally

    def _enter(self, spec: PlayerSpec, is_one_of_many: bool) -> tuple[Player, Fault | None]:
        """A class's folder may hold data or marks, which nobody means to mend."""
        try:
            return enter(spec, self._settings, self._seats)
        except InputError as error:
            if not (is_one_of_many and named_file(spec)):
                raise
            remedy = Phrase("With {}, this file ranks last and the others play.", Option("forfeit", True))
            raise InputError(Phrase("{}", error), remedy) from error

    def _prepare(self, jobs: int | None, progress: Progress) -> None:
        settings = self._settings
        for player in self.players:
            try:
                player.prepare(jobs, progress)
            except InputError:
                if not (settings.limits.forfeit and player.is_users):  # otherwise it fails again in its seat
                    raise
        if self._luck:
            from gops_solver.players.solved import require_table  # Numba is slow to import

            require_table(settings.rules, settings.cache, jobs, progress)

    def _is_on(self, pairing: Pairing) -> bool:
        return self.out.keys().isdisjoint(pairing)

    def _judge_in_order(self) -> None:
        """Go on through the schedule, up to the first pairing whose result is still needed."""
        while self._unjudged and (self._unjudged[0] in self._tallies or not self._is_on(self._unjudged[0])):
            pairing = self._unjudged.popleft()
            if self._is_on(pairing):
                for player, seat in zip(pairing, self._tallies[pairing].seats, strict=True):
                    if seat.conduct.dropped and seat.conduct.first_error:
                        self.out[player] = seat.conduct.first_error

    def _seated(self, pairing: Pairing) -> list[Player]:
        return [self.players[place] for place in pairing]

    def _series(self, pairing: Pairing) -> Series:
        return Series(self._seated(pairing), self._streams[pairing], pairing in self._adjusted)

    def _adjusted_for_luck(self) -> set[Pairing]:
        rules = self._settings.rules
        if self._luck:
            check_open_bids(rules, "The adjustment for luck", Phrase("Leave {} out.", Option("luck")))
        if self._luck and self._seats != 2:
            raise InputError("Only two-player games can be adjusted for luck: the game for three is not solved.")
        if self._luck is False or self._seats != 2 or rules.hidden_bids:
            return set()
        few_games = self._settings.games * len(self._pairings) <= _CHEAP_LUCK
        if self._luck or (few_games and is_stored(rules, self._settings.cache)):
            return set(self._pairings)
        return {pairing for pairing in self._pairings if any(one.solved_for == rules for one in self._seated(pairing))}

    def _seconds(self, pairing: Pairing) -> float:
        """About how long one of its games takes."""
        players = self._seated(pairing)
        return sum(player.seconds_a_game for player in players) + SOLVED_GAME * (pairing in self._adjusted)

    def _games_per_part(self, pairing: Pairing) -> int:
        """Whoever can learn must meet all the games, in order, and so must whoever can be dropped."""
        if self._settings.limits.forfeit or any(player.learns for player in self._seated(pairing)):
            return self._settings.games
        return max(_LEAST_PART, 2 ** round(math.log2(_PART_SECONDS / self._seconds(pairing))))

    def _parts(self, pairings: list[Pairing]) -> Iterator[Part]:
        """The longest come first, so that no worker is left with a long one at the end."""
        numbers = range(self._settings.games)
        for pairing in sorted(pairings, key=lambda pairing: self._games_per_part(pairing) < len(numbers)):
            if not self._is_on(pairing):
                continue
            players = [player for place in pairing if (player := self._portable[place])]
            series = replace(self._series(pairing), players=())
            size = self._games_per_part(pairing)
            for first in numbers[::size]:
                yield Part(pairing, players, series, numbers[first : first + size])

    def _play_in_workers(self, workers: int, meter: "_Meter") -> None:
        """Play the pairings whose players can all be sent to other processes, unless there is nothing to share out."""
        pairings = [pairing for pairing in self._pairings if all(self._portable[place] for place in pairing)]
        parts = sum(math.ceil(self._settings.games / self._games_per_part(pairing)) for pairing in pairings)
        if parts < 2:
            return
        tasks = (partial(play_part, part, self._settings) for part in self._parts(pairings))
        with closing(in_workers(tasks, min(workers, parts), meter.report)) as played:
            for pairing, tally in played:
                meter.for_pairing(pairing)(tally.games)
                if self._tallies.setdefault(pairing, tally) is not tally:
                    self._tallies[pairing].add(tally)
                self._judge_in_order()


def enter(
    spec: PlayerSpec, settings: RunSettings, seats: int = 2, *, positional: bool = False
) -> tuple[Player, Fault | None]:
    """Load a player for a run. Where faults only forfeit, a file that cannot be loaded comes with its fault."""
    limits = settings.limits
    try:
        player = load_player(spec, settings.rules, settings.cache, seats=seats, limits=limits, positional=positional)
    except GopsError as error:
        file = named_file(spec) if limits.forfeit else None
        if file is None:
            raise  # also for a misspelt name or path, which is the caller's mistake and not a bot's
        return Player(file.player_name, _never_started, path=file.path), fault_of(str(error), output_with(error))
    if limits.time_limit is not None and player.is_users and (callable(spec) or spec is player):
        raise InputError(
            f"{player.name} plays in this process, where no clock can stop it.",
            Phrase("Name it as file.py:name, or leave {} out.", Option("time_limit")),
        )
    return player, None


def _never_started(name: str, seed: str) -> NoReturn:
    raise AssertionError("the pairings of a player that is not loaded are called off")


class _Meter:
    """Turns finished games into reports of progress."""

    def __init__(self, seconds_a_game: dict[Pairing, float], games: int, progress: Progress) -> None:
        self.total = games * sum(seconds_a_game.values())
        self._done = 0.0
        self._seconds_a_game = seconds_a_game
        self._progress = progress
        self.report()

    def for_pairing(self, pairing: Pairing) -> Callable[[int], None]:
        def advance(games: int) -> None:
            self._done = min(self._done + games * self._seconds_a_game[pairing], self.total)
            self.report()

        return advance

    def finish(self) -> None:
        self._done = self.total
        self.report()

    def report(self) -> None:
        self._progress(self._done, self.total)

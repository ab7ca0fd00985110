"""Sharing out the games of a match or a tournament, so that the result is the same on any number of cores."""

import math
import multiprocessing
from collections.abc import Iterator, Sequence
from contextlib import closing

from gops_solver.analysis.match.dropouts import Dropouts
from gops_solver.analysis.match.entry import entered
from gops_solver.analysis.match.luck import consulting_seat, table_at_hand
from gops_solver.analysis.match.series import GAMES_PER_BLOCK, AfterGame, play_series
from gops_solver.analysis.match.tally import Tally
from gops_solver.analysis.match.workers import Pairing, Part, in_workers, portable
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.game.referee import Game
from gops_solver.game.rules import check_open_bids
from gops_solver.players.needs import prepare_players, require_tables
from gops_solver.players.player import Player
from gops_solver.players.registry import PlayerSpec
from gops_solver.support.errors import InputError
from gops_solver.support.machine import job_count
from gops_solver.support.progress import Progress
from gops_solver.support.remedies import Option, Phrase

# Work is counted in games between heuristics.
_SLOW_GAME = 8  # about the work of a game that consults a table or a user's bot
_SOLVING_GAME = 200  # and of one whose ending is solved as it is played
_WORTH_WORKERS = 20_000  # less work is over before other processes have started

_CHEAP_LUCK = 2_000  # games that can be adjusted for luck unasked, in a few seconds
_GAMES_PER_REPORT = 50


class _Meter:
    """Turns finished games into reports of progress."""

    def __init__(self, work_per_game: dict[Pairing, int], games: int, progress: Progress) -> None:
        self.total = games * sum(work_per_game.values())
        self._done = 0
        self._work_per_game = work_per_game
        self._progress = progress
        progress(0, self.total)

    def advance(self, pairing: Pairing, games: int) -> None:
        self._done += games * self._work_per_game[pairing]
        self.report()

    def report(self) -> None:
        self._progress(self._done, self.total)


class Schedule:
    """The loaded players of a run, and who meets whom. All pairings have equally many seats."""

    def __init__(
        self, specs: Sequence[PlayerSpec], pairings: Sequence[Pairing], settings: RunSettings, luck: bool | None
    ) -> None:
        self._pairings = pairings
        self._seats = len(pairings[0])
        self._settings = settings
        self._luck = luck
        self._players, unloaded = entered(specs, settings, self._seats)
        self._dropouts = Dropouts(pairings, unloaded)
        self._portable = [portable(spec, player) for spec, player in zip(specs, self._players, strict=True)]
        self._adjusted = self._adjusted_for_luck()
        self.names = [player.name for player in self._players]

    def play(self, jobs: int | None, progress: Progress, after_game: AfterGame | None = None) -> dict[Pairing, Tally]:
        """Solve the tables that are missing, and play all the games."""
        settings = self._settings
        workers = job_count(jobs)
        require_tables(self._players, settings.cache, settings.rules if self._luck else None, jobs, progress)

        meter = _Meter({pairing: self._work_per_game(pairing) for pairing in self._pairings}, settings.games, progress)
        if jobs is None and meter.total <= _WORTH_WORKERS:
            workers = 1
        # `after_game` needs the games here and in order, and a daemon may start no processes.
        if after_game or multiprocessing.current_process().daemon:
            workers = 1

        tallies = self._play_in_workers(workers, meter) if workers > 1 else {}
        for pairing in self._pairings:
            if pairing not in tallies and not self._dropouts.cancels(pairing):
                self._prepare(pairing, progress)
                tallies[pairing] = self._play_here(pairing, meter, after_game)
                self._dropouts.count(tallies)
        for pairing in filter(self._dropouts.cancels, self._pairings):
            if pairing not in tallies:
                meter.advance(pairing, settings.games)
            tallies[pairing] = self._dropouts.walkover(pairing, settings)
        return {pairing: tallies[pairing] for pairing in self._pairings}

    def _prepare(self, pairing: Pairing, progress: Progress) -> None:
        try:
            prepare_players(self._seated(pairing), progress)
        except InputError:
            if not self._settings.oversight.forfeit:  # otherwise it fails again in its seat, as it would in a worker
                raise

    def _seated(self, pairing: Pairing) -> list[Player]:
        return [self._players[index] for index in pairing]

    def _adjusted_for_luck(self) -> set[Pairing]:
        rules = self._settings.rules
        if self._luck:
            check_open_bids(rules, "The adjustment for luck", Phrase("Leave {} out.", Option("luck")))
        if self._luck and self._seats != 2:
            raise InputError("Only two-player games can be adjusted for luck: the game for three is not solved.")
        if self._luck is False or self._seats != 2 or rules.hidden_bids:
            return set()
        few_games = self._settings.games * len(self._pairings) <= _CHEAP_LUCK
        if self._luck or (few_games and table_at_hand(rules, self._settings.cache)):
            return set(self._pairings)
        return {pairing for pairing in self._pairings if consulting_seat(self._seated(pairing), rules) is not None}

    def _work_per_game(self, pairing: Pairing) -> int:
        players = self._seated(pairing)
        if any(player.solves_in_play for player in players):
            return _SOLVING_GAME
        slow_player = any(player.oracle or player.is_user_code for player in players)
        return _SLOW_GAME if slow_player or pairing in self._adjusted else 1

    def _games_per_part(self, pairing: Pairing) -> int:
        """Whoever can learn must meet all the games, in order, and so must whoever can be dropped."""
        if self._settings.oversight.forfeit:
            return self._settings.games
        forgetful = all(player.positional and not player.is_user_code for player in self._seated(pairing))
        return GAMES_PER_BLOCK if forgetful else self._settings.games

    def _parts(self, pairings: list[Pairing]) -> Iterator[Part]:
        """The longest come first, so that no worker is left with a long one at the end."""
        numbers = range(self._settings.games)
        for pairing in sorted(pairings, key=self._games_per_part, reverse=True):
            if self._dropouts.cancels(pairing):
                continue
            players = [player for index in pairing if (player := self._portable[index])]
            size = self._games_per_part(pairing)
            for first in numbers[::size]:
                yield Part(pairing, players, numbers[first : first + size], pairing in self._adjusted)

    def _play_in_workers(self, workers: int, meter: _Meter) -> dict[Pairing, Tally]:
        """Play the pairings whose players can all be sent to other processes, unless there is nothing to share out."""
        pairings = [pairing for pairing in self._pairings if all(self._portable[index] for index in pairing)]
        parts = sum(math.ceil(self._settings.games / self._games_per_part(pairing)) for pairing in pairings)
        if parts < 2:
            return {}
        tallies: dict[Pairing, Tally] = {}
        with closing(in_workers(self._parts(pairings), self._settings, min(workers, parts), meter.report)) as played:
            for pairing, tally in played:
                tallies.setdefault(pairing, Tally()).add(tally)
                self._dropouts.count(tallies)
                meter.advance(pairing, tally.games)
        return tallies

    def _play_here(self, pairing: Pairing, meter: _Meter, after_game: AfterGame | None) -> Tally:
        played = 0

        def count(game: Game) -> None:
            nonlocal played
            if after_game:
                after_game(game)
            played += 1
            if played % _GAMES_PER_REPORT == 0:
                meter.advance(pairing, _GAMES_PER_REPORT)

        numbers = range(self._settings.games)
        tally = play_series(self._seated(pairing), self._settings, numbers, pairing in self._adjusted, count)
        reported = played - played % _GAMES_PER_REPORT
        if unreported := tally.games - reported:
            meter.advance(pairing, unreported)
        return tally

"""Playing a series of games between the same players, in this process.

The adjustment for luck: a game's solved value starts at 0 and ends at its result. Each step between is either what
the two mixes gain on average against the solved values, or a turn of chance (the next prize, the draw from a mix)
whose mean is 0. Adding up only the gains leaves the mean as it is, with much less noise.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from gops_solver.analysis.matches.forfeits import Seat
from gops_solver.analysis.matches.tally import Tally
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.game.arrays import Floats, by_place, prizes_at
from gops_solver.game.record import MAX_NAME, Record, record_of
from gops_solver.game.views import Views
from gops_solver.players.names import streams_for
from gops_solver.players.player import Bot, Player
from gops_solver.players.playing import Luck, OnRound, PlayedRound, SingleGame, blocks, play, play_single, replay
from gops_solver.support.progress import Progress

OnGame = Callable[[Record], object]


@dataclass(frozen=True)
class Series:
    players: Sequence[Player]
    streams: Sequence[str]
    """The name of each player's random numbers."""
    adjusts_for_luck: bool = False
    on_round: OnRound | None = None
    """Is shown the rounds of the games that are finished, a block of games at a time."""
    paced_by: Sequence[Bot] = ()
    """Bots that `on_round` asks, and that may allow only small blocks."""


def play_pair(
    player: Player,
    opponent: Player,
    settings: RunSettings,
    progress: Progress,
    *,
    on_round: OnRound | None = None,
    paced_by: Sequence[Bot] = (),
    on_game: OnGame | None = None,
) -> Tally:
    """The games that `match` plays between two loaded players, for a caller that looks on."""
    players = [player, opponent]
    series = Series(players, streams_for(players, settings.seed), on_round=on_round, paced_by=paced_by)
    played = 0

    def advance(games: int) -> None:
        nonlocal played
        played += games
        progress(played, settings.games)

    return play_series(series, settings, range(settings.games), on_game, advance)


def play_series(
    series: Series,
    settings: RunSettings,
    numbers: range,
    on_game: OnGame | None = None,
    on_progress: Callable[[int], object] = lambda games: None,
) -> Tally:
    """Play the games with these numbers. `on_progress` gets the count of each few that are over."""
    tally = Tally(settings.rules, len(series.players))
    names = [player.name[:MAX_NAME] for player in series.players]
    with ExitStack() as stack:
        bots = [stack.enter_context(bot) for bot in _started(series, settings, tally)]
        judge = _LuckJudge(series, bots, settings) if series.adjusts_for_luck else None
        on_round = judge or series.on_round
        paced_by = [judge.solved] if judge else series.paced_by
        for block in blocks(numbers, [*bots, *paced_by]):
            luck = Luck.of(settings.rules, settings.seed, series.streams, block)
            if min(bot.games_at_once for bot in bots) > 1:
                ends = play(bots, luck, on_round)
                tally.count(ends, np.arange(block.start, block.stop))
                for record in _records(ends, names) if on_game else ():
                    on_game(record)  # type: ignore[misc]
                on_progress(len(block))
            else:
                finished = _play_one_by_one(bots, luck, block, tally, _reporter(bots, names, on_game, on_progress))
                if finished:
                    tally.count(replay(list(finished.values()), on_round), np.array(list(finished)))
            if judge and judge.gains:
                tally.count_luck_adjusted(judge.take_gains())
            if any(dropped := [seat.conduct.dropped for seat in tally.seats]):
                unplayed = numbers[tally.games :]
                tally.count_forfeits(dropped, unplayed)
                on_progress(len(unplayed))
                break
    return tally


def _started(series: Series, settings: RunSettings, tally: Tally) -> Iterator[Bot]:
    for seat, (player, stream) in enumerate(zip(series.players, series.streams, strict=True)):
        if player.is_users and settings.limits.forfeit:
            opponents = tuple(other.name for other in series.players if other is not player)
            yield Seat(player, stream, opponents, settings.games, tally.seats[seat].conduct)
            continue
        bot = player.start(stream)
        if player.is_users and player.learns and settings.limits.time_limit is not None:
            bot.games_at_once = 1  # the clock is for each bid
        yield bot


def _play_one_by_one(
    bots: Sequence[Bot], luck: Luck, numbers: range, tally: Tally, report: Callable[[SingleGame], None]
) -> dict[int, SingleGame]:
    """The finished games by number. Forfeited ones are counted at once, and a bot that is dropped ends the block."""
    finished = {}
    for number, (game, draws) in zip(numbers, luck.game_by_game(), strict=True):
        single = play_single(bots, game, draws)
        if game.over:
            finished[number] = single
        else:
            tally.count_forfeits([not mix for mix in single.mixes[-1]], range(number, number + 1))
        report(single)
        for bot in bots:
            if isinstance(bot, Seat):
                bot.next_game()
        if not game.over and any(seat.conduct.dropped for seat in tally.seats):
            break
    return finished


def _reporter(
    bots: Sequence[Bot], names: list[str], on_game: OnGame | None, on_progress: Callable[[int], object]
) -> Callable[[SingleGame], None]:
    def report(single: SingleGame) -> None:
        if on_game:
            record = record_of(single.game, names)
            reasons = tuple(bot.fault if isinstance(bot, Seat) else None for bot in bots)
            on_game(record if single.game.over else replace(record, forfeits=reasons))
        on_progress(1)

    return report


def _records(ends: Views, names: list[str]) -> Iterator[Record]:
    all_prizes = prizes_at(ends.rules, np.array([played.prize for played in ends.history])).T.tolist()
    all_bids = np.array([played.bids for played in ends.history]).transpose(2, 1, 0).tolist()
    return (Record(ends.rules, tuple(names), prizes, bids) for prizes, bids in zip(all_prizes, all_bids, strict=True))


class _LuckJudge:
    """Is shown each round, and keeps what the first player gains on average in it."""

    def __init__(self, series: Series, bots: Sequence[Bot], settings: RunSettings) -> None:
        from gops_solver.players.solved import SolvedBot  # Numba is slow to import
        from gops_solver.tablebase.probe import Tablebase

        # A player that follows the table has just asked the same question, and keeps the answer.
        following = (
            (seat, bot)
            for seat, (player, bot) in enumerate(zip(series.players, bots, strict=True))
            if isinstance(bot, SolvedBot) and player.solved_for == settings.rules
        )
        self._seat, self.solved = next(following, None) or (0, SolvedBot(Tablebase(settings.rules, settings.cache)))
        self.gains: list[Floats] = []

    def __call__(self, played: PlayedRound) -> None:
        views = played.views[self._seat]
        if views.hand_size == 1:
            self.gains.append(np.zeros(len(views)))
            return
        solved = self.solved.equilibria(views)
        mine = by_place(played.mixes[self._seat], views.mine, views.rules)
        theirs = by_place(played.mixes[1 - self._seat], views.theirs, views.rules)
        gains = np.einsum("gb,gb->g", mine, np.einsum("gbr,gr->gb", solved.matrices, theirs)) - solved.values
        self.gains.append(-gains if self._seat else gains)

    def take_gains(self) -> Floats:
        """For each game since the last call."""
        by_game: Floats = np.sum(self.gains, axis=0)
        self.gains = []
        return by_game

"""The engine: bots play many games in step, for matches, bounds, tuning and averages alike.

A bot that may learn must see one game at a time. NumPy is slow for a single row, so such games are first played at the
referee's table, and their bids then go through the same arrays. The random numbers, and so the games, are the same.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Floats, Ints, prizes_at
from gops_solver.game.chance import deals_of, draw
from gops_solver.game.games import dealt, drawn, numbers_for
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.slots import slots_in_turn
from gops_solver.game.view import Mix, View
from gops_solver.game.views import Views
from gops_solver.players.player import Bot, as_rows

SINGLE_GAMES_AT_ONCE = 64
"""So many games that were played one by one go through the arrays together."""


class Luck(NamedTuple):
    """All that chance decides in some games."""

    rules: Rules
    prizes: Ints
    """Their slots, by round and game."""
    numbers: Floats
    """For the draws from the mixes, by seat, round and game."""

    @classmethod
    def of(cls, rules: Rules, seed: int, streams: Sequence[str], games: range) -> "Luck":
        """`streams` names each seat's, as `chance.draws_of` does."""
        prizes = dealt(rules, numbers_for(deals_of(seed), games, rules))
        return cls(rules, prizes, np.array([numbers_for(stream, games, rules) for stream in streams]))

    def game_by_game(self) -> Iterator[tuple[Game, list[list[float]]]]:
        """Each game, with its numbers by round and seat."""
        orders = prizes_at(self.rules, self.prizes).T.tolist()
        for order, numbers in zip(orders, self.numbers.T.tolist(), strict=True):
            yield Game(self.rules, order, seats=len(self.numbers)), numbers


class PlayedRound(NamedTuple):
    """A round of each game. The lists go by seat."""

    games: Views
    """With nothing hidden, from the first seat."""
    views: list[Views]
    mixes: list[Floats]
    bids: list[Ints]


class SingleGame(NamedTuple):
    game: Game
    mixes: list[list[Mix]]
    """By round and seat. If the game stopped at a forfeit, the last round has an empty mix for each who failed."""


OnRound = Callable[[PlayedRound], object]


def blocks(games: range, bots: Sequence[Bot]) -> Iterator[range]:
    """The games, in as many at a time as `play` takes for these bots."""
    at_once = min(bot.games_at_once for bot in bots)
    size = SINGLE_GAMES_AT_ONCE if at_once == 1 else at_once
    return (games[first : first + size] for first in range(0, len(games), size))


def play(
    bots: Sequence[Bot], luck: Luck, on_round: OnRound | None = None, after_single: Callable[[], object] = lambda: None
) -> Views:
    """Play one of the `blocks` to its end. `after_single` is called after each game that is played alone."""
    if min(bot.games_at_once for bot in bots) > 1:
        return _in_step(bots, luck, on_round)
    singles = []
    for game, numbers in luck.game_by_game():
        singles.append(play_single(bots, game, numbers))
        after_single()
    return replay(singles, on_round)


def _in_step(bots: Sequence[Bot], luck: Luck, on_round: OnRound | None) -> Views:
    games = Views.first(luck.rules, luck.prizes.shape[1], len(bots))
    for number, showing in enumerate(luck.prizes):
        games = games.turn_up(showing)
        views = [games.seen_from(seat) for seat in range(len(bots))]
        mixes = [bot.mixes(its_views) for bot, its_views in zip(bots, views, strict=True)]
        bids = list(map(drawn, mixes, luck.numbers[:, number]))
        if on_round:
            on_round(PlayedRound(games, views, mixes, bids))
        games = games.after(bids)
    return games


def play_single(bots: Sequence[Callable[[View], Mix]], game: Game, numbers: list[list[float]]) -> SingleGame:
    """Play to the end, or until a bot forfeits by giving an empty mix."""
    rounds = []
    for numbers_of_round in numbers:
        mixes = [bot(game.view(seat)) for seat, bot in enumerate(bots)]
        rounds.append(mixes)
        if not all(mixes):
            break
        game.play(list(map(draw, mixes, numbers_of_round)))
    return SingleGame(game, rounds)


def replay(singles: Sequence[SingleGame], on_round: OnRound | None) -> Views:
    """Finished games, as if they had been played in step."""
    first = singles[0].game
    seats = range(len(first.hands))
    all_prizes = np.array([slots_in_turn(first.rules, single.game.order) for single in singles]).T
    all_bids = np.array([[played.bids for played in single.game.history] for single in singles]).transpose(1, 2, 0)
    games = Views.first(first.rules, len(singles), len(seats))
    for number, (showing, bids) in enumerate(zip(all_prizes, map(list, all_bids), strict=True)):
        games = games.turn_up(showing)
        if on_round:
            mixes = [as_rows([single.mixes[number][seat] for single in singles], first.rules) for seat in seats]
            on_round(PlayedRound(games, [games.seen_from(seat) for seat in seats], mixes, bids))
        games = games.after(bids)
    return games

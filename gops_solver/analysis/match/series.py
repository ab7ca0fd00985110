"""Playing a series of games between the same players, in this process."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from random import Random
from typing import cast

from gops_solver.analysis.match.forfeits import Seat
from gops_solver.analysis.match.luck import Judge, luck_judge
from gops_solver.analysis.match.tally import Tally
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.game.chance import chance_for_deals, chance_for_draws
from gops_solver.game.referee import Game
from gops_solver.game.view import Bot, View
from gops_solver.players.player import Mix, Player, draw, mix_of
from gops_solver.players.seating import own_seeds, seated

GAMES_PER_BLOCK = 500
"""Each block of games has random numbers of its own, so that blocks can be played apart. Seeds depend on it."""

AfterGame = Callable[[Game], object]

_Bidder = Callable[[View, int], Mix | None]
"""From a view and the number of its game to a mix, or to None for a forfeit."""


def play_series(
    players: Sequence[Player],
    settings: RunSettings,
    numbers: range,
    adjust_for_luck: bool,
    after_game: AfterGame | None = None,
) -> Tally:
    """Play the games with these numbers, which begin at a multiple of `GAMES_PER_BLOCK`."""
    judge = luck_judge(players, settings.rules, settings.cache) if adjust_for_luck else None
    tally = Tally()
    with _bidding(players, settings, tally) as bidders:
        for number in numbers:
            if number % GAMES_PER_BLOCK == 0:
                deals = chance_for_deals(settings.seed, number)
                draws = chance_for_draws(settings.seed, number)
            game = Game(settings.rules, seats=len(players), seed=deals)
            gains, forfeits = _play_out(game, number, bidders, draws, judge)
            if forfeits:
                tally.count_forfeits(settings.rules, forfeits, range(number, number + 1))
            else:
                tally.count(game, number)
                if judge:
                    tally.count_luck_adjusted(gains)
            if after_game:
                after_game(game)
            if forfeits and any(dropped := [tally.conduct[seat].dropped for seat in range(len(players))]):
                tally.count_forfeits(settings.rules, dropped, range(number + 1, numbers.stop))
                break
    return tally


@contextmanager
def _bidding(players: Sequence[Player], settings: RunSettings, tally: Tally) -> Iterator[list[_Bidder]]:
    if not settings.oversight.forfeit:
        with seated(players, settings.seed) as bots:
            yield [_without_forfeits(bot, player.name) for bot, player in zip(bots, players, strict=True)]
        return
    with ExitStack() as stack:
        bidders: list[_Bidder] = []
        for place, seed in enumerate(own_seeds(players, settings.seed)):
            opponents = tuple(other.name for at, other in enumerate(players) if at != place)
            seat = Seat(players[place], seed, opponents, settings.games, tally.conduct[place])
            stack.callback(seat.close)
            bidders.append(seat.mix)
        yield bidders


def _without_forfeits(bot: Bot, name: str) -> _Bidder:
    return lambda view, number: mix_of(bot, view, name)


def _play_out(
    game: Game, number: int, bidders: list[_Bidder], draws: Random, judge: Judge | None
) -> tuple[float, list[bool] | None]:
    """Play to the end or to a forfeit. Gives the sum of the gains that the judge finds, and who forfeited if any."""
    gains = 0.0
    for _ in game.order:
        answers = [bidder(game.view(seat), number) for seat, bidder in enumerate(bidders)]
        if None in answers:
            return gains, [answer is None for answer in answers]
        mixes = cast("list[Mix]", answers)
        if judge:
            gains += judge(game, mixes)
        game.play([draw(mix, draws) for mix in mixes])
    return gains, None

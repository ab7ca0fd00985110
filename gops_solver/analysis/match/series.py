"""Playing a series of games between the same players, in this process."""

from collections.abc import Callable, Sequence
from random import Random

from gops_solver.analysis.match.luck import Judge, luck_judge
from gops_solver.analysis.match.tally import Tally
from gops_solver.analysis.run_settings import RunSettings
from gops_solver.game.chance import chance_for_deals, chance_for_draws
from gops_solver.game.referee import Game
from gops_solver.game.view import Bot
from gops_solver.players.player import Player, draw, mix_of
from gops_solver.players.seating import seated

GAMES_A_BLOCK = 500
"""Each block of games has random numbers of its own, so that blocks can be played apart. Seeds depend on it."""

AfterGame = Callable[[Game], object]


def play_series(
    players: Sequence[Player],
    settings: RunSettings,
    numbers: range,
    adjust_for_luck: bool,
    after_game: AfterGame | None = None,
) -> Tally:
    """Play the games with these numbers, which begin at a multiple of `GAMES_A_BLOCK`."""
    judge = luck_judge(players, settings.rules, settings.cache) if adjust_for_luck else None
    tally = Tally()
    with seated(players, settings.seed) as bots:
        bidders = [(seat, bots[seat], player.name) for seat, player in enumerate(players)]
        for number in numbers:
            if number % GAMES_A_BLOCK == 0:
                deals = chance_for_deals(settings.seed, number)
                draws = chance_for_draws(settings.seed, number)
            game = Game(settings.rules, seats=len(players), seed=deals)
            adjusted_payoff = _play_out(game, bidders, draws, judge)
            tally.count(game, number)
            if judge:
                tally.count_luck_adjusted(adjusted_payoff)
            if after_game:
                after_game(game)
    return tally


def _play_out(game: Game, bidders: list[tuple[int, Bot, str]], draws: Random, judge: Judge | None) -> float:
    """Play to the end, and return the sum of the gains that the judge finds."""
    gains = 0.0
    for _ in game.order:
        mixes = [mix_of(bot, game.view(seat), name) for seat, bot, name in bidders]
        if judge:
            gains += judge(game, mixes)
        game.play([draw(mix, draws) for mix in mixes])
    return gains

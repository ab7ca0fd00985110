"""Playing a run of games between the same players, and counting what happened."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from gops_solver.analysis.match.luck import Judge
from gops_solver.analysis.statistics import Sums
from gops_solver.game.referee import Game, deal
from gops_solver.game.rules import Rules, has_pot
from gops_solver.game.scoring import payoff
from gops_solver.game.view import Bot, Round
from gops_solver.players.player import Player, draw, mix_of
from gops_solver.players.seating import seated

BLOCK = 500
"""Each block of games has random numbers of its own, so that blocks can be played apart. Seeds depend on it."""
BATCHES = 100
SCORE_UNIT = 6  # a prize can be split in two or in three
LUCK_UNIT = 2**40


@dataclass
class Tally:
    """Counts of what happened. Its size is bounded by the deck, however many games it holds."""

    scores: Counter[tuple[int, ...]] = field(default_factory=Counter)
    """How often each final score came, in `SCORE_UNIT`s."""
    rounds: Counter[Round] = field(default_factory=Counter)
    pot_prizes: Counter[tuple[int, int]] = field(default_factory=Counter)
    """How often each seat won each prize as part of a pot."""
    batch_payoffs: Counter[int] = field(default_factory=Counter)
    """The first of two players' payoffs, summed by game number modulo `BATCHES`."""
    luck_adjusted: Sums = field(default_factory=Sums)

    def add(self, other: "Tally") -> None:
        self.scores.update(other.scores)
        self.rounds.update(other.rounds)
        self.pot_prizes.update(other.pot_prizes)
        self.batch_payoffs.update(other.batch_payoffs)
        self.luck_adjusted += other.luck_adjusted

    def count(self, game: Game, number: int) -> None:
        self.scores[tuple([round(score * SCORE_UNIT) for score in game.scores])] += 1
        self.rounds.update(game.history)
        self.batch_payoffs[number % BATCHES] += round(payoff(game.rules, game.scores[0] - game.scores[1]))
        if has_pot(game.rules):
            self.pot_prizes.update(_pot_prizes(game.history))


def _pot_prizes(history: Sequence[Round]) -> Iterator[tuple[int, int]]:
    pot = []
    for prize, bids in history:
        if bids.count(top := max(bids)) > 1:
            pot.append(prize)
        else:
            yield from ((bids.index(top), carried) for carried in pot)
            pot = []


def play_series(
    players: Sequence[Player],
    rules: Rules,
    numbers: range,
    seed: int,
    judge: Judge | None = None,
    after_game: Callable[[Game], object] | None = None,
) -> Tally:
    """Play the games with these numbers, which begin at a multiple of `BLOCK`. A judge adjusts them for luck."""
    tally = Tally()
    with seated(players, seed) as bots:
        seats = [(seat, bots[seat], player.name) for seat, player in enumerate(players)]
        for number in numbers:
            if number % BLOCK == 0:
                deals, draws = chances(seed, number)
            game = Game(rules, deal(rules, deals), len(players))
            edge = _play_out(game, seats, draws, judge)
            tally.count(game, number)
            if judge:
                units = round(edge * LUCK_UNIT)
                tally.luck_adjusted += Sums(1, units, units * units)
            if after_game:
                after_game(game)
    return tally


def chances(seed: int, number: int) -> tuple[Random, Random]:
    """The deals and the draws from that game on. They are kept apart, so that any players get the same deals."""
    return Random(f"deals {seed} {number}"), Random(f"draws {seed} {number}")


def _play_out(game: Game, seats: list[tuple[int, Bot, str]], draws: Random, judge: Judge | None) -> float:
    """Play to the end, and return the sum of the judge's verdicts."""
    edge = 0.0
    for _ in game.order:
        mixes = [mix_of(bot, game.view(seat), name) for seat, bot, name in seats]
        if judge:
            edge += judge(game, mixes)
        game.play([draw(mix, draws) for mix in mixes])
    return edge

"""Counting what happens in games. All counts are whole numbers, so parts add up alike in any order."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from gops_solver.analysis.match.forfeits import Conduct
from gops_solver.analysis.statistics import Sums
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules, has_pot
from gops_solver.game.scoring import forfeit_scores, payoff, pot_winnings
from gops_solver.game.view import Round

BATCHES = 100
"""A tournament's pairings share their deals, so its intervals go by batches of the games with the same deals."""
SCORE_UNIT = 6  # a prize can be split in two or in three
LUCK_UNIT = 2**40


@dataclass
class Tally:
    """Its size is bounded by the deck, however many games it holds."""

    scores: Counter[tuple[int, ...]] = field(default_factory=Counter)
    """How often each final score came, times `SCORE_UNIT`."""
    rounds: Counter[Round] = field(default_factory=Counter)
    pot_prizes: Counter[tuple[int, int]] = field(default_factory=Counter)
    """How often each seat won each prize as part of a pot."""
    batch_payoffs: Counter[int] = field(default_factory=Counter)
    """The first of two players' payoffs, summed by game number modulo `BATCHES`."""
    luck_adjusted: Sums = field(default_factory=Sums)
    """The first player's luck-adjusted payoffs, times `LUCK_UNIT`."""
    conduct: defaultdict[int, Conduct] = field(default_factory=lambda: defaultdict(Conduct))
    """By seat. A series with forfeits is never played in parts, so these need no adding up."""

    @property
    def games(self) -> int:
        return self.scores.total()

    def add(self, other: "Tally") -> None:
        self.scores.update(other.scores)
        self.rounds.update(other.rounds)
        self.pot_prizes.update(other.pot_prizes)
        self.batch_payoffs.update(other.batch_payoffs)
        self.luck_adjusted += other.luck_adjusted
        self.conduct.update(other.conduct)

    def count(self, game: Game, number: int) -> None:
        scores = tuple([round(score * SCORE_UNIT) for score in game.scores])
        margin = game.scores[0] - game.scores[1]
        self.scores[scores] += 1
        self.rounds.update(game.history)
        self.batch_payoffs[number % BATCHES] += round(payoff(game.rules, margin))
        if has_pot(game.rules):
            self.pot_prizes.update(pot_winnings(game.history))

    def count_forfeits(self, rules: Rules, forfeits: Sequence[bool], numbers: range) -> None:
        """The marked seats forfeit the games with these numbers. No round of such a game is counted."""
        scores = forfeit_scores(rules, forfeits)
        self.scores[tuple(round(score * SCORE_UNIT) for score in scores)] += len(numbers)
        first_payoff = round(payoff(rules, scores[0] - scores[1]))
        for offset, number in enumerate(numbers[:BATCHES]):
            self.batch_payoffs[number % BATCHES] += first_payoff * len(numbers[offset::BATCHES])
        for seat, has_forfeited in enumerate(forfeits):
            self.conduct[seat].forfeits += has_forfeited * len(numbers)

    def count_luck_adjusted(self, adjusted_payoff: float) -> None:
        units = round(adjusted_payoff * LUCK_UNIT)
        self.luck_adjusted += Sums(count=1, total=units, squares=units * units)

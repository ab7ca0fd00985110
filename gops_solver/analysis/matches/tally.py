"""Counting what happens in games. All counts are whole numbers, so parts add up alike in any order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gops_solver.analysis.matches.forfeits import Conduct
from gops_solver.game import scoring
from gops_solver.game.arrays import Bools, Floats, Ints, prizes_at
from gops_solver.game.rules import Rules, has_negative_prize, has_pot
from gops_solver.game.views import Views
from gops_solver.support.statistics import Sums, sums_in

BATCHES = 100
"""A tournament's pairings share their deals, so its intervals go by batches of the games with the same deals."""

LUCK_UNIT = 2**30
_FORFEITS_AT_ONCE = 2**16


@dataclass
class SeatTally:
    """Scores and margins are in sixths of a point. Outcomes and results go by their place in `scoring.OUTCOMES`."""

    rounds: Ints
    """By outcome and the card that was bid."""
    prizes_won: Ints
    """By slot. A negative prize counts for the player who had to take it."""
    results: Ints = field(default_factory=lambda: np.zeros(len(scoring.OUTCOMES), np.int64))
    batch_payoffs: Ints = field(default_factory=lambda: np.zeros(BATCHES, np.int64))
    """Summed by game number modulo `BATCHES`. They are whole only between two players."""
    scores: Sums = field(default_factory=Sums)
    margins: Sums = field(default_factory=Sums)
    conduct: Conduct = field(default_factory=Conduct)


class Tally:
    """Its size is bounded by the deck, however many games it holds."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self.rules = rules
        shape = len(scoring.OUTCOMES), rules.cards
        self.seats = [SeatTally(np.zeros(shape, np.int64), np.zeros(rules.cards, np.int64)) for _ in range(seats)]
        self.luck_adjusted = Sums()
        """The first player's luck-adjusted payoffs, times `LUCK_UNIT`."""

    @property
    def games(self) -> int:
        return self.seats[0].scores.count

    def add(self, other: "Tally") -> None:
        """Add another part of a series. A series with forfeits is never played in parts, so conduct is not added."""
        self.luck_adjusted += other.luck_adjusted
        for mine, more in zip(self.seats, other.seats, strict=True):
            mine.rounds += more.rounds
            mine.prizes_won += more.prizes_won
            mine.results += more.results
            mine.batch_payoffs += more.batch_payoffs
            mine.scores += more.scores
            mine.margins += more.margins

    def count(self, ends: Views, numbers: Ints) -> None:
        """Finished games, and the number of each."""
        self._count_scores(ends.scores, numbers)
        cards = self.rules.cards
        prizes = np.array([played.prize for played in ends.history])
        all_bids = [
            np.array([played.bids[seat] for played in ends.history], np.int8) for seat in range(len(self.seats))
        ]
        outcomes = [scoring.outcome_for(seat, all_bids) for seat in range(len(self.seats))]
        is_tied = np.maximum.reduce(outcomes) == scoring.TIED
        takings = self._takings(prizes, all_bids, is_tied) if has_negative_prize(self.rules) else outcomes
        for tally, bids, outcome, taking in zip(self.seats, all_bids, outcomes, takings, strict=True):
            cells = (outcome - scoring.LOST) * cards + bids - 1
            tally.rounds += np.bincount(cells.ravel(), minlength=tally.rounds.size).reshape(-1, cards)
            is_won = taking == scoring.WON
            if has_pot(self.rules):  # a carried prize goes with the next one
                for number in reversed(range(cards - 1)):
                    is_won[number] |= is_tied[number] & is_won[number + 1]
            tally.prizes_won += np.bincount((prizes * is_won).ravel(), minlength=cards + 1)[1:]

    def _takings(self, slots: Ints, all_bids: Sequence[scoring.Numbers], is_tied: Bools) -> list[Ints]:
        """The outcomes by seat, round and game, where it is a win to take the stake, even a negative one."""
        stakes = np.array(prizes_at(self.rules, slots))
        if has_pot(self.rules):
            for number in range(1, len(stakes)):
                stakes[number] += stakes[number - 1] * is_tied[number - 1]
        claims = scoring.claims_on(self.rules, stakes, all_bids)
        return [scoring.outcome_for(seat, claims) for seat in range(len(claims))]

    def count_forfeits(self, forfeits: Sequence[bool], numbers: range) -> None:
        """The marked seats forfeit the games with these numbers. No round of such a game is counted."""
        scores = scoring.forfeit_scores(self.rules, forfeits)
        for first in range(0, len(numbers), _FORFEITS_AT_ONCE):
            some = numbers[first : first + _FORFEITS_AT_ONCE]
            self._count_scores([np.full(len(some), score) for score in scores], np.arange(some.start, some.stop))
        for tally, has_forfeited in zip(self.seats, forfeits, strict=True):
            tally.conduct.forfeits += has_forfeited * len(numbers)

    def count_luck_adjusted(self, adjusted_payoffs: Floats) -> None:
        self.luck_adjusted += sums_in(adjusted_payoffs, LUCK_UNIT)

    def _count_scores(self, scores: Sequence[Floats], numbers: Ints) -> None:
        sixths = scoring.in_sixths(scores)
        for seat, tally in enumerate(self.seats):
            margins = scoring.lead_of(seat, sixths)
            payoffs = scoring.payoff(self.rules, margins / scoring.SIXTHS)
            tally.scores += sums_in(sixths[seat])
            tally.margins += sums_in(margins)
            tally.results += np.bincount(scoring.result_of(margins) - scoring.LOST, minlength=len(tally.results))
            tally.batch_payoffs += np.bincount(numbers % BATCHES, payoffs, BATCHES).astype(np.int64)

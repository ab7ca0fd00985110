"""What is kept of a player's games: sums alone, so that memory does not grow with their number."""

import numpy as np

from gops_solver.analysis.review.bulk.result import PlayerReview
from gops_solver.analysis.statistics import Sums, average, sums_of
from gops_solver.game.arrays import Bools, Ints
from gops_solver.game.rules import Rules
from gops_solver.walk.groups import Floats

_UNIT = 10**12  # a game's mistakes are added up as a whole number


class _MeanByNumber:
    """The mean cost of a bid for each round, or for each prize."""

    def __init__(self, rules: Rules) -> None:
        self._costs = np.zeros(rules.cards + 1)
        self._bids = np.zeros(rules.cards + 1, np.int64)

    def add(self, numbers: Ints, costs: Floats) -> None:
        np.add.at(self._costs, numbers, costs)
        np.add.at(self._bids, numbers, 1)

    def means(self) -> dict[int, float]:
        numbers = np.flatnonzero(self._bids)
        return dict(zip(numbers.tolist(), (self._costs[numbers] / self._bids[numbers]).tolist(), strict=True))


class PlayerTotals:
    def __init__(self, name: str, rules: Rules) -> None:
        self._name = name
        self._rules = rules
        self._mistakes = Sums()
        self._unfinished = 0
        self._bids = 0
        self._costly_bids = 0
        self._by_round = _MeanByNumber(rules)
        self._by_prize = _MeanByNumber(rules)

    def add(self, costs: Floats, prizes: Ints, graded: Bools) -> None:
        """Each array has a row for each game and a column for each round."""
        self._mistakes += sums_of((round(_UNIT * game), 1) for game in costs.sum(axis=1).tolist())
        self._unfinished += int((~graded[:, -1]).sum())
        self._bids += int(graded.sum())
        self._costly_bids += int((costs > 0).sum())
        _, columns = np.nonzero(graded)
        self._by_round.add(columns + 1, costs[graded])
        self._by_prize.add(prizes[graded], costs[graded])

    def summary(self) -> PlayerReview:
        return PlayerReview(
            name=self._name,
            rules=self._rules,
            games=self._mistakes.count,
            unfinished=self._unfinished,
            bids=self._bids,
            costly_bids=self._costly_bids,
            mistakes=average(self._mistakes, _UNIT),
            by_round=self._by_round.means(),
            by_prize=self._by_prize.means(),
        )

"""A batch of practice games against one opponent: it teaches the critic, and shows which way the table should move.

The critic's matrix prices every bid of a round, not only the one drawn. What the later rounds then show the critic to
have missed is credited to the drawn bid, so that the critic's errors add noise to the gradient rather than bend it.
"""

from typing import NamedTuple

import numpy as np

from gops_solver.analysis.tune.critic import Critic, cards_in
from gops_solver.analysis.tune.draws import TableRound, at_places, table_rounds
from gops_solver.analysis.tune.opponents import Answer, Opponent
from gops_solver.game.arrays import Positions
from gops_solver.game.rules import Rules
from gops_solver.walk.groups import Floats

_CRITIC_RATE = 0.5  # at first. It falls with the table's stride
_LAST_CRITIC_RATE = 0.025


class _PricedRound(NamedTuple):
    """A round of each game, with the table's payoff as the critic sees it at three moments."""

    table: TableRound
    bid_values: Floats
    """After each of the table's cards, against the opponent's mix."""
    value: Floats
    """Before the bids."""
    forecast: Floats
    """After the bids that were made, which leave the positions `after`."""
    after: Positions


class Practice:
    def __init__(self, opponent: Opponent, rules: Rules, games: int, chance: np.random.Generator) -> None:
        self._opponent = opponent
        self._rules = rules
        self._games = games
        self._chance = chance
        self._critic = Critic(rules)

    def gradient(self, weights: Floats, share_left: float) -> Floats:
        """An estimate of how the table's mean payoff grows with the logarithm of each weight."""
        drawn = table_rounds(weights, self._rules, self._games, self._chance)
        rounds = self._price(drawn, self._opponent.meet(drawn, self._chance))
        counted = slice(int(self._opponent.trial_share * self._games), None)
        critic_rate = _LAST_CRITIC_RATE + _CRITIC_RATE * share_left
        gradient = np.zeros_like(weights)
        missed = np.zeros(self._games)
        later = rounds[-1]
        for priced in reversed(rounds[:-1]):  # the last round leaves no choice
            errors = later.value - priced.forecast
            self._critic.learn(priced.after, errors, critic_rate)
            missed = self._opponent.miss_credited * (missed + errors)
            gradient += self._round_gradient(priced, missed, counted)
            later = priced
        return gradient / len(missed[counted])

    def _price(self, drawn: list[TableRound], answer: Answer) -> list[_PricedRound]:
        rules = self._rules
        between_rounds = Positions.first(rules, self._games)
        rounds = []
        for played, table in enumerate(drawn):
            positions = between_rounds._replace(showing=table.showing)
            matrices = self._critic.matrices(positions)
            theirs = answer(played, np.einsum("gb,gbr->gr", table.bids.mixes, matrices))
            bid_values = np.einsum("gbr,gr->gb", matrices, theirs.mixes)
            value = np.einsum("gb,gb->g", table.bids.mixes, bid_values)
            forecast = matrices[np.arange(self._games), table.bids.places, theirs.places]
            their_cards = 1 + at_places(cards_in(positions.theirs, rules), theirs.places).astype(np.int64)
            between_rounds = positions.after_bids(rules, table.cards_bid, their_cards)
            rounds.append(_PricedRound(table, bid_values, value, forecast, between_rounds))
        return rounds

    def _round_gradient(self, priced: _PricedRound, missed: Floats, counted: slice) -> Floats:
        table = priced.table
        gains = table.bids.mixes * (priced.bid_values - (priced.value + missed)[:, None])
        gains[np.arange(self._games), table.bids.places] += missed
        deck = self._rules.cards
        cells = (table.showing[:, None] - 1) * deck + table.hands - 1
        return np.bincount(cells[counted].ravel(), gains[counted].ravel(), deck**2).reshape(deck, deck).astype(float)

"""A per-prize table fitted to what a player was seen to bid. Pooling all its hands takes the noise out of few draws."""

import numpy as np

from gops_solver.game.arrays import Floats, Ints, held
from gops_solver.game.rules import Rules
from gops_solver.game.views import Views
from gops_solver.players.player import Bot
from gops_solver.players.tables import PrizeTableBot

_PRIOR_BIDS = 0.1  # on each prize from a whole hand, spread evenly
_PASSES = 10
_GROWTH = 1.1  # of the bids seen, before the next fit


class FittedTable(Bot):
    """A card's weight is how often it was bid, over the chances that it had, which depend on the weights in turn."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._bids = np.full((rules.cards, rules.cards), _PRIOR_BIDS / rules.cards)
        """By prize and card."""
        self._turns = np.zeros((rules.cards, 1 << rules.cards))
        """By prize and hand."""
        self._turns[:, -1] = _PRIOR_BIDS
        self._weights = np.ones_like(self._bids)
        self._seen = self._next_fit = 0.0

    def learn(self, showing: Ints, hands: Ints, mixes: Floats) -> None:
        np.add.at(self._bids, showing - 1, mixes)
        np.add.at(self._turns, (showing - 1, hands), 1)
        self._seen += len(hands)

    def mixes(self, views: Views) -> Floats:
        if self._seen > self._next_fit:
            self._next_fit = _GROWTH * self._seen
            self._fit()
        return PrizeTableBot(self._weights, self._rules).mixes(views)

    def _fit(self) -> None:
        is_same_prize = np.equal.outer(self._rules.prizes, self._rules.prizes)
        masks = np.flatnonzero(self._turns.any(axis=0))
        hands = held(masks, self._rules).astype(float)
        bids = is_same_prize @ self._bids
        turns = is_same_prize @ self._turns[:, masks]
        for _ in range(_PASSES):
            self._weights = bids / (turns / (self._weights @ hands.T) @ hands)

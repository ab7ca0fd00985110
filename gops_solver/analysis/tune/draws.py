"""The deals and the table's own bids in a batch of games.

A per-prize table sees only the prize and its own hand, so all its bids can be drawn before the opponent makes any.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gops_solver.analysis.tune.critic import cards_in
from gops_solver.game.arrays import Ints, Positions, can_show_masks, card_masks, held
from gops_solver.game.rules import Rules
from gops_solver.walk.groups import Floats
from gops_solver.walk.sampled import draw_cards


class Bids(NamedTuple):
    """One side's part in a round of each game."""

    mixes: Floats
    """A column for each card of the hand, lowest first."""
    places: Ints
    """The column of the card that was bid."""


class TableRound(NamedTuple):
    showing: Ints
    hands: Ints
    """The table's cards in rising order, counted from 1."""
    bids: Bids

    @property
    def cards_bid(self) -> Ints:
        return at_places(self.hands, self.bids.places)


def at_places(rows: np.ndarray, places: Ints) -> np.ndarray:
    """One entry of each row."""
    return rows[np.arange(len(rows)), places]


def table_rounds(weights: Floats, rules: Rules, games: int, chance: np.random.Generator) -> list[TableRound]:
    """`weights` has a row for each prize and a column for each bid, and all are above 0."""
    start = Positions.first(rules, games)
    hand_masks = start.mine
    prizes = start.prizes
    rounds = []
    for _ in rules.deck:
        showing = draw_cards(_showable_by_mask(rules).take(prizes, axis=0), chance)
        hands = 1 + cards_in(hand_masks, rules).astype(np.int64)
        mixes = weights[showing[:, None] - 1, hands - 1]
        mixes /= mixes.sum(axis=1, keepdims=True)
        played = TableRound(showing, hands, Bids(mixes, draw_cards(mixes, chance) - 1))
        rounds.append(played)
        hand_masks = hand_masks ^ card_masks(played.cards_bid)
        prizes = prizes ^ card_masks(showing)
    return rounds


@lru_cache(maxsize=1)
def _showable_by_mask(rules: Rules) -> Floats:
    return held(can_show_masks(rules, np.arange(1 << rules.cards)), rules).astype(float)

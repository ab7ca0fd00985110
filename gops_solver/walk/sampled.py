"""Sampled games between two policies, played side by side in arrays. This stands in where the walk is too large."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Ints, Positions
from gops_solver.game.rules import Rules
from gops_solver.walk.groups import Floats
from gops_solver.walk.policies import Policy


class SampledRound(NamedTuple):
    """One round of all the games: where each stands, and both mixes, with a column for each card of the deck."""

    positions: Positions
    mine: Floats
    theirs: Floats


def sampled_rounds(
    rules: Rules, mine: Policy, theirs: Policy, games: int, chance: np.random.Generator
) -> Iterator[SampledRound]:
    between_rounds = Positions.first(rules, games)
    for _ in rules.deck:
        showing = draw_cards(between_rounds.showable(rules).astype(float), chance)
        positions = between_rounds._replace(showing=showing)
        my_mixes = mine(positions)
        their_mixes = theirs(positions.swapped())
        yield SampledRound(positions, my_mixes, their_mixes)
        between_rounds = positions.after_bids(rules, draw_cards(my_mixes, chance), draw_cards(their_mixes, chance))


def draw_cards(weights: Floats, chance: np.random.Generator) -> Ints:
    """A card from each row, in proportion to the weights."""
    running_totals = weights.cumsum(axis=1)
    drawn = chance.random((len(weights), 1)) * running_totals[:, -1:]
    cards: Ints = 1 + (running_totals > drawn).argmax(axis=1)
    return cards

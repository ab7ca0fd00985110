"""How often the equilibrium bids each card for each prize, over whole games against itself."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gops_solver.analysis.export import reach
from gops_solver.analysis.export.reach import BATCH, Integers, Mixes
from gops_solver.progress import Progress
from gops_solver.tablebase.probe import Tablebase

EXACT_POSITIONS = 300_000
"""The most positions that are followed before sampling takes over: a few seconds' work."""


def exact_average(tablebase: Tablebase) -> Mixes | None:
    """A row for each prize, from every line of play weighted by its chance. None if there are too many lines."""
    rules = tablebase.rules
    average = np.zeros((rules.cards, rules.cards))
    between, budget = reach.start(rules), EXACT_POSITIONS
    chances: NDArray[Any] = np.ones(1)
    for _ in rules.deck:
        if (budget := budget - int(reach.showable(between, rules).sum())) < 0:
            return None
        positions, origin = reach.turned_up(between, rules)
        chances = (chances / np.bincount(origin))[origin]
        mine, theirs = reach.my_mixes(tablebase, positions), reach.my_mixes(tablebase, positions.swapped())
        np.add.at(average, positions.showing - 1, chances[:, None] * mine)
        which, my_bids, their_bids = np.nonzero((mine > 0)[:, :, None] & (theirs > 0)[:, None, :])
        between, index = reach.distinct(reach.after_bids(positions.take(which), rules, my_bids + 1, their_bids + 1))
        chances = np.bincount(index, chances[which] * mine[which, my_bids] * theirs[which, their_bids])
    return average


def sampled_average(tablebase: Tablebase, games: int, seed: int, progress: Progress) -> tuple[Mixes, Mixes]:
    """The same from sampled games, and each entry's standard error.

    A game adds both seats' whole mixes rather than the bids drawn from them: the mean is the same, with less noise.
    """
    rules, chance = tablebase.rules, np.random.default_rng([abs(seed), seed < 0])
    sums, squares = np.zeros((2, rules.cards, rules.cards))
    for done in range(0, games, BATCH):
        between = reach.start(rules, min(BATCH, games - done))
        for played in range(rules.cards):
            progress(done + between.size * played / rules.cards, games)
            positions = between._replace(showing=_draw(reach.showable(between, rules).astype(float), chance))
            mine, theirs = reach.my_mixes(tablebase, positions), reach.my_mixes(tablebase, positions.swapped())
            np.add.at(sums, positions.showing - 1, (mine + theirs) / 2)
            np.add.at(squares, positions.showing - 1, ((mine + theirs) / 2) ** 2)
            between = reach.after_bids(positions, rules, _draw(mine, chance), _draw(theirs, chance))
    mean = sums / games  # every prize shows once in every game
    return mean, np.sqrt(np.maximum(squares / games - mean**2, 0) / (games - 1))


def _draw(weights: Mixes, chance: np.random.Generator) -> Integers:
    """A card from each row, in proportion to the weights."""
    totals = weights.cumsum(axis=1)
    cards: Integers = 1 + (totals > chance.random((len(totals), 1)) * totals[:, -1:]).argmax(axis=1)
    return cards

"""The critic's inner loops. They add up its terms and correct them, and know no rule of the game.

Cards are counted from 0, and a hand is a row of them in rising order. A place is a card's index in that row. The terms
for hands of one size are

    terms[factor, my place, REACH + their place - my place, the prize in my place, my card, their card]

and each is multiplied by that factor of the position, such as its pot.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Floats
from gops_solver.matrix.jit import kernel, step

CardRows = NDArray[np.uint8]

REACH = 2
"""A card of mine is paired with their cards up to so many places above and below its own."""


class Cards(NamedTuple):
    """A row for each game."""

    mine: CardRows
    theirs: CardRows
    prizes: CardRows


class Outcomes(NamedTuple):
    """What the round leaves, by the game and the outcome's place in `scoring.OUTCOMES`."""

    leads: Floats
    factors: Floats
    """With a last axis for the factor."""
    of_bids: NDArray[np.uint8]
    """For their card and mine, that place."""


@kernel
def margins_after_bids(terms: Floats, cards: Cards, outcomes: Outcomes) -> Floats:
    """For each game, bid and reply, the lead plus the terms of what is left. The prizes lack the one showing."""
    games, size = cards.mine.shape
    margins = np.empty((games, size, size))
    sums = np.empty((len(terms), size, size))
    for game in range(games):
        mine = cards.mine[game]
        theirs = cards.theirs[game]
        for factor in range(len(terms)):
            _note_changes(terms[factor], mine, theirs, cards.prizes[game], sums[factor])
            _accumulate(sums[factor])
        for bid in range(size):
            for reply in range(size):
                outcome = outcomes.of_bids[theirs[reply], mine[bid]]
                margin = outcomes.leads[game, outcome]
                for factor in range(len(terms)):
                    margin += outcomes.factors[game, outcome, factor] * sums[factor, bid, reply]
                margins[game, bid, reply] = margin
    return margins


@step
def _note_changes(terms: Floats, mine: CardRows, theirs: CardRows, prizes: CardRows, changes: Floats) -> None:
    """The sum of the terms after each bid and reply, as the differences that `_accumulate` turns into it.

    After a bid, a place holds its next card if the bid was at or below it, and its own card otherwise. So a term takes
    just four values over all bids and replies, each in one corner of their matrix.
    """
    changes[:] = 0
    left = len(prizes)
    for place in range(left):
        my_own = mine[place]
        my_next = mine[place + 1]
        for other in range(max(place - REACH, 0), min(place + REACH + 1, left)):
            term = terms[place, REACH + other - place, prizes[place]]
            both_next = term[my_next, theirs[other + 1]]
            my_change = term[my_own, theirs[other + 1]] - both_next
            their_change = term[my_next, theirs[other]] - both_next
            changes[0, 0] += both_next
            changes[place + 1, 0] += my_change
            changes[0, other + 1] += their_change
            changes[place + 1, other + 1] += term[my_own, theirs[other]] - both_next - my_change - their_change


@step
def _accumulate(square: Floats) -> None:
    """Replace each number by the sum of all up to its row and column."""
    for row in range(len(square)):
        along_row = 0.0
        for column in range(len(square)):
            along_row += square[row, column]
            square[row, column] = along_row + (square[row - 1, column] if row else 0.0)


@kernel
def correct(terms: Floats, cards: Cards, factors: Floats, errors: Floats, rate: float) -> None:
    """Move each game's sum by `rate` of its error. Games share terms, so each allows for what earlier ones moved."""
    games, size = cards.mine.shape
    targets = np.empty(games)
    for game in range(games):
        targets[game] = _sum_of_terms(terms, cards, factors, game) + errors[game]
    most_pairs = size * min(size, 2 * REACH + 1)
    for game in range(games):
        squares = 0.0
        for factor in range(len(terms)):
            squares += factors[game, factor] ** 2
        change = rate * (targets[game] - _sum_of_terms(terms, cards, factors, game)) / (most_pairs * squares)
        for factor in range(len(terms)):
            _add_to_terms(terms[factor], cards, game, change * factors[game, factor])


@step
def _sum_of_terms(terms: Floats, cards: Cards, factors: Floats, game: int) -> float:
    size = cards.mine.shape[1]
    total = 0.0
    for factor in range(len(terms)):
        for place in range(size):
            prize = cards.prizes[game, place]
            my_card = cards.mine[game, place]
            for other in range(max(place - REACH, 0), min(place + REACH + 1, size)):
                term = terms[factor, place, REACH + other - place, prize, my_card, cards.theirs[game, other]]
                total += factors[game, factor] * term
    return total


@step
def _add_to_terms(terms: Floats, cards: Cards, game: int, change: float) -> None:
    size = cards.mine.shape[1]
    for place in range(size):
        prize = cards.prizes[game, place]
        my_card = cards.mine[game, place]
        for other in range(max(place - REACH, 0), min(place + REACH + 1, size)):
            terms[place, REACH + other - place, prize, my_card, cards.theirs[game, other]] += change

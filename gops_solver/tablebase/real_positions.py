"""Whether a game from the first round can come to a position. A model has seen no others."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Ints
from gops_solver.game.cards import Cards
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules


def is_real(position: Position, rules: Rules) -> bool:
    return nearest_real(position, rules) == position


def nearest_real(position: Position, rules: Rules) -> Position:
    """The same cards, with the closest lead and pot that a game comes to.

    It tries every order of the cards that are gone, so it is for the first few rounds.
    """
    my_orders = _orders_of_the_gone(position.mine, rules)
    their_orders = _orders_of_the_gone(position.theirs, rules)
    prize_orders = _orders_of_the_gone(position.prizes, rules)
    rounds = prize_orders.shape[1]
    outcomes = scoring.outcome_of(my_orders[:, None], their_orders).reshape(len(my_orders) ** 2, rounds)

    # A row for each run of outcomes, and a column for each order of the prizes.
    leads = pots = np.zeros((len(outcomes), len(prize_orders)), np.int64)
    for played in range(rounds):
        swings, pots = scoring.settle_duel(rules, outcomes[:, played, None], prize_orders[:, played], pots)
        leads = leads + swings
    lead_changes = scoring.counted_lead(rules, leads - position.lead)
    nearest = np.argmin(abs(lead_changes) + abs(pots - position.pot))
    return replace(position, lead=position.lead + int(lead_changes.flat[nearest]), pot=int(pots.flat[nearest]))


def _orders_of_the_gone(left: Cards, rules: Rules) -> Ints:
    gone = [card for card in rules.deck if card not in left]
    return np.array(list(permutations(gone)), np.int64)

"""What needs no table: the end of a game, and the early rounds that the shipped approximation covers.

It is known here so that a refusal to solve can offer it.
"""

from dataclasses import replace
from itertools import permutations

from gops_solver.game import scoring
from gops_solver.game.cards import Cards
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, solved_as
from gops_solver.game.scoring import lead_counts
from gops_solver.support.remedies import Phrase

APPROXIMATED = tuple(Rules(objective=aim, ties=ties) for aim in ("points", "win") for ties in ("split", "carry"))

HAND_SIZES = range(9, 13)
"""Of the positions that a model answers. The first move is shipped exactly, and smaller hands are solved at once."""


_QUICK_ENDGAME = 7  # cards a hand: such a position is solved at once


def first_quick_round(rules: Rules) -> int:
    """From this round on, every position is answered at once."""
    return max(rules.cards - _QUICK_ENDGAME + 1, 1)


def has_model(rules: Rules) -> bool:
    return solved_as(rules) in APPROXIMATED


def is_modelled(position: Position, rules: Rules) -> bool:
    return has_model(rules) and len(position.prizes) in HAND_SIZES and is_real(position, rules)


def why_unreal(position: Position, rules: Rules) -> str | None:
    """For an early position of an approximated game that no real game comes to. Nothing for any other."""
    if not has_model(rules) or len(position.prizes) < min(HAND_SIZES):
        return None
    nearest = nearest_real(position, rules)
    if nearest == position:
        return None
    stakes = [f"a lead of {nearest.lead}"] if lead_counts(rules) else []
    if nearest.pot or position.pot:
        stakes.append(f"a pot of {nearest.pot}")
    return (
        "No real game comes to this lead and pot with these cards, so nothing approximates it. "
        f"The nearest has {' and '.join(stakes)}."
    )


def with_offer(remedy: str, way_to_ask: object) -> Phrase:
    offer = "{0} Or use {1}, which needs no table and is close, but not exact."
    return Phrase(offer, remedy, way_to_ask, page="{0}")


def is_real(position: Position, rules: Rules) -> bool:
    """Whether a game from the first round can come to it. A model has seen no others."""
    return nearest_real(position, rules) == position


def nearest_real(position: Position, rules: Rules) -> Position:
    """The same cards, with the closest lead and pot that a game comes to.

    It tries every order of the cards that are gone, so it is for the first few rounds.
    """
    import numpy as np  # the command line reads this module as it starts

    my_orders = np.array(_orders_of_the_gone(position.mine, rules), np.int64)
    their_orders = np.array(_orders_of_the_gone(position.theirs, rules), np.int64)
    prize_orders = np.array(_orders_of_the_gone(position.prizes, rules), np.int64)
    rounds = prize_orders.shape[1]
    outcomes = scoring.outcome_of(my_orders[:, None], their_orders).reshape(len(my_orders) ** 2, rounds)

    # A row for each run of outcomes, and a column for each order of the prizes.
    leads = pots = np.zeros((len(outcomes), len(prize_orders)), np.int64)
    for played in range(rounds):
        swings, pots = scoring.settle_duel(rules, outcomes[:, played, None], prize_orders[:, played] + pots)
        leads = leads + swings
    lead_changes = scoring.counted_lead(rules, leads - position.lead)
    nearest = np.argmin(abs(lead_changes) + abs(pots - position.pot))
    return replace(position, lead=position.lead + int(lead_changes.flat[nearest]), pot=int(pots.flat[nearest]))


def _orders_of_the_gone(left: Cards, rules: Rules) -> list[Cards]:
    gone = [card for card in rules.deck if card not in left]
    return list(permutations(gone))

"""What both players see: the prizes, the lead and the pot. All that the solver takes from the rule book is here."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game import scoring
from gops_solver.game.arrays import Ints
from gops_solver.game.cards import without
from gops_solver.game.prizes import Prizes
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import LOST, OUTCOMES
from gops_solver.game.slots import slot_showing

Floats = NDArray[np.float64]

ENDGAME = 2
"""The hand size of the last choice: that bid settles the forced one after it."""

NONE = 0
"""In place of the number of what follows a round, where nothing does."""


def column(outcome: scoring.Numbers) -> scoring.Numbers:
    """Where a table with an entry for each of `OUTCOMES` has this one."""
    return outcome - LOST


class Score(NamedTuple):
    """The game between rounds, from my seat."""

    prizes: Prizes
    lead: int = 0
    pot: int = 0

    def after(self, rules: Rules, showing: int, outcome: int) -> "Score":
        swing, pot = scoring.settle_duel(rules, outcome, showing + self.pot)
        return Score(without(self.prizes, showing), self.lead + swing, pot)

    def is_decided(self, rules: Rules) -> bool:
        """Prizes of 0 are played out unless a lead has won. So every round has nodes, and payoffs fit 16 bits."""
        if self.prizes and not scoring.counted_lead(rules, self.lead):
            return False
        return bool(scoring.is_decided(rules, scoring.points_in_play(self.prizes, self.pot), self.lead))

    def has_choice(self, rules: Rules) -> bool:
        """Whether a bid that matters is still to be chosen."""
        return len(self.prizes) >= ENDGAME and not self.is_decided(rules)


class PublicStates(NamedTuple):
    """Every score with a prize showing. Those of one score are neighbours, and those of the first round come first."""

    showing: Ints
    """As a slot."""
    lead: Ints
    pot: Ints
    par: Floats
    """The payoff that the counted lead would bring if the game stopped here."""
    following: Ints
    """By state and outcome: the first of the states that can follow, or `NONE`."""
    ending: Floats
    """By state and outcome: the payoff if that decides the game, and otherwise 0."""
    endgame: Floats
    """For a state with two cards a hand, by the outcomes of both rounds: the payoff."""


def _states(rules: Rules) -> list[tuple[Score, int]]:
    states = []
    scores = [Score(rules.prizes)]
    while scores:
        this_round = [(score, showing) for score in scores for showing in can_show(rules, score.prizes)]
        states += this_round
        results = {score.after(rules, showing, outcome) for score, showing in this_round for outcome in OUTCOMES}
        scores = sorted(score for score in results if score.has_choice(rules))
    return states


def _endgame_payoffs(rules: Rules, score: Score, showing: int) -> Floats:
    payoffs = np.zeros((len(OUTCOMES), len(OUTCOMES)))
    for outcome, last_outcome in product(OUTCOMES, OUTCOMES):
        before_last = score.after(rules, showing, outcome)
        final = before_last.after(rules, before_last.prizes[0], last_outcome)
        payoffs[column(outcome), column(last_outcome)] = scoring.payoff(rules, final.lead)
    return payoffs


def public_states(rules: Rules) -> PublicStates:
    states = _states(rules)
    first_state_of = {score: number for number, (score, _) in reversed(list(enumerate(states)))}
    following = np.full((len(states), len(OUTCOMES)), NONE, np.int64)
    ending = np.zeros(following.shape)
    endgame = np.zeros((*following.shape, len(OUTCOMES)))
    for number, (score, showing) in enumerate(states):
        if len(score.prizes) == ENDGAME:
            endgame[number] = _endgame_payoffs(rules, score, showing)
            continue
        for outcome in OUTCOMES:
            result = score.after(rules, showing, outcome)
            if result.is_decided(rules):
                ending[number, column(outcome)] = scoring.payoff(rules, result.lead)
            else:
                following[number, column(outcome)] = first_state_of[result]
    return PublicStates(
        showing=np.array([slot_showing(rules, score.prizes, showing) for score, showing in states], np.int64),
        lead=np.array([score.lead for score, _ in states], np.int64),
        pot=np.array([score.pot for score, _ in states], np.int64),
        par=np.array([scoring.payoff(rules, scoring.counted_lead(rules, score.lead)) for score, _ in states], float),
        following=following,
        ending=ending,
        endgame=endgame,
    )

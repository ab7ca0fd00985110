"""The critic: a forecast of the table's payoff from any position, learnt from the games that the tuning plays.

It forecasts the margin as the lead plus a sum of terms, each for a prize and two cards of about the same place in the
hands. Further sets of terms say what the pot and the lead change. To win, the payoff is a smooth step in that margin.
It need not be right: its errors make the tuning slower and the reply weaker, but no reported figure comes from it.
"""

import numpy as np

from gops_solver.analysis.tune import critic_kernels
from gops_solver.analysis.tune.critic_kernels import REACH, Cards, Outcomes
from gops_solver.game import scoring
from gops_solver.game.arrays import Floats, Ints, Positions, at_stake, card_masks, cards_in, held, points_in_masks
from gops_solver.game.rules import Rules, has_pot
from gops_solver.walk.groups import slots_of

_OUTCOMES = np.array(scoring.OUTCOMES)
_SPREAD = 0.4  # of the root of the prizes' squares; chosen by trials at 6 and 7 cards
_NO_SPREAD = 1e-3  # makes the smooth step a sharp one
_OUT_OF_REACH = 1e6  # a lead that no sum of terms makes up
_POT_FACTOR = 1  # its place among the factors, where there is a pot


class Critic:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._large_pot = max(*map(abs, rules.prizes), 1)
        self._spreads = _spreads_by_mask(rules)
        self._terms = [self._blank_terms(size) for size in range(rules.cards + 1)]
        """By the size of the hands."""
        self._fill_in_last_round(self._terms[1])

    def matrices(self, positions: Positions) -> Floats:
        """For each position with a prize showing, the payoff to expect after each pair of bids, lowest first."""
        prizes_left = positions.prizes ^ card_masks(positions.showing)
        cards = self._cards(positions._replace(prizes=prizes_left))
        terms = self._terms[cards.prizes.shape[1]]
        margins = critic_kernels.margins_after_bids(terms, cards, self._outcomes(positions, prizes_left[:, None]))
        if scoring.lead_counts(self._rules):
            return np.tanh(margins / self._spreads[prizes_left, None, None])
        return margins

    def learn(self, positions: Positions, errors: Floats, rate: float) -> None:
        """`errors` says how much more than the forecast these positions between rounds turned out to be worth."""
        cards = self._cards(positions)
        size = cards.prizes.shape[1]
        if size > 1:
            factors = self._factors(positions.prizes, positions.lead, positions.pot)
            in_points = errors * self._spreads[positions.prizes]
            critic_kernels.correct(self._terms[size], cards, factors, in_points, rate)

    def _cards(self, positions: Positions) -> Cards:
        sets = positions.mine, positions.theirs, positions.prizes
        return Cards(*((cards_in(masks, self._rules) - 1).view(np.uint8) for masks in sets))

    def _outcomes(self, positions: Positions, prizes_left: Ints) -> Outcomes:
        rules = self._rules
        stakes = at_stake(rules, positions.showing, positions.pot)
        swings, pots = scoring.settle_duel(rules, _OUTCOMES, stakes[:, None])
        leads = positions.lead[:, None] + swings
        factors = self._factors(prizes_left, leads, pots)
        if scoring.lead_counts(rules):
            is_decided = scoring.is_decided(rules, points_in_masks(rules, prizes_left, pots), leads)
            leads = np.where(is_decided, scoring.result_of(leads) * _OUT_OF_REACH, leads)
        return Outcomes(leads.astype(float), factors, slots_of(rules.cards, rules.cards).outcomes)

    def _factors(self, prizes: Ints, leads: Ints, pots: Ints) -> Floats:
        """What each set of terms is multiplied by, along a new last axis. They are scaled to be about 1 at most."""
        factors = [np.ones(leads.shape)]
        if has_pot(self._rules):
            factors.append(pots / self._large_pot)
        if scoring.lead_counts(self._rules):
            factors.append(np.tanh(leads / (2 * self._spreads[prizes])))
        return np.stack(factors, axis=-1)

    def _blank_terms(self, size: int) -> Floats:
        deck = self._rules.cards
        start = Positions.first(self._rules)
        factors = self._factors(start.prizes, start.lead, start.pot).size
        return np.zeros((factors, size, 2 * REACH + 1, deck, deck, deck))

    def _fill_in_last_round(self, terms: Floats) -> None:
        """With one card each, the rules give the terms exactly."""
        rules = self._rules
        deck = np.array(rules.deck)
        outcomes = scoring.outcome_of(deck[:, None], deck)
        prizes = np.array(rules.prizes)[:, None, None]
        swings, _ = scoring.settle_duel(rules, outcomes, prizes)
        terms[0, 0, REACH] = swings
        if has_pot(rules):
            swings_with_pot, _ = scoring.settle_duel(rules, outcomes, prizes + self._large_pot)  # a factor of 1
            terms[_POT_FACTOR, 0, REACH] = swings_with_pot - swings


def _spreads_by_mask(rules: Rules) -> Floats:
    """For each set of prizes left, about how far the final margin may fall from its forecast. For points it is 1."""
    masks = np.arange(1 << rules.cards)
    if not scoring.lead_counts(rules):
        return np.ones(len(masks))
    squares = held(masks, rules) @ np.array(rules.prizes) ** 2
    return np.where((np.bitwise_count(masks) > 1) & (squares > 0), _SPREAD * np.sqrt(squares), _NO_SPREAD)

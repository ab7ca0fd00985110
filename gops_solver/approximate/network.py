"""The network that values a state, and the payoff matrices that it gives.

The shipped weights depend on every feature. `xp` is NumPy in play and `jax.numpy` in training, so that what is trained
is the very function that is shipped.
"""

from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Positions, at_stake, card_masks, cards_in, prizes_at
from gops_solver.game.rules import Rules, has_negative_prize, has_pot

_NEAR_PLACES = 2  # cards that stand further apart in their hands seldom compare otherwise than their places do
_PRIZE_SCALE = 4.0  # brings the prizes' features near the size of the others
_USUAL_PRIZE = 7.0


class Dense(NamedTuple):
    weights: Any
    biases: Any


Network = Sequence[Dense]


class States(NamedTuple):
    """Positions with no prize showing, a row each. Hands are their cards, rising, and prizes rise in size."""

    mine: Any
    theirs: Any
    prizes: Any
    lead: Any
    pot: Any

    @classmethod
    def of(cls, positions: Positions, rules: Rules) -> "States":
        prizes = prizes_at(rules, cards_in(positions.prizes, rules).astype(np.int64))
        by_size = np.take_along_axis(prizes, abs(prizes).argsort(axis=1, kind="stable"), axis=1)
        hands = cards_in(positions.mine, rules), cards_in(positions.theirs, rules)
        return cls(*hands, by_size, scoring.counted_lead(rules, positions.lead), positions.pot)

    @classmethod
    def before_bids(cls, positions: Positions, rules: Rules) -> "States":
        """From positions with a prize showing, which joins the pot."""
        left = positions.prizes ^ card_masks(positions.showing)
        return cls.of(positions._replace(prizes=left, pot=at_stake(rules, positions.showing, positions.pot)), rules)

    def take(self, rows: Any) -> "States":
        return States(*(column[rows] for column in self))

    def swapped(self) -> "States":
        return self._replace(mine=self.theirs, theirs=self.mine, lead=-self.lead)

    @property
    def mean_prize(self) -> Any:
        """The unit of points: with every prize, the lead and the pot doubled, a game is the same game."""
        return abs(self.prizes).mean(axis=1)

    @property
    def points_in_play(self) -> Any:
        return abs(self.prizes).sum(axis=1) + abs(self.pot)


def features_of(states: States, rules: Rules, xp: ModuleType) -> Any:
    return xp.hstack([*_matchup_features(states, xp), *_stakes_features(states, rules, xp)])


def _matchup_features(states: States, xp: ModuleType) -> list[Any]:
    """How the hands compare, less how two equal hands would. The ranks themselves do not matter."""
    places = np.arange(states.mine.shape[1], dtype=np.int8)
    outcomes = xp.sign(states.mine[:, :, None] - states.theirs[:, None, :])
    edges = outcomes - np.sign(places[:, None] - places)
    is_near = abs(places[:, None] - places) <= _NEAR_PLACES
    ties = outcomes == scoring.TIED
    return [edges.sum(axis=2) / 2, edges.sum(axis=1) / 2, ties.any(axis=2), ties.any(axis=1), edges[:, is_near]]


def _stakes_features(states: States, rules: Rules, xp: ModuleType) -> list[Any]:
    unit = states.mean_prize[:, None]
    lead, pot = states.lead[:, None], states.pot[:, None]
    sizes = abs(states.prizes)
    even_sizes = np.linspace(0, 2, sizes.shape[1] + 2)[1:-1]
    features = [_PRIZE_SCALE * (sizes / unit - even_sizes), pot / unit]
    if scoring.lead_counts(rules):
        # Points are whole, so the size of one point and the parity of the margin bear on the chance of a draw.
        parity = (states.points_in_play[:, None] + lead) % 2
        if has_pot(rules) and rules.prize_deck is None:
            parity = xp.ones_like(parity)  # no point is lost, so a network has seen only the parity of 13 cards
        features += [lead / unit, _USUAL_PRIZE / unit - 1, parity]
    if has_negative_prize(rules):
        # A sign matters only in the pot, which adds to some of the next stakes and takes from others.
        features += [xp.sign(states.prizes) / 2, (abs(states.prizes + pot) - sizes) / unit]
    return features


def _strength(network: Network, features: Any, xp: ModuleType) -> Any:
    *hidden, last = network
    signal = features
    for dense in hidden:
        half = (signal @ dense.weights + dense.biases) / 2
        signal = half * (1 + xp.tanh(half))  # SiLU, in a form that cannot overflow
    return (signal @ last.weights + last.biases)[:, 0]


def predicted_values(network: Network, states: States, rules: Rules, xp: ModuleType) -> Any:
    """My strength less theirs, so that swapping the seats negates the value whatever the weights are."""
    mine = _strength(network, features_of(states, rules, xp), xp)
    theirs = _strength(network, features_of(states.swapped(), rules, xp), xp)
    return xp.tanh(mine - theirs) if scoring.lead_counts(rules) else (mine - theirs) * states.mean_prize


def predicted_matrices(network: Network, before_bids: States, rules: Rules, xp: ModuleType) -> Any:
    """What each pair of bids is worth, by position, my bid and theirs."""
    k = before_bids.mine.shape[1]
    states = _after_every_pair_of_bids(before_bids, rules)
    is_decided = scoring.is_decided(rules, states.points_in_play, states.lead)
    known = scoring.payoff(rules, states.lead)
    rest_of_game = xp.where(is_decided, known, predicted_values(network, states, rules, xp))
    return (rest_of_game + scoring.banked(rules, states.lead)).reshape(-1, k, k)


def _after_every_pair_of_bids(before_bids: States, rules: Rules) -> States:
    mine, theirs, prizes, lead, stake = before_bids
    k = mine.shape[1]
    my_places, their_places = np.divmod(np.arange(k * k), k)
    other_places = np.array([np.delete(np.arange(k), place) for place in range(k)])
    outcomes = scoring.outcome_of(mine[:, my_places], theirs[:, their_places])
    swings, pots = scoring.settle_duel(rules, outcomes, stake[:, None])
    return States(
        mine=mine[:, other_places[my_places]].reshape(-1, k - 1),
        theirs=theirs[:, other_places[their_places]].reshape(-1, k - 1),
        prizes=prizes.repeat(k * k, axis=0),
        lead=(lead[:, None] + swings).ravel(),
        pot=pots.ravel(),
    )

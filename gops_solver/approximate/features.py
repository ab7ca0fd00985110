"""A position between rounds as the numbers that a network reads. The shipped weights depend on every one of them."""

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Positions, points_in_masks
from gops_solver.game.rules import Rules
from gops_solver.matrix.fallback import Floats
from gops_solver.tablebase.lookup import ranks_in

_NEAR_PLACES = 2  # cards that stand further apart in their hands seldom compare otherwise than their places do
_PRIZE_SCALE = 4.0  # brings the prizes' features near the size of the others
_USUAL_PRIZE = 7.0


def mean_prize(positions: Positions, rules: Rules) -> Floats:
    """The unit of points: with every prize, the lead and the pot doubled, a game is the same game."""
    mean: Floats = points_in_masks(rules, positions.prizes) / np.bitwise_count(positions.prizes)
    return mean


def features_of(positions: Positions, rules: Rules) -> Floats:
    """A row for each of these positions, which have equally many cards."""
    return np.hstack([*_matchup_features(positions, rules), *_stakes_features(positions, rules)])


def _matchup_features(positions: Positions, rules: Rules) -> list[Floats]:
    """How the hands compare, less how two equal hands would. The ranks themselves do not matter."""
    mine = ranks_in(positions.mine, rules).astype(np.int8)
    theirs = ranks_in(positions.theirs, rules).astype(np.int8)
    places = np.arange(mine.shape[1], dtype=np.int8)
    outcomes = np.sign(mine[:, :, None] - theirs[:, None, :])
    edges = outcomes - np.sign(places[:, None] - places)
    is_near = abs(places[:, None] - places) <= _NEAR_PLACES
    ties = outcomes == scoring.TIED
    return [edges.sum(axis=2) / 2, edges.sum(axis=1) / 2, ties.any(axis=2), ties.any(axis=1), edges[:, is_near]]


def _stakes_features(positions: Positions, rules: Rules) -> list[Floats]:
    unit = mean_prize(positions, rules)
    prizes = scoring.prize_points(rules, ranks_in(positions.prizes, rules)) / unit[:, None]
    even_prizes = np.linspace(0, 2, prizes.shape[1] + 2)[1:-1]
    columns = [positions.pot / unit]
    if scoring.lead_counts(rules):
        # Points are whole, so the size of one point and the parity of the margin bear on the chance of a draw.
        points_left = points_in_masks(rules, positions.prizes) + positions.pot
        columns += [positions.lead / unit, _USUAL_PRIZE / unit - 1, (points_left + positions.lead) % 2]
    return [_PRIZE_SCALE * (prizes - even_prizes), np.column_stack(columns)]

"""Positions as they come up in games of random bids."""

import random
from dataclasses import replace

import numpy as np

from gops_solver import can_show
from gops_solver.game.cards import to_mask
from gops_solver.game.position import after_bids, first_position, turn_up


def real_positions(rules, games, seed=0):
    rng = random.Random(seed)
    for _ in range(games):
        position = first_position(rules)
        while position.prizes:
            position = turn_up(position, rng.choice(can_show(rules, position.prizes)))
            yield position
            position = after_bids(position, rules, rng.choice(position.mine), rng.choice(position.theirs))


def as_columns(positions):
    """The arguments of `Tablebase.probe`."""
    return np.array([[*map(to_mask, (p.mine, p.theirs, p.prizes)), p.showing, p.lead, p.pot] for p in positions]).T


def swap_seats(position):
    return replace(position, mine=position.theirs, theirs=position.mine, lead=-position.lead)

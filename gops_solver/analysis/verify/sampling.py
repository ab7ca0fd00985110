"""The positions that an audit looks at."""

import random
from collections.abc import Iterator
from itertools import product

from gops_solver.analysis.verify.stored_values import matchup_of
from gops_solver.game.position import Position, after_bids, decided_value, first_position, turn_up, with_counted_lead
from gops_solver.game.rules import Rules, can_show

_MOVES_TRIED = 20  # for each position to sample: enough to find all the positions of a small layer


def _stored_state(position: Position) -> tuple[object, ...]:
    """Positions for which this is equal read the same stored value."""
    matchup = matchup_of(position)
    return matchup.number, position.prizes, position.pot, matchup.side * position.lead


def _next_layer(layer: list[Position], rules: Rules, samples: int, rng: random.Random) -> list[Position]:
    moves_each = _MOVES_TRIED * samples // len(layer)
    children = {}
    for position in layer:
        moves = list(product(can_show(rules, position.prizes), position.mine, position.theirs))
        for prize, bid, reply in rng.sample(moves, min(len(moves), moves_each)):
            child = with_counted_lead(after_bids(turn_up(position, prize), rules, bid, reply), rules)
            children[_stored_state(child)] = child
    shuffled = rng.sample(list(children.values()), len(children))
    # Left to chance, most late positions would be decided already, and say little.
    undecided_first = sorted(shuffled, key=lambda position: decided_value(position, rules) is not None)
    return undecided_first[:samples]


def sample_positions(rules: Rules, lowest_layer: int, samples: int, rng: random.Random) -> Iterator[Position]:
    """Positions between the rounds of real games, from the first down: up to `samples` a layer, no two stored alike."""
    layer = [first_position(rules)]
    while len(layer[0].prizes) >= lowest_layer:
        yield from layer
        layer = _next_layer(layer, rules, samples, rng)

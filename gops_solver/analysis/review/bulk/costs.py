"""What each bid of many games cost, from one probe of all their positions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gops_solver.analysis.review.rounds import beyond_error
from gops_solver.game.arrays import Bools, Ints, Positions
from gops_solver.game.cards import Cards
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.groups import Floats


class BidCosts(NamedTuple):
    """The arrays have a row for each game and a column for each round."""

    prizes: Ints
    graded: Bools
    by_seat: Floats
    """Such an array for each seat, with 0 where no bid was graded."""
    error_bound: float


def bid_costs(records: Sequence[Record], tablebase: Tablebase, from_round: int) -> BidCosts:
    """Each seat is probed from its own side, as in its own review: the two may be shown different equilibria."""
    rules = tablebase.rules
    prizes = _padded([record.prizes for record in records], rules.cards)
    bids = np.array([_padded([record.bids[seat] for record in records], rules.cards) for seat in (0, 1)])
    graded = prizes > 0
    graded[:, : from_round - 1] = False

    first_seat = _positions(prizes, bids, rules).take(graded.ravel())
    positions = Positions.joined(first_seat, first_seat.swapped())
    probes = tablebase.probe(*positions, max_seconds=math.inf)  # the time for all games was checked before the first
    made_bids = bids[:, graded].ravel()
    losses = probes.values - probes.bid_values[np.arange(positions.size), made_bids - 1]

    by_seat = np.zeros(bids.shape)
    by_seat[:, graded] = np.where(beyond_error(losses, probes.error_bound), losses, 0).reshape(2, -1)
    return BidCosts(prizes, graded, by_seat, probes.error_bound)


def _padded(lists: Sequence[Cards], rounds: int) -> Ints:
    return np.array([cards + (0,) * (rounds - len(cards)) for cards in lists], np.int64)


def _positions(prizes: Ints, bids: Ints, rules: Rules) -> Positions:
    """The first seat's position in each round, game after game. Rounds that were not played hold nonsense."""
    rounds = []
    between_rounds = Positions.first(rules, len(prizes))
    for showing, my_bids, their_bids in zip(*(cards.clip(1).T for cards in (prizes, *bids)), strict=True):
        rounds.append(between_rounds._replace(showing=showing))
        between_rounds = rounds[-1].after_bids(rules, my_bids, their_bids)
    return Positions(*(np.stack(column, axis=1).ravel() for column in zip(*rounds, strict=True)))

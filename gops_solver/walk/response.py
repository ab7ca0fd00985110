"""The exact best response: go to every position that the player can be led into, and work back through them.

A player that reads only its hand and the prize is answered in `by_hand.py`. The walk here is for one that reads more,
and for one such as `matching`, which reaches very few positions.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game import scoring
from gops_solver.game.arrays import Floats, Ints
from gops_solver.game.cards import Cards, from_mask
from gops_solver.game.rules import Rules
from gops_solver.game.views import Views
from gops_solver.players.reads import Reads
from gops_solver.support.machine import job_count
from gops_solver.support.progress import Progress, part_of
from gops_solver.walk import kernels
from gops_solver.walk.budget import (
    Allowance,
    Budget,
    Walker,
    check_memory,
    check_positions,
    check_seconds,
    is_waited_for,
    limits_for,
    walked,
)
from gops_solver.walk.by_hand import HandResponse, survey
from gops_solver.walk.forward import Arrival, Walk
from gops_solver.walk.groups import Grid, Group, Links, MixTable, Turn, slots_of
from gops_solver.walk.sides import THEIRS, AnyCard, BotSide
from gops_solver.walk.study import Study

BestBids = dict[tuple[Cards, int], tuple[Group, NDArray[np.uint8]]]
"""By the prizes left and the one showing: the group, and the best card in each of its positions."""


@dataclass(frozen=True)
class WalkedResponse:
    value: float
    positions: int
    follows_lead: bool
    bids: BestBids
    error_bound = 0.0

    def cards(self, views: Views) -> Ints:
        """The best card in each game, or 0 where the player never goes or the game is already decided."""
        positions = views.positions._replace(lead=views.lead * self.follows_lead)
        cards = np.zeros(len(views), np.int64)
        turns, turn_of_row = np.unique([positions.prizes, positions.showing], axis=1, return_inverse=True)
        order = turn_of_row.argsort()
        rows_by_turn = np.split(order, np.flatnonzero(np.diff(turn_of_row[order])) + 1)
        for (prizes, showing), rows in zip(turns.T.tolist(), rows_by_turn, strict=True):
            if found := self.bids.get((from_mask(prizes), showing)):
                group, best_cards = found
                some = positions.take(rows)
                places = kernels.find_cells(group.cells, group.planes_of(some), some.mine, some.theirs)
                cards[rows] = np.where(places < 0, 0, best_cards[places])
        return cards


ExactResponse = HandResponse | WalkedResponse

_WALK_COST = 20  # of a position, in positions of `by_hand.py`


class _KeptStep(NamedTuple):
    turn: Turn
    links: Links
    theirs: MixTable | None
    """None for mixes that go by the hand alone, which the side remembers in far less room."""


class _KeptArrival(NamedTuple):
    """What the way back needs of an arrival. The chances are not part of it."""

    group: Group
    decided: dict[int, int]
    steps: list[_KeptStep]


def exact_response(
    study: Study, limits: Allowance, progress: Progress, jobs: int | None = None, *, may_draw: bool = False
) -> ExactResponse:
    """Raises `NotExact` for a player or a deck that it cannot do."""

    def respond(walker: Walker) -> ExactResponse:
        if walker.reads == Reads.HAND and (by_hand := _surveyed(walker, limits)):
            return by_hand.work_out(job_count(jobs), progress)
        return _by_walk(walker, limits, progress)

    return walked([study], respond, may_draw=may_draw)


def _surveyed(walker: Walker, limits: Allowance) -> HandResponse | None:
    """None if the player reaches so few positions that the walk is quicker."""
    rules = walker.study.rules
    limits = limits_for(rules, limits)
    rounds = []
    values = reached = 0
    for now in survey(walker, rules):
        rounds.append(now)
        values += now.values
        reached += int(now.reached.sum()) * math.comb(rules.cards, now.size)
        if not is_waited_for(walker.study):
            check_seconds(walker.seconds, limits)
        if values > limits.values:
            break
    if reached * _WALK_COST < values:
        return None
    check_positions(values, limits.values)
    found = HandResponse(rounds)
    check_memory(found.peak_bytes)
    return found


def _by_walk(walker: Walker, limits: Allowance, progress: Progress) -> WalkedResponse:
    rules = walker.study.rules
    opponent = BotSide(walker, rules, THEIRS)
    walk = Walk(rules, AnyCard(rules), opponent)
    budget = Budget(walk, [walker], limits, keeps_groups=True)
    arrivals = [_keep(arrival, opponent, budget) for arrival in budget.arrivals(part_of(progress, 0, 2))]
    positions = len(walk.first_group) + sum(len(arrival.group) for arrival in arrivals)
    value, bids = _work_back(arrivals, opponent, rules, part_of(progress, 1, 2))
    return WalkedResponse(value, positions, walk.follows_lead, bids)


def _keep(arrival: Arrival, opponent: BotSide, budget: Budget) -> _KeptArrival:
    steps = []
    for step, links in zip(arrival.steps, arrival.links, strict=True):
        theirs = None
        if opponent.reads > Reads.HAND:
            theirs = _without_repeats(step.theirs)
            budget.kept_bytes += theirs.row_of.nbytes + theirs.rows.nbytes
        steps.append(_KeptStep(step.turn, links, theirs))
    return _KeptArrival(arrival.group, arrival.decided, steps)


def _without_repeats(mixes: MixTable) -> MixTable:
    """The same table in less room, since many positions share a mix."""
    firsts, new_row = kernels.distinct_rows(mixes.rows.view(np.int64))
    return MixTable(new_row[mixes.row_of], mixes.rows[firsts])


def _work_back(
    arrivals: list[_KeptArrival], opponent: BotSide, rules: Rules, progress: Progress
) -> tuple[float, BestBids]:
    """The value of the game and the best bids. It empties `arrivals` from the end, to free them as it goes."""
    values: dict[Cards, Floats] = {}
    bids: BestBids = {}
    total = sum(len(arrival.group) for arrival in arrivals)
    done = 0
    while arrivals:
        arrival = arrivals.pop()
        grid = _value_grid(arrival.group, values.pop(arrival.group.prizes, None), arrival.decided, rules)
        slots = slots_of(rules.cards, len(arrival.group.prizes) + 1)
        for turn, links, kept_mixes in arrival.steps:
            group = turn.group
            theirs = kept_mixes or opponent.remembered(turn)
            banked = Links(links.planes, scoring.banked(rules, links.swings))
            best_cards, best_values = kernels.best_bids(group.cells, theirs, slots, banked, grid)
            bids[group.prizes, turn.showing] = group, best_cards
            if group.prizes not in values:
                values[group.prizes] = np.zeros(len(group))
            values[group.prizes] += turn.chance * best_values
        done += len(arrival.group)
        progress(done, total)
    return float(values[rules.deck][0]), bids


def _value_grid(group: Group, values: Floats | None, decided: dict[int, int], rules: Rules) -> Grid:
    """The values of a group's positions, and of the games decided there. After the last round `values` is None."""
    grid = group.axes.empty_grid(rules)
    if values is not None:
        planes, mine, theirs = group.cells
        grid.values[planes, grid.my_places.take(mine), grid.their_places.take(theirs)] = values
    for plane, result in decided.items():
        grid.values[plane] = scoring.payoff(rules, result)
    return grid

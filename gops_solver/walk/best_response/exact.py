"""The exact best response: walk to every position that the player can be led into, and work back through them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game import scoring
from gops_solver.game.cards import Cards
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.players.watching import Reads
from gops_solver.support.progress import Progress, part_of, silent
from gops_solver.walk import kernels
from gops_solver.walk.asking import StudiedPolicy, with_policies
from gops_solver.walk.budget import Budget, Limits
from gops_solver.walk.forward import Arrival, Walk
from gops_solver.walk.groups import Floats, Grid, Group, Links, MixTable, Turn, slots_of
from gops_solver.walk.sides import THEIRS, AnyCard, PolicySide
from gops_solver.walk.studied import StudiedPlayer

BestBids = dict[tuple[Cards, int], tuple[Group, NDArray[np.uint8]]]
"""By the prizes left and the one showing: the group, and the best card in each of its positions."""


@dataclass(frozen=True)
class ExactResponse:
    value: float
    positions: int
    follows_lead: bool
    bids: BestBids

    def bid(self, view: View) -> int | None:
        """The best card, or None where the player never goes or the game is already decided."""
        found = self.bids.get((view.prizes, view.showing))
        if found is None:
            return None
        group, cards = found
        lead = round(view.lead) if self.follows_lead else 0
        row = group.find(view.mine, view.theirs, lead, view.pot)
        return None if row is None else int(cards[row])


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


def exact_response(studied: StudiedPlayer, limits: Limits, progress: Progress = silent) -> ExactResponse:
    """Raises `NotExact` for a player or a deck that it cannot do."""
    return with_policies([studied], lambda policy: _respond(policy, limits, progress))


def _respond(policy: StudiedPolicy, limits: Limits, progress: Progress) -> ExactResponse:
    rules = policy.studied.rules
    opponent = policy.side(THEIRS)
    walk = Walk(rules, AnyCard(rules), opponent)
    budget = Budget(walk, [policy], limits, keeps_groups=True)
    arrivals = [_keep(arrival, opponent, budget) for arrival in budget.arrivals(part_of(progress, 0, 2))]
    positions = len(walk.first_group) + sum(len(arrival.group) for arrival in arrivals)
    value, bids = _work_back(arrivals, opponent, rules, part_of(progress, 1, 2))
    return ExactResponse(value, positions, walk.follows_lead, bids)


def _keep(arrival: Arrival, opponent: PolicySide, budget: Budget) -> _KeptArrival:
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
    rows_as_bytes = mixes.rows.view(f"V{mixes.rows[0].nbytes}")[:, 0]
    _, firsts, new_row = np.unique(rows_as_bytes, return_index=True, return_inverse=True)
    return MixTable(new_row.astype(np.int32)[mixes.row_of], mixes.rows[firsts])


def _work_back(
    arrivals: list[_KeptArrival], opponent: PolicySide, rules: Rules, progress: Progress
) -> tuple[float, BestBids]:
    """The value of the game and the best bids. It empties `arrivals` from the end, to free them as it goes."""
    values: dict[Cards, Floats] = {}
    bids: BestBids = {}
    total = sum(len(arrival.group) for arrival in arrivals)
    done = 0
    while arrivals:
        arrival = arrivals.pop()
        grid = value_grid(arrival.group, values.pop(arrival.group.prizes, None), arrival.decided, rules)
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


def value_grid(group: Group, values: Floats | None, decided: dict[int, int], rules: Rules) -> Grid:
    """The values of a group's positions, and of the games decided there. After the last round `values` is None."""
    grid = group.axes.empty_grid(rules)
    if values is not None:
        planes, mine, theirs = group.cells
        grid.values[planes, grid.my_places.take(mine), grid.their_places.take(theirs)] = values
    for plane, result in decided.items():
        grid.values[plane] = scoring.payoff(rules, result)
    return grid

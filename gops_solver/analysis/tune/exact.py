"""The exact gradient of a table's exploitability, for games small enough to go through hundreds of times.

The walk is made once, since a table with no zero weights reaches every position. For each table, the way back finds
the best response, and the way forward adds up what each bid of the table costs where that response meets it. As in
`walk/response.py`, the response holds `mine` and the table `theirs`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game import scoring
from gops_solver.game.arrays import Floats, held
from gops_solver.game.cards import Cards
from gops_solver.game.rules import Rules
from gops_solver.matrix.jit import kernel
from gops_solver.walk import kernels
from gops_solver.walk.forward import Walk
from gops_solver.walk.groups import Cells, Grid, Group, Links, MixTable, Slots, Turn, slots_of
from gops_solver.walk.response import value_grid
from gops_solver.walk.sides import AnyCard

MOST_POSITIONS = 8_000_000
"""Each with a prize showing."""


class _Step(NamedTuple):
    turn: Turn
    links: Links
    """With the swings that are banked."""
    table_hands: NDArray[np.int32]


class _Arrival(NamedTuple):
    group: Group
    decided: dict[int, int]
    steps: list[_Step]


class _Answered(NamedTuple):
    """The best response in an arrival."""

    values: Grid
    best_cards: list[NDArray[np.uint8]]
    """For each step."""


class _Meeting(NamedTuple):
    """The positions of a step: how likely each is, the response's card there, and the table's mixes by hand."""

    cells: Cells
    chances: Floats
    best_cards: NDArray[np.uint8]
    mixes: Floats


class WholeGame:
    def __init__(self, arrivals: list[_Arrival], rules: Rules) -> None:
        self._arrivals = arrivals
        self._rules = rules

    @classmethod
    def if_small(cls, rules: Rules) -> "WholeGame | None":
        walk = Walk(rules, AnyCard(rules), AnyCard(rules))
        arrivals = []
        positions = 0
        for _ in rules.deck:
            for arrival in walk.next_round():
                turns = [step.turn for step in arrival.steps]
                positions += sum(len(turn.group) for turn in turns)
                if positions > MOST_POSITIONS:
                    return None
                steps = [_step(turn, links, rules) for turn, links in zip(turns, arrival.links, strict=True)]
                arrivals.append(_Arrival(arrival.group, arrival.decided, steps))
        return cls(arrivals, rules)

    def gradient(self, weights: Floats) -> Floats:
        """How the table's payoff against its best response grows with the logarithm of each weight."""
        mixes = _mixes_by_hand(weights, self._rules)
        return self._go_forward(mixes, self._work_back(mixes))

    def _work_back(self, mixes: Floats) -> list[_Answered]:
        values: dict[Cards, Floats] = {}
        answers = []
        for group, decided, steps in reversed(self._arrivals):
            answered = _Answered(value_grid(group, values.pop(group.prizes, None), decided, self._rules), [])
            slots = slots_of(self._rules.cards, len(group.prizes) + 1)
            for turn, links, table_hands in steps:
                table = MixTable(table_hands, mixes[turn.showing - 1])
                best_cards, best_values = kernels.best_bids(turn.group.cells, table, slots, links, answered.values)
                answered.best_cards.append(best_cards)
                values[turn.group.prizes] = values.get(turn.group.prizes, 0) + turn.chance * best_values
            answers.append(answered)
        return answers[::-1]

    def _go_forward(self, mixes: Floats, answers: list[_Answered]) -> Floats:
        gradient = np.zeros((self._rules.cards, self._rules.cards))
        chances: dict[Cards, Floats] = {self._rules.deck: np.ones(1)}
        for (group, _, steps), (grid, all_best_cards) in zip(self._arrivals, answers, strict=True):
            slots = slots_of(self._rules.cards, len(group.prizes) + 1)
            reached = np.zeros_like(grid.values)
            for (turn, links, _), best_cards in zip(steps, all_best_cards, strict=True):
                row = turn.showing - 1
                meeting = _Meeting(turn.group.cells, turn.chance * chances[turn.group.prizes], best_cards, mixes[row])
                gradient[row] += _play(meeting, slots, links, grid, reached)
            planes, mine, theirs = group.cells
            chances[group.prizes] = reached[planes, grid.my_places.take(mine), grid.their_places.take(theirs)]
        return gradient


def _step(turn: Turn, links: Links, rules: Rules) -> _Step:
    banked = Links(links.planes, scoring.banked(rules, links.swings))
    return _Step(turn, banked, turn.group.cells.theirs.astype(np.int32))


def _mixes_by_hand(weights: Floats, rules: Rules) -> Floats:
    """By the prize and the hand's bit mask, the table's mix over that hand, lowest first."""
    hands = np.arange(1 << rules.cards)
    in_hand = weights[:, None, :] * held(hands, rules)
    in_hand[:, 0] = 1  # the empty hand never bids
    mixes = in_hand / in_hand.sum(axis=2, keepdims=True)
    return np.take_along_axis(mixes, slots_of(rules.cards, rules.cards).cards[None], axis=2)


@kernel
def _play(meeting: _Meeting, slots: Slots, links: Links, grid: Grid, reached: Floats) -> Floats:
    """Add each position's chance to those that it leads to, and return the gradient for the prize showing."""
    gradient = np.zeros(meeting.mixes.shape[1])
    costs = np.empty(slots.size)
    for position in np.flatnonzero(meeting.chances):
        chance = meeting.chances[position]
        plane = meeting.cells.planes[position]
        bid = meeting.best_cards[position] - 1
        row = grid.my_places[meeting.cells.mine[position] ^ (1 << bid)]
        hand = meeting.cells.theirs[position]
        mix = meeting.mixes[hand]
        mean_cost = 0.0
        for slot in range(slots.size):
            card = slots.cards[hand, slot]
            outcome = slots.outcomes[card, bid]
            cell = links.planes[plane, outcome], row, grid.their_places[hand ^ (1 << card)]
            reached[cell] += chance * mix[slot]
            costs[slot] = links.swings[plane, outcome] + grid.values[cell]
            mean_cost += mix[slot] * costs[slot]
        for slot in range(slots.size):
            gradient[slots.cards[hand, slot]] += chance * mix[slot] * (mean_cost - costs[slot])
    return gradient

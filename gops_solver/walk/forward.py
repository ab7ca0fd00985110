"""The walk: every position that two sides can reach, a round at a time, with the chance of each.

Exact matches, best responses, the average table and the full table all come from it. They differ in their sides, and
in what they take from its steps.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gops_solver.game import scoring
from gops_solver.game.arrays import Floats, Positions, at_stake, points_in_masks
from gops_solver.game.cards import Cards, to_mask, without
from gops_solver.game.rules import Rules, check_open_bids
from gops_solver.game.slots import slots_that_can_show
from gops_solver.players.reads import Reads
from gops_solver.walk import kernels
from gops_solver.walk.groups import Axes, Cells, Grid, Group, Hands, Links, MixTable, Slots, Turn, slots_of
from gops_solver.walk.sides import Side, batches

_OUTCOMES = np.array(scoring.OUTCOMES)


class Step(NamedTuple):
    """A turn, and how both sides bid in it."""

    turn: Turn
    chances: Floats
    """Of each position of the turn's group, before the prize is turned up."""
    mine: MixTable
    theirs: MixTable


class Arrival(NamedTuple):
    """A group, and every step that leads into it."""

    group: Group
    steps: list[Step]
    links: list[Links]
    """One for each step."""
    decided: dict[int, int]
    """The planes in which the game is decided, each with its result. The group holds no position of theirs."""
    share_of_round: float
    """How much of the round's work is done now."""


class _Way(NamedTuple):
    """A turn that is still to be played, and the chances of its group's positions."""

    turn: Turn
    chances: Floats


class Walk:
    """Call `next_round` once for each card, and take all that it yields.

    The lead is followed only if the rules or a side depend on it, and is 0 otherwise. Where the lead counts, a game is
    left as soon as it is decided, unless `to_the_end` is set.
    """

    def __init__(self, rules: Rules, mine: Side, theirs: Side, *, to_the_end: bool = False) -> None:
        check_open_bids(rules, "This analysis")
        self.rules = rules
        self.first_group = Group.first(rules)
        self.follows_lead = scoring.lead_counts(rules) or max(mine.reads, theirs.reads) >= Reads.LEAD
        self.margin = 0.0
        """My expected swing in the rounds so far, in the games that were not left."""
        self.results = dict.fromkeys(scoring.OUTCOMES, 0.0)
        """The chance of each result, from the games that were left so far."""
        self._mine = mine
        self._theirs = theirs
        self._leaves_decided = scoring.lead_counts(rules) and not to_the_end
        self._reached: list[tuple[Group, Floats]] = [(self.first_group, np.ones(1))]

    def positions(self) -> Positions:
        """Where the walk stands: the positions before the next prize is turned up."""
        return Positions.joined(*[group.positions() for group, _ in self._reached])

    def next_round(self) -> Iterator[Arrival]:
        ways_into = self._turn_up_prizes()
        self._reached = []
        groups = len(ways_into)
        done = 0
        # Taking the ways out as they are played frees each group of the last round after its last turn.
        waiting = ((prizes, ways_into.pop(prizes)) for prizes in list(ways_into))
        for batch in batches(waiting, lambda entry: sum([len(way.chances) for way in entry[1]])):
            all_steps = iter(self._ask_sides([way for _, ways in batch for way in ways]))
            for prizes, ways in batch:
                done += 1
                yield self._arrive(prizes, [next(all_steps) for _ in ways], done / groups)

    def _turn_up_prizes(self) -> dict[Cards, list[_Way]]:
        """Every turn of this round, by the prizes that it leaves."""
        ways_into: dict[Cards, list[_Way]] = {}
        for group, chances in self._reached:
            showable = slots_that_can_show(self.rules, to_mask(group.prizes))
            for showing in showable:
                turn = Turn(group, showing, 1 / len(showable))
                ways_into.setdefault(without(group.prizes, showing), []).append(_Way(turn, chances))
        return ways_into

    def _ask_sides(self, ways: Sequence[_Way]) -> list[Step]:
        turns = [way.turn for way in ways]
        answers = zip(ways, self._mine.mixes(turns), self._theirs.mixes(turns), strict=True)
        return [Step(way.turn, way.chances, mine, theirs) for way, mine, theirs in answers]

    def _arrive(self, prizes: Cards, steps: list[Step], share_of_round: float) -> Arrival:
        """Play the steps that leave these prizes, and keep the group that they make for the next round."""
        slots = slots_of(self.rules.cards, len(prizes) + 1)
        left = to_mask(prizes)
        leads_and_pots, links = self._settle(steps, left)
        leads, pots = np.array(leads_and_pots).T
        axes = Axes(leads, pots, *self._next_hands(steps, slots))

        grid = axes.empty_grid(self.rules)
        for (turn, chances, mine, theirs), link in zip(steps, links, strict=True):
            self.margin += kernels.spread(turn.group.cells, chances * turn.chance, (mine, theirs), slots, link, grid)
        decided = self._leave_decided(axes, grid, left) if self._leaves_decided else {}

        is_reached = grid.values > 0
        planes, rows, columns = np.nonzero(is_reached)
        group = Group(prizes, axes, Cells(planes.astype(np.uint16), axes.my_hands[rows], axes.their_hands[columns]))
        if len(group):
            self._reached.append((group, grid.values[is_reached]))
        return Arrival(group, steps, links, decided, share_of_round)

    def _settle(self, steps: list[Step], left: int) -> tuple[list[tuple[int, int]], list[Links]]:
        """The leads and pots that the steps can leave, which are the next group's planes, and each step's links."""
        all_axes = [step.turn.group.axes for step in steps]
        plane_counts = [len(axes.leads) for axes in all_axes]
        # From here on there is a row for each plane of each step, and a column for each outcome.
        showing = np.repeat([step.turn.showing for step in steps], plane_counts)[:, None]
        leads = np.concatenate([axes.leads for axes in all_axes])[:, None]
        pots = np.concatenate([axes.pots for axes in all_axes])[:, None]
        swings, pots = scoring.settle_duel(self.rules, _OUTCOMES, at_stake(self.rules, showing, pots))
        leads = (leads + swings) * self.follows_lead
        if self._leaves_decided:  # all games with one result share a plane
            is_decided = scoring.is_decided(self.rules, points_in_masks(self.rules, left, pots), leads)
            decided_lead = points_in_masks(self.rules, left) + 1
            leads = np.where(is_decided, scoring.result_of(leads) * decided_lead, leads)
            pots = np.where(is_decided, 0, pots)

        plane_of: dict[tuple[int, int], int] = {}
        pairs = zip(leads.ravel().tolist(), pots.ravel().tolist(), strict=True)
        planes = np.array([plane_of.setdefault(pair, len(plane_of)) for pair in pairs], np.uint16)
        whole = Links(planes.reshape(leads.shape), swings.astype(float))
        links = []
        start = 0
        for count in plane_counts:
            links.append(Links(whole.planes[start : start + count], whole.swings[start : start + count]))
            start += count
        return list(plane_of), links

    def _next_hands(self, steps: list[Step], slots: Slots) -> tuple[Hands, Hands]:
        mine, theirs = np.zeros((2, 1 << self.rules.cards), bool)
        for step in steps:
            cells = step.turn.group.cells
            kernels.mark_next_hands(cells.mine, step.mine, slots, mine)
            kernels.mark_next_hands(cells.theirs, step.theirs, slots, theirs)
        return np.flatnonzero(mine).astype(np.uint16), np.flatnonzero(theirs).astype(np.uint16)

    def _leave_decided(self, axes: Axes, grid: Grid, left: int) -> dict[int, int]:
        """Move the chances of decided games from the grid to `results`."""
        is_decided = scoring.is_decided(self.rules, points_in_masks(self.rules, left, axes.pots), axes.leads)
        decided = {}
        for plane in np.flatnonzero(is_decided).tolist():
            result = scoring.result_of(int(axes.leads[plane]))
            decided[plane] = result
            self.results[result] += float(grid.values[plane].sum())
            grid.values[plane] = 0
        return decided

"""The exact best response: backward induction over every position that the player can be led into."""

from dataclasses import dataclass

import numpy as np

from gops_solver.game.cards import Cards
from gops_solver.game.view import View
from gops_solver.players.watching import Reads
from gops_solver.progress import Progress, silent
from gops_solver.walk import kernels
from gops_solver.walk.budget import Budget, Limits
from gops_solver.walk.forward import Step, Sweep, link_stakes, run_sweep
from gops_solver.walk.groups import Group
from gops_solver.walk.kernels import Array
from gops_solver.walk.studied import Subject

_DROPPED = np.empty(0), np.empty(0)


@dataclass(frozen=True)
class ExactResponse:
    value: float
    positions: int
    follows_lead: bool
    bids: dict[tuple[Cards, int], tuple[Group, Array]]
    """By the prizes left and the one showing: the best card in each position of the group."""

    def bid(self, view: View) -> int | None:
        """The best card, or None where the player never goes or the game is already decided."""
        if (found := self.bids.get((view.prizes, view.showing))) is None:
            return None
        group, bids = found
        at = group.find((round(view.lead) if self.follows_lead else 0, view.pot), view.mine, view.theirs)
        return None if at is None else int(bids[at])


def exact_response(subject: Subject, limits: Limits, progress: Progress = silent) -> ExactResponse:
    """Raises `NotExact` for a player or a deck that it cannot do."""
    return run_sweep(lambda sweep: _solve(sweep, limits, progress), None, subject, subject.rules)


def _solve(sweep: Sweep, limits: Limits, progress: Progress) -> ExactResponse:
    start, opponent = sweep.start(), sweep.seats[1]
    budget, keeps_mixes = Budget(sweep.rules, limits, keeps_layers=True), opponent.reads > Reads.HAND
    reached: list[tuple[Group, list[Step]]] = []
    for group, steps in sweep.forward({start.prizes: start}, budget, lambda done, total: progress(done, 2 * total)):
        # Mixes that depend on the hand alone are remembered by the seat, in far less room.
        reached.append(
            (group, [s._replace(mine=_DROPPED, theirs=s.theirs if keeps_mixes else _DROPPED) for s in steps])
        )

    values = {group.prizes: group.chances for group in (start, *(group for group, _ in reached))}
    for reused in values.values():
        reused[:] = 0
    bids, positions, done = {}, sum(map(len, values.values())), 0
    while reached:
        group, steps = reached.pop()
        grid, places = _value_grid(sweep, group, values.pop(group.prizes))
        group.chances = np.empty(0)
        for step in steps:
            following, swings = link_stakes(sweep.stakes_after(step), group.stakes)
            links = following, swings * (sweep.rules.objective == "points"), *places
            theirs = step.theirs if keeps_mixes else opponent.mixing(step.group, step.showing)
            best, worth = kernels.best_bids(
                step.group.positions, theirs, sweep.slots, len(step.group.prizes), links, grid
            )
            values[step.group.prizes] += step.chance * worth
            bids[step.group.prizes, step.showing] = step.group, best
        progress(1 + (done := done + len(group)) / positions, 2)
    return ExactResponse(float(values[start.prizes][0]), positions, sweep.follows_lead, bids)


def _value_grid(sweep: Sweep, group: Group, values: Array) -> tuple[Array, tuple[Array, Array]]:
    grid, places = np.zeros((len(group.stakes), *map(len, group.hands))), sweep.places(group.hands)
    stakes, mine, theirs = group.positions
    grid[stakes, places[0].take(mine), places[1].take(theirs)] = values
    for number, result in sweep.results(group.prizes, group.stakes).items():
        grid[number] = result
    return grid, places

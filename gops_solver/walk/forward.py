"""Every position that two sides can reach, a round at a time, with the chance of each."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from gops_solver.game.cards import Cards, to_mask, without
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import payoff, settle_duel
from gops_solver.players.watching import Reads
from gops_solver.progress import Progress
from gops_solver.walk import kernels
from gops_solver.walk.budget import Budget, NotExact
from gops_solver.walk.groups import Group, Mixing, ReadMore, Seat, Stakes, card_slots
from gops_solver.walk.kernels import Array
from gops_solver.walk.studied import Subject

Result = TypeVar("Result")
Layer = dict[Cards, Group]


class Step(NamedTuple):
    """A prize turned up in a group, and how both sides bid on it."""

    group: Group
    showing: int
    chance: float
    mine: Mixing
    theirs: Mixing


class Sweep:
    """One pass through the game. It follows the lead only when the objective or a player depends on it."""

    def __init__(self, first: Subject | None, second: Subject, rules: Rules) -> None:
        self.rules = rules
        self.seats = Seat(first, 0, rules.cards), Seat(second, 1, rules.cards)
        self.follows_lead = rules.objective == "win" or any(seat.reads >= Reads.LEAD for seat in self.seats)
        self.slots = card_slots(rules.cards)
        self.margin = 0.0
        """My expected gain in the rounds swept so far."""
        self.decided = {-1: 0.0, 0: 0.0, 1: 0.0}
        """When playing to win: the chance of a loss, a draw and a win, from the games decided so far."""

    def start(self) -> Group:
        hands = np.array([to_mask(self.rules.deck)], np.uint16)
        return Group(self.rules.deck, {(0, 0): 0}, (hands, hands), (np.zeros(1, np.uint16), hands, hands), np.ones(1))

    def forward(self, layer: Layer, budget: Budget, progress: Progress) -> Iterator[tuple[Group, list[Step]]]:
        """The groups that follow the first layer, each with the steps into it, in the order of play."""
        for played in range(self.rules.cards):
            sources: dict[Cards, list[tuple[Group, int, float]]] = {}
            for prizes, group in layer.items():
                for showing in (shown := can_show(self.rules, prizes)):
                    sources.setdefault(without(prizes, showing), []).append((group, showing, 1 / len(shown)))
            layer, total = {}, len(sources)
            for count, prizes in enumerate(list(sources), 1):
                steps = [
                    Step(group, showing, chance, *(seat.mixing(group, showing) for seat in self.seats))
                    for group, showing, chance in sources.pop(prizes)  # a group is freed after its last step
                ]
                group = self._gather(prizes, steps)
                if len(group):
                    layer[prizes] = group
                budget.spend(len(group), self.seats)
                progress(self._share_done(played, count / total), 1)
                yield group, steps
            budget.end_round(played + 1, self.seats)

    def stakes_after(self, step: Step) -> list[list[tuple[Stakes, int]]]:
        """For each of the group's stakes and a round lost, tied or won: the stakes that follow, and my gain."""
        left = sum(step.group.prizes) - step.showing
        table = []
        for lead, pot in step.group.stakes:
            row = []
            for won in (-1, 0, 1):
                swing, carried = settle_duel(self.rules, won, step.showing, pot)
                after = lead + swing if self.follows_lead else 0
                if self.rules.objective == "win" and abs(after) > (left + carried if left else 0):
                    after, carried = (left + 1 if after > 0 else -left - 1), 0  # all decided games are alike
                row.append(((after, carried), swing))
            table.append(row)
        return table

    def results(self, prizes: Cards, stakes: dict[Stakes, int]) -> dict[int, int]:
        """When playing to win: the numbers of the stakes under which the game is decided, each with its result."""
        return {
            number: int(payoff(self.rules, lead))
            for (lead, pot), number in stakes.items()
            if self.rules.objective == "win" and (not prizes or abs(lead) > sum(prizes) + pot)
        }

    def places(self, hands: tuple[Array, Array]) -> tuple[Array, Array]:
        """For each side and bit mask, where that hand stands on its axis of a grid."""
        places = np.zeros((2, 1 << self.rules.cards), np.uint16)
        for side, masks in enumerate(hands):
            places[side, masks] = np.arange(len(masks))
        return places[0], places[1]

    def _gather(self, prizes: Cards, steps: list[Step]) -> Group:
        size, marks = len(prizes) + 1, np.zeros((2, 1 << self.rules.cards), bool)
        for step in steps:
            kernels.mark_next_hands(step.group.positions[1], step.mine, self.slots, size, marks[0])
            kernels.mark_next_hands(step.group.positions[2], step.theirs, self.slots, size, marks[1])
        hands = np.flatnonzero(marks[0]).astype(np.uint16), np.flatnonzero(marks[1]).astype(np.uint16)
        stakes: dict[Stakes, int] = {}
        links = [link_stakes(self.stakes_after(step), stakes) for step in steps]
        grid, places = np.zeros((len(stakes), len(hands[0]), len(hands[1]))), self.places(hands)
        for (group, _, chance, mine, theirs), link in zip(steps, links, strict=True):
            self.margin += kernels.spread(
                group.positions, group.chances * chance, mine, theirs, self.slots, size, link + places, grid
            )
        for number, result in self.results(prizes, stakes).items():
            self.decided[result] += float(grid[number].sum())
            grid[number] = 0
        at, rows, columns = np.nonzero(reached := grid > 0)
        return Group(prizes, stakes, hands, (at.astype(np.uint16), hands[0][rows], hands[1][columns]), grid[reached])

    def _share_done(self, played: int, part: float) -> float:
        work = [math.comb(self.rules.cards, rounds) ** 2 for rounds in range(self.rules.cards)]
        return (sum(work[:played]) + part * work[played]) / sum(work)


def link_stakes(after: list[list[tuple[Stakes, int]]], numbers: dict[Stakes, int]) -> tuple[Array, Array]:
    """The result of `stakes_after` as the kernels' arrays. New stakes are added to `numbers`."""
    following = [[numbers.setdefault(stakes, len(numbers)) for stakes, _ in row] for row in after]
    return np.array(following, np.uint16), np.array([[swing for _, swing in row] for row in after], np.float64)


def run_sweep(work: Callable[[Sweep], Result], first: Subject | None, second: Subject, rules: Rules) -> Result:
    """Do the work, and again whenever a bot turns out to read more of its view than it had before."""
    subjects = [subject for subject in (first, second) if subject]
    while True:
        for subject in subjects:
            _check_positional(subject)
        try:
            result = work(Sweep(first, second, rules))
        except ReadMore:
            continue
        for subject in subjects:
            subject.check_steady()
        return result


def _check_positional(subject: Subject) -> None:
    if subject.remembers:
        raise NotExact(f"{subject.player.name} keeps state within a game, so its mix depends on more than the position")
    if subject.reads == Reads.HISTORY:
        also = " or the scores (use view.lead)" if subject.rules.ties == "discard" else ""
        raise NotExact(f"{subject.player.name} reads the history{also}, so its mix depends on more than the position")
    if not subject.positional:
        raise NotExact(f"{subject.player.name} may keep state (set `positional = True` on a class that keeps none)")

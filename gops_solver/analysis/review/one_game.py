"""The review of one game from one seat. Its figures add up exactly, because each round's do:

value after = value before + luck of the deal - my cost + their cost + luck of the bids
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from gops_solver.analysis.review.grading import (
    PlayedRound,
    ReviewedRound,
    card_costs,
    check_reviewable,
    judge,
    needs_table,
    played_rounds,
)
from gops_solver.game.cards import Cards
from gops_solver.game.record import Record
from gops_solver.game.rules import Objective, Rules, written_rules
from gops_solver.game.scoring import banked, payoff
from gops_solver.game.slots import slots_in_turn
from gops_solver.game.verdict import are_alike
from gops_solver.matrix.fallback import Floats
from gops_solver.support.errors import InputError, NotSolved
from gops_solver.support.outputs import check_suffix, check_writable, replacing
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import whole_number
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Equilibria, Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS

FORMAT_VERSION = 1
PLOT_SUFFIXES = ".png", ".svg", ".pdf"


@dataclass(frozen=True)
class Review:
    """A game from one seat, which `players` names first. Figures are in the unit of `rules.objective`."""

    rules: Rules
    players: tuple[str, str]
    scores: tuple[float, float]
    finished: bool
    result: float
    """The margin, or 1, 0 or -1 when playing to win. For a game that was broken off, the value where it stopped."""
    start: float
    """The value where the review begins: 0 for a whole game."""
    my_mistakes: float
    their_mistakes: float
    deal_luck: float
    bid_luck: float
    error_bound: float | None
    """Of each value that was read. There is none if any is approximate, which happens only on request."""
    rounds: tuple[ReviewedRound, ...]
    typical_error: float | None = None
    """If any round is approximate, the measured mean error of what a bid is worth, in the round where it is largest."""

    @property
    def luck(self) -> float:
        return self.deal_luck + self.bid_luck

    def as_dict(self) -> dict[str, Any]:
        """The review as `gops review --json` prints it."""
        return {"version": FORMAT_VERSION, "luck": self.luck} | asdict(self) | {"rules": written_rules(self.rules)}

    def plot(self, path: str | Path) -> None:
        """Draw the value round by round, and what moved it, to a PNG, SVG or PDF file."""
        from gops_solver.analysis.review.plot import plot_review

        path = Path(path)
        check_plot_path(path)
        picture = plot_review(self.rules, self.players, self.scores, self.rounds, path.suffix)
        with replacing(path) as scratch:
            scratch.write_bytes(picture)


def check_plot_path(path: Path) -> None:
    check_suffix(path.suffix, PLOT_SUFFIXES, "The plot")
    check_writable(path)


def review(
    record: Record,
    cache: CachePath = None,
    *,
    objective: Objective | None = None,
    seat: int = 0,
    from_round: int = 1,
    approximate: bool = False,
    max_seconds: float = UNASKED_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Review:
    """Review a two-player game from `seat` (0 or 1), for the record's own objective unless another is given.

    What is not stored is solved first on `jobs` cores, if that is estimated at no more than `max_seconds`. With
    `approximate`, the shipped approximation takes the place of a missing 13-card table.
    """
    check_reviewable(record, from_round)
    if whole_number(seat, "The seat") not in (0, 1):
        raise InputError(f"There is no seat {seat}. Use 0 for the first player or 1 for the second.")
    rules = replace(record.rules, objective=objective or record.rules.objective)
    cards = np.array([[slots_in_turn(rules, record.prizes), record.bids[seat], record.bids[1 - seat]]])
    played = list(played_rounds(cards, rules, from_round))
    tablebase = judge(rules, cache, approximate, jobs, progress)
    try:
        start = _value_at_start(played[0], tablebase, max_seconds)
        positions = [one_round.positions for one_round in played]
        equilibria = tablebase.equilibria_by_round(positions, max_seconds=max_seconds, use_memo=True)
    except NotSolved as error:
        raise needs_table(tablebase, 1, from_round, approximate, max_seconds) from error

    rounds: list[ReviewedRound] = []
    value = start
    for one_round, equilibrium in zip(played, equilibria, strict=True):
        rounds.append(_reviewed(one_round, equilibrium, value, rules))
        value = rounds[-1].value_after

    typical_errors = [found.errors.item() for found in equilibria if found.approximate.item()]
    other_seat = 1 - seat
    margin = record.scores[seat] - record.scores[other_seat]
    return Review(
        rules=rules,
        players=(record.players[seat], record.players[other_seat]),
        scores=(record.scores[seat], record.scores[other_seat]),
        finished=record.finished,
        result=float(payoff(rules, margin)) if record.finished else value,
        start=start,
        my_mistakes=sum(reviewed.my_cost for reviewed in rounds),
        their_mistakes=sum(reviewed.their_cost for reviewed in rounds),
        deal_luck=sum(reviewed.deal_luck for reviewed in rounds),
        bid_luck=sum(reviewed.bid_luck for reviewed in rounds),
        error_bound=None if typical_errors else max(found.error_bound for found in equilibria),
        rounds=tuple(rounds),
        typical_error=max(typical_errors, default=None),
    )


def _value_at_start(first: PlayedRound, tablebase: Tablebase, max_seconds: float) -> float:
    """What is solved for this holds every round that follows, so that one solve serves them all."""
    if first.number == 1:
        with suppress(NotSolved):  # the rounds may still be had on demand
            tablebase.require(max_seconds=max_seconds)
        return 0.0  # before the first prize the two seats are alike
    before_prize = replace(first.positions.at(0, tablebase.rules), showing=None)
    banked_points: int = banked(tablebase.rules, before_prize.lead)
    return banked_points + tablebase.value(before_prize, max_seconds=max_seconds)


def _reviewed(played: PlayedRound, equilibrium: Equilibria, value_before: float, rules: Rules) -> ReviewedRound:
    position = played.positions.at(0, rules)
    my_bid = played.my_bids.item()
    their_bid = played.their_bids.item()
    my_costs, their_costs = card_costs(equilibrium)
    bid_costs = _by_card(position.mine, my_costs)
    my_cost = bid_costs[my_bid]
    their_cost = _by_card(position.theirs, their_costs)[their_bid]

    banked_points = banked(rules, position.lead)  # a tablebase leaves them out of its values
    value_with_prize = banked_points + equilibrium.values.item()
    cell = equilibrium.matrices.item(0, position.mine.index(my_bid), position.theirs.index(their_bid))
    value_after = banked_points + cell
    return ReviewedRound(
        number=played.number,
        position=position,
        my_bid=my_bid,
        their_bid=their_bid,
        my_mix=_by_card(position.mine, equilibrium.mine),
        their_mix=_by_card(position.theirs, equilibrium.theirs),
        bid_costs=bid_costs,
        value_before=value_before,
        deal_luck=value_with_prize - value_before,
        my_cost=my_cost,
        their_cost=their_cost,
        bid_luck=value_after - value_with_prize + my_cost - their_cost,
        value_after=value_after,
        approximate=equilibrium.approximate.item(),
        indifferent=are_alike(equilibrium.matrices[0]),
    )


def _by_card(hand: Cards, figures: Floats) -> dict[int, float]:
    return dict(zip(hand, figures[0].tolist(), strict=True))

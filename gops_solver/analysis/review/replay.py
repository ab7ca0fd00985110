"""Reviewing a record: replaying it from one seat, with the equilibrium beside each round."""

from contextlib import suppress
from dataclasses import replace

from gops_solver.analysis.review.result import Review
from gops_solver.analysis.review.rounds import PlayedRound, ReviewedRound, review_round
from gops_solver.approximate.answers import Answer
from gops_solver.approximate.asking import Approximator
from gops_solver.game.position import after_bids, first_position, turn_up
from gops_solver.game.record import Record
from gops_solver.game.rules import Objective, Rules, check_open_bids
from gops_solver.game.scoring import banked, payoff
from gops_solver.support.errors import InputError, NotSolved
from gops_solver.support.progress import Progress, silent
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.approximated import has_model, with_offer
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.endgames import first_quick_round
from gops_solver.tablebase.estimate import command_for_whole_table, stored_keep
from gops_solver.tablebase.manifest import WHOLE
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS
from gops_solver.tablebase.trimmed import what_it_lacks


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
    played = _played_rounds(record, seat, rules)[from_round - 1 :]
    try:
        if approximate and has_model(rules):
            approximator = Approximator(rules, cache, jobs=jobs, progress=progress)
            start, strategies = _approximated(played, approximator, max_seconds)
        else:
            tablebase = Tablebase(rules, cache, jobs=jobs, progress=progress)
            start, strategies = _solved(played, tablebase, max_seconds)
    except NotSolved as error:
        raise _needs_table(rules, cache, from_round) from error

    rounds: list[ReviewedRound] = []
    value = start
    for one_round, strategy in zip(played, strategies, strict=True):
        rounds.append(review_round(one_round, strategy, value, rules))
        value = rounds[-1].value_after

    bounds = [strategy.error_bound for strategy in strategies if strategy.source != "approximate"]
    typical_errors = [strategy.typical_error for strategy in strategies if strategy.source == "approximate"]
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
        error_bound=None if typical_errors else max(bounds),
        rounds=tuple(rounds),
        typical_error=max(typical_errors, default=None),
    )


def check_reviewable(record: Record, from_round: int) -> None:
    if not isinstance(record, Record):
        raise InputError("A review is of one Record. For a saved game, give one of those that `read_records` lists.")
    if len(record.bids) != 2:
        raise InputError("Only two-player games have an equilibrium to review against. Choose a game of two.")
    check_open_bids(record.rules, "A review", Phrase("{} grades a player instead.", Command("exploit")))
    if not record.prizes:
        raise InputError("This game ended before its first round. Choose a game with at least one round.")
    if not 1 <= whole_number(from_round, "The round") <= len(record.prizes):
        raise InputError(f"This game has no round {from_round}. Choose from 1 to {len(record.prizes)}.")


def _played_rounds(record: Record, seat: int, rules: Rules) -> list[PlayedRound]:
    rounds = []
    position = first_position(rules)
    cards_played = zip(record.prizes, record.bids[seat], record.bids[1 - seat], strict=True)
    for number, (prize, my_bid, their_bid) in enumerate(cards_played, 1):
        position = turn_up(position, prize)
        rounds.append(PlayedRound(number, position, my_bid, their_bid))
        position = after_bids(position, rules, my_bid, their_bid)
    return rounds


def _solved(played: list[PlayedRound], tablebase: Tablebase, max_seconds: float) -> tuple[float, list[Answer]]:
    """The value before the first of these rounds, and the equilibrium in each."""
    if played[0].number == 1:
        with suppress(NotSolved):  # the rounds may still be had one by one
            tablebase.require(max_seconds=max_seconds)  # one solve serves every round, and the next review too
        start = 0.0  # before the first prize the two seats are alike
    else:
        # This is asked first because its subgame holds every round that follows, so that one solve serves them all.
        before_prize = replace(played[0].position, showing=None)
        start = banked(tablebase.rules, before_prize.lead) + tablebase.value(before_prize, max_seconds=max_seconds)
    return start, [tablebase.strategy(one_round.position, max_seconds=max_seconds) for one_round in played]


def _approximated(played: list[PlayedRound], asked: Approximator, max_seconds: float) -> tuple[float, list[Answer]]:
    """`_solved` with no table to wait for."""
    before_prize = replace(played[0].position, showing=None)
    start = 0.0 if played[0].number == 1 else asked.value_before_prize(before_prize, max_seconds)
    answers = [asked.answer(one_round.position, max_seconds) for one_round in played]
    return banked(asked.rules, before_prize.lead) + start, answers


def _needs_table(rules: Rules, cache: CachePath, from_round: int) -> NotSolved:
    later_round = max(first_quick_round(rules), from_round + 1)
    remedy = Phrase(
        "Run {} first, or review only the end of the game, as with {}.",
        command_for_whole_table(rules, cache),
        Option("from_round", later_round),
    )
    if has_model(rules):
        remedy = with_offer(remedy, Option("approximate", True))
    keep = stored_keep(rules, cache)
    return NotSolved(
        f"This review needs the table for {rules}." if keep == WHOLE else what_it_lacks(rules, keep), remedy
    )

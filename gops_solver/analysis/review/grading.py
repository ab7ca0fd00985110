"""The bids of many games beside the equilibrium, a round at a time. One game is a batch of one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gops_solver.approximate.asking import approximating
from gops_solver.game.arrays import Ints, Positions, places_in
from gops_solver.game.position import Position
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules, check_open_bids
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import TIE
from gops_solver.support.errors import InputError, NotSolved
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import whole_number
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.tablebase.approximated import LARGEST_ENDING, first_quick_round, has_model, with_offer
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.estimate import command_for_whole_table, stored_keep, what_it_lacks
from gops_solver.tablebase.manifest import WHOLE
from gops_solver.tablebase.probe import Equilibria, Tablebase


@dataclass(frozen=True)
class ReviewedRound:
    """One round from the reviewed seat. Values are of the whole game: for points they include the lead."""

    number: int
    position: Position
    my_bid: int
    their_bid: int
    my_mix: dict[int, float]
    their_mix: dict[int, float]
    bid_costs: dict[int, float]
    """What each of my cards would have cost against their equilibrium mix."""
    value_before: float
    """Before the prize showed."""
    deal_luck: float
    my_cost: float
    their_cost: float
    bid_luck: float
    """What these two bids gained by meeting each other, and not the two equilibrium mixes."""
    value_after: float
    approximate: bool = False
    """Whether this round's figures come from the shipped approximation."""
    indifferent: bool = False
    """Whether each of my cards was as good as any other against every reply."""


class PlayedRound(NamedTuple):
    """One round of several games, from the first seat."""

    number: int
    games: Ints
    """The rows of the games that got this far."""
    positions: Positions
    my_bids: Ints
    their_bids: Ints


def played_rounds(cards: Ints, rules: Rules, from_round: int) -> Iterator[PlayedRound]:
    """`cards[game]` has a row each for the prizes' slots, my bids and theirs, with 0 in rounds not played."""
    games = np.arange(len(cards))
    positions = Positions.first(rules, len(games))
    for number in range(1, np.count_nonzero(cards[:, 0], axis=1).max() + 1):
        goes_on = cards[games, 0, number - 1] > 0
        games = games[goes_on]
        showing, my_bids, their_bids = cards[games, :, number - 1].astype(np.int64).T
        positions = positions.take(goes_on)._replace(showing=showing)
        if number >= from_round:
            yield PlayedRound(number, games, positions, my_bids, their_bids)
        positions = positions.after_bids(rules, my_bids, their_bids)


def card_costs(equilibria: Equilibria) -> tuple[Floats, Floats]:
    """For me and for them, what each card of the hand costs against the other side's equilibrium mix.

    That mix is the proper one, so a card is free exactly when some equilibrium plays it. What the errors of its two
    values can explain is nobody's mistake either.
    """
    values = equilibria.values[:, None]
    least = np.maximum(2 * equilibria.errors[:, None], TIE)
    my_losses = values - equilibria.my_bid_values
    their_losses = equilibria.their_bid_values - values
    return np.where(my_losses > least, my_losses, 0), np.where(their_losses > least, their_losses, 0)


def bid_costs(played: PlayedRound, equilibria: Equilibria) -> Floats:
    """[game, seat]: what the bids that were made cost."""
    rows = np.arange(len(played.games))
    my_costs, their_costs = card_costs(equilibria)
    my_places = places_in(played.my_bids, played.positions.mine)
    their_places = places_in(played.their_bids, played.positions.theirs)
    return np.column_stack([my_costs[rows, my_places], their_costs[rows, their_places]])


def judge(rules: Rules, cache: CachePath, approximate: bool, jobs: int | None, progress: Progress) -> Tablebase:
    return (approximating if approximate else Tablebase)(rules, cache, jobs=jobs, progress=progress)


def check_reviewable(record: Record, from_round: int) -> None:
    if not isinstance(record, Record):
        raise InputError("A review is of one Record. For a saved game, give one of those that `read_records` lists.")
    if len(record.bids) != 2:
        raise InputError("Only two-player games have an equilibrium to review against. Choose a game of two.")
    if record.rules.hidden_bids:
        check_open_bids(record.rules, "A review", Phrase("{} grades a player instead.", Command("exploit")))
    if not record.prizes:
        raise InputError("This game ended before its first round. Choose a game with at least one round.")
    if not 1 <= whole_number(from_round, "The round") <= len(record.prizes):
        raise InputError(f"This game has no round {from_round}. Choose from 1 to {len(record.prizes)}.")


def needs_table(tablebase: Tablebase, games: int, from_round: int, approximate: bool, max_seconds: float) -> NotSolved:
    """The refusal of a review. It names only remedies that would not be refused in their turn."""
    rules, cache = tablebase.rules, tablebase.sources.cache
    remedy = Phrase("Run {} first.", command_for_whole_table(rules, cache, may_trim=games == 1))
    for later_round in range(max(first_quick_round(rules), from_round + 1), rules.cards):
        if tablebase.sources.seconds_for_endings(games, rules.cards - later_round + 1) <= max_seconds:
            remedy = Phrase("{} Or review only the end, with {}.", remedy, Option("from_round", later_round))
            break
    if has_model(rules) and not approximate:
        ending = LARGEST_ENDING
        if games == 1 or tablebase.sources.seconds_for_endings(games, ending) <= max_seconds:
            remedy = with_offer(remedy, Option("approximate", True))
    keep = stored_keep(rules, cache)
    cause = f"This review needs the table for {rules}." if keep == WHOLE else what_it_lacks(rules, keep)
    return NotSolved(cause, remedy)

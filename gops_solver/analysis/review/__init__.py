"""A finished game, round by round against the equilibrium: what each bid cost, and what was luck.

    result = start - my mistakes + their mistakes + luck of the deal + luck of the bids

The sum is exact, because each round's four terms add up to the change in value over that round.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from gops_solver.errors import InputError, NotSolved
from gops_solver.files import check_suffix, check_writable, replacing
from gops_solver.game.position import Position, after_bids, first_position, turn_up
from gops_solver.game.record import Record
from gops_solver.game.rules import Objective, Rules, as_options
from gops_solver.game.scoring import payoff
from gops_solver.integers import whole_number
from gops_solver.progress import Progress, silent
from gops_solver.tablebase.answers import Strategy
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import UNASKED_SECONDS, Tablebase

FORMAT_VERSION = 1
PLOT_SUFFIXES = ".png", ".svg", ".pdf"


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
    error_bound: float
    """Of each value that was read."""
    rounds: tuple[ReviewedRound, ...]

    @property
    def luck(self) -> float:
        return self.deal_luck + self.bid_luck

    def as_dict(self) -> dict[str, Any]:
        """The review as `gops review --json` prints it."""
        return {"version": FORMAT_VERSION, "luck": self.luck} | asdict(self)

    def plot(self, path: str | Path) -> None:
        """Draw the value round by round, and what moved it, to a PNG, SVG or PDF file."""
        from gops_solver.analysis.review.plot import plot_review

        check_plot_path(path := Path(path))
        with replacing(path) as scratch:
            scratch.write_bytes(plot_review(self, path.suffix))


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
    max_seconds: float = UNASKED_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Review:
    """Review a two-player game from `seat` (0 or 1), for the record's own objective unless another is given.

    What is not stored is solved first on `jobs` cores, if that is estimated at no more than `max_seconds`.
    """
    _check_request(record, seat, from_round)
    rules = replace(record.rules, objective=objective or record.rules.objective)
    my_bids, their_bids = record.bids[seat], record.bids[1 - seat]
    positions, position = [], first_position(rules)
    for prize, mine, theirs in zip(record.prizes, my_bids, their_bids, strict=True):
        positions.append(turn_up(position, prize))
        position = after_bids(positions[-1], rules, mine, theirs)

    tablebase = Tablebase(rules, cache, jobs=jobs, progress=progress)
    if from_round == 1:
        with suppress(NotSolved):  # the rounds may still be had one by one
            tablebase.require(max_seconds=max_seconds)  # one solve serves every round, and the next review too
    try:
        strategies = [tablebase.strategy(shown, max_seconds=max_seconds) for shown in positions[from_round - 1 :]]
        # Before the first prize the two seats are alike, so the value is 0.
        start = 0.0 if from_round == 1 else _value_before(positions[from_round - 1], tablebase, max_seconds)
    except NotSolved as error:
        raise NotSolved(
            f"This review needs the table for {rules}. Run `gops solve{as_options(rules)}` first, "
            f"or review only the end of the game, as with --from-round {max(rules.cards - 6, from_round + 1)}."
        ) from error

    rounds: list[ReviewedRound] = []
    for at, strategy in enumerate(strategies, from_round - 1):
        before = rounds[-1].value_after if rounds else start
        rounds.append(_review_round(at + 1, strategy, my_bids[at], their_bids[at], before, rules))
    return Review(
        rules=rules,
        players=(record.players[seat], record.players[1 - seat]),
        scores=(record.scores[seat], record.scores[1 - seat]),
        finished=record.finished,
        result=float(payoff(rules, position.lead)) if record.finished else rounds[-1].value_after,
        start=start,
        my_mistakes=sum(played.my_cost for played in rounds),
        their_mistakes=sum(played.their_cost for played in rounds),
        deal_luck=sum(played.deal_luck for played in rounds),
        bid_luck=sum(played.bid_luck for played in rounds),
        error_bound=max(strategy.error_bound for strategy in strategies),
        rounds=tuple(rounds),
    )


def _check_request(record: Record, seat: int, from_round: int) -> None:
    if not isinstance(record, Record):
        raise InputError("A review is of one Record. For a saved game, give one of those that `read_records` lists.")
    if len(record.bids) != 2:
        raise InputError("Only two-player games have an equilibrium to review against. Choose a game of two.")
    if whole_number(seat, "The seat") not in (0, 1):
        raise InputError(f"There is no seat {seat}. Use 0 for the first player or 1 for the second.")
    if not record.prizes:
        raise InputError("This game ended before its first round. Choose a game with at least one round.")
    if not 1 <= whole_number(from_round, "The round") <= len(record.prizes):
        raise InputError(f"This game has no round {from_round}. Choose from 1 to {len(record.prizes)}.")


def _banked(position: Position, rules: Rules) -> int:
    """The part of the game's value that a tablebase leaves out."""
    return position.lead if rules.objective == "points" else 0


def _value_before(shown: Position, tablebase: Tablebase, max_seconds: float) -> float:
    return _banked(shown, tablebase.rules) + tablebase.value(replace(shown, showing=None), max_seconds=max_seconds)


def _review_round(
    number: int, strategy: Strategy, my_bid: int, their_bid: int, before: float, rules: Rules
) -> ReviewedRound:
    position = strategy.position
    against_my_mix = strategy.matrix[:, position.theirs.index(their_bid)]
    their_bid_value = float(against_my_mix @ [strategy.mine[card] for card in position.mine])
    shown = _banked(position, rules) + strategy.value
    after = _banked(position, rules) + float(against_my_mix[position.mine.index(my_bid)])

    def cost(loss: float) -> float:
        return loss if loss > 2 * strategy.error_bound + 1e-12 else 0.0  # rounding is nobody's mistake

    bid_costs = {card: cost(strategy.value - worth) for card, worth in strategy.bid_values.items()}
    my_cost, their_cost = bid_costs[my_bid], cost(their_bid_value - strategy.value)
    return ReviewedRound(
        number=number,
        position=position,
        my_bid=my_bid,
        their_bid=their_bid,
        my_mix=strategy.mine,
        their_mix=strategy.theirs,
        bid_costs=bid_costs,
        value_before=before,
        deal_luck=shown - before,
        my_cost=my_cost,
        their_cost=their_cost,
        bid_luck=after - shown + my_cost - their_cost,
        value_after=after,
    )

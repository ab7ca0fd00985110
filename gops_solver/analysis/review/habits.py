"""One player's reviews in the order played: whether the mistakes are shrinking, and which kinds cost most."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from gops_solver.analysis.review.grading import ReviewedRound
from gops_solver.analysis.review.one_game import Review
from gops_solver.game.prizes import Prizes
from gops_solver.game.record import Record
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError
from gops_solver.support.statistics import Average, average, sums_of

Direction = Literal["too high", "too low", "between"]

_BANDS = 3  # small, middling and large stakes
_LEAST_BIDS_A_HABIT = 2
_LEAST_GAMES_A_HALF = 3  # fewer are too often alike by chance, and would then seem to have no scatter
_PARTS_OF_A_POINT = 10**9  # averages are taken of whole numbers


@dataclass(frozen=True)
class Trend:
    """The mean mistakes a game, in the earlier and the later half of the games."""

    earlier: float
    later: float
    verdict: Literal["shrinking", "growing", "unclear"]
    """It is "unclear" unless the 95% interval of the difference leaves out 0."""


@dataclass(frozen=True)
class Habit:
    """Bids on like stakes that lay above every card of the equilibrium's mix, below every one, or between them."""

    prizes: Prizes
    """The third of the deck, by size, that the stakes were like. A stake beyond every prize goes with the largest."""
    direction: Direction
    bids: int
    cost_a_game: float
    worst: ReviewedRound
    stakes: tuple[int, int]
    """The smallest and the largest stake of these bids: prize and pot together, without a sign."""


@dataclass(frozen=True)
class Habits:
    trend: Trend | None
    """The means take two games, and any verdict but "unclear" takes `GAMES_FOR_A_TREND`."""
    costliest: tuple[Habit, ...]
    """The costliest first. A mistake that was made once is in none."""
    approximate: bool
    """Whether any of the reviews is."""

    GAMES_FOR_A_TREND: ClassVar[int] = 2 * _LEAST_GAMES_A_HALF


def like_games(records: Mapping[int, Record], game: Record, seat: int) -> dict[int, int]:
    """Of numbered games, those that compare with this one for the player in that seat, each with that player's seat."""
    player = game.players[seat]
    seats = {}
    for number, record in records.items():
        if record.finished and record.rules == game.rules and len(record.players) == 2 and player in record.players:
            seats[number] = seat if record.players[seat] == player else 1 - seat
    return seats


def habits(reviews: Iterable[Review]) -> Habits:
    """Compare one player's reviews, in the order played. They must be of whole games under the same rules."""
    reviews = list(reviews)
    _check_comparable(reviews)
    return Habits(
        trend=_trend(reviews) if len(reviews) > 1 else None,
        costliest=_by_cost(reviews),
        approximate=any(review.typical_error is not None for review in reviews),
    )


def _check_comparable(reviews: Sequence[Review]) -> None:
    for number, review in enumerate(reviews, 1):
        if not isinstance(review, Review):
            raise InputError(f"Habits are found in reviews, not in a {type(review).__name__}. Call `review` first.")
        if review.rules != reviews[0].rules:
            raise InputError(
                f"Review {number} is of {review.rules}, and the first is of {reviews[0].rules}. "
                "Compare games under the same rules."
            )
        if not review.finished or review.rounds[0].number > 1:
            raise InputError(
                f"Review {number} lacks some rounds of its game, so its mistakes would seem too few. "
                "Compare finished games, each reviewed from round 1."
            )


def _trend(reviews: Sequence[Review]) -> Trend:
    half = len(reviews) // 2
    earlier = _mean_mistakes(reviews[:half])
    later = _mean_mistakes(reviews[half:])
    doubt = math.hypot(earlier.high - earlier.mean, later.high - later.mean)
    if half < _LEAST_GAMES_A_HALF or abs(later.mean - earlier.mean) <= doubt:
        return Trend(earlier.mean, later.mean, "unclear")
    return Trend(earlier.mean, later.mean, "shrinking" if later.mean < earlier.mean else "growing")


def _by_cost(reviews: Sequence[Review]) -> tuple[Habit, ...]:
    mistakes_by_kind: dict[tuple[Prizes, Direction], list[ReviewedRound]] = defaultdict(list)
    for review in reviews:
        for played in review.rounds:
            if played.my_cost:
                band = _band_of(played.position.stake, review.rules)
                mistakes_by_kind[band, _direction(played)].append(played)

    found = []
    for (band, direction), mistakes in mistakes_by_kind.items():
        if len(mistakes) < _LEAST_BIDS_A_HABIT:
            continue
        sizes = [abs(played.position.stake) for played in mistakes]
        cost = sum(played.my_cost for played in mistakes)
        worst = max(mistakes, key=lambda played: played.my_cost)
        found.append(Habit(band, direction, len(mistakes), cost / len(reviews), worst, (min(sizes), max(sizes))))
    return tuple(sorted(found, key=lambda habit: -habit.cost_a_game))


def _mean_mistakes(reviews: Sequence[Review]) -> Average:
    in_parts = [round(review.my_mistakes * _PARTS_OF_A_POINT) for review in reviews]
    return average(sums_of((mistakes, 1) for mistakes in in_parts), _PARTS_OF_A_POINT)


def _band_of(stake: int, rules: Rules) -> Prizes:
    """The higher bid gains a stake's size whatever its sign, so only the size counts."""
    sizes = sorted(map(abs, rules.prizes))

    def band_number(amount: int) -> int:
        smaller = sum(size < min(abs(amount), sizes[-1]) for size in sizes)
        return smaller * _BANDS // rules.cards

    return tuple(prize for prize in rules.prizes if band_number(prize) == band_number(stake))


def _direction(played: ReviewedRound) -> Direction:
    support = [card for card, share in played.my_mix.items() if share > 0]
    if played.my_bid > max(support):
        return "too high"
    return "too low" if played.my_bid < min(support) else "between"

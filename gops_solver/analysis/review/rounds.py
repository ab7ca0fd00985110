"""One round against the equilibrium. Its change in value is the sum of four terms:

value after = value before + luck of the deal - my cost + their cost + luck of the bids
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from gops_solver.approximate.answers import Answer
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import banked

_ROUNDING = 1e-12  # what floating point may add to the difference of two values


class PlayedRound(NamedTuple):
    """A round from the reviewed seat. The position has its prize showing."""

    number: int
    position: Position
    my_bid: int
    their_bid: int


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


def review_round(played: PlayedRound, strategy: Answer, value_before: float, rules: Rules) -> ReviewedRound:
    position = strategy.position
    my_mix = [strategy.mine[card] for card in position.mine]
    against_their_bid = strategy.matrix[:, position.theirs.index(played.their_bid)]
    value_of_their_bid = float(against_their_bid @ my_mix)
    value_of_both_bids = float(against_their_bid[position.mine.index(played.my_bid)])

    bid_costs = {card: _cost(strategy.value - value, strategy) for card, value in strategy.bid_values.items()}
    my_cost = bid_costs[played.my_bid]
    their_cost = _cost(value_of_their_bid - strategy.value, strategy)

    banked_points = banked(rules, position.lead)  # a tablebase leaves them out of its values
    value_with_prize = banked_points + strategy.value
    value_after = banked_points + value_of_both_bids
    return ReviewedRound(
        number=played.number,
        position=position,
        my_bid=played.my_bid,
        their_bid=played.their_bid,
        my_mix=strategy.mine,
        their_mix=strategy.theirs,
        bid_costs=bid_costs,
        value_before=value_before,
        deal_luck=value_with_prize - value_before,
        my_cost=my_cost,
        their_cost=their_cost,
        bid_luck=value_after - value_with_prize + my_cost - their_cost,
        value_after=value_after,
        approximate=strategy.source == "approximate",
    )


def _cost(loss: float, strategy: Answer) -> float:
    error = strategy.typical_error if strategy.source == "approximate" else strategy.error_bound
    return loss if beyond_error(loss, error) else 0.0


def beyond_error(loss: Any, error: float) -> Any:
    """Of a loss, or an array of them. What the errors of its two values can explain is nobody's mistake."""
    return loss > 2 * error + _ROUNDING

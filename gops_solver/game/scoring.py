"""What a round does to lead and pot, when a game is decided, and what its end is worth.

A parameter typed `Numbers` is one integer or a NumPy array of them. These functions use operators alone, so that one
text serves both and NumPy need not be imported. A round reaches them as its outcome, not as its bids, so they hold
for a player who is told only who won.

A round's *stake* is its prize plus the pot. The highest bid takes it, unless it is negative: then the lowest must. So
between two players the higher bid wins the round either way, and gains the stake's size.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from gops_solver.game.rules import Rules, has_negative_prize, has_pot

if TYPE_CHECKING:
    from numpy.typing import NDArray

Numbers: TypeAlias = Any

LOST, TIED, WON = -1, 0, 1
OUTCOMES = (LOST, TIED, WON)
SIXTHS = 6  # of a point, since a prize can be split in two or in three


def _sign(number: Numbers) -> Numbers:
    return 1 * (number > 0) - 1 * (number < 0)  # NumPy will not subtract booleans


def points_in_play(prizes: Sequence[int], pot: int) -> int:
    """The most by which the lead can still change. A pot is lost with the last prize."""
    return sum(map(abs, prizes)) + abs(pot) if prizes else 0


def outcome_of(my_bid: Numbers, their_bid: Numbers) -> Numbers:
    """`WON`, `TIED` or `LOST`. Arrays must be of a signed type."""
    return _sign(my_bid - their_bid)


def outcome_for(seat: int, bids: Sequence[Numbers]) -> Numbers:
    """The outcome for one of any number of players. A round is tied only for those who share the highest bid."""
    return outcome_of(bids[seat], _best_of_the_rest(seat, bids))


def lead_of(seat: int, scores: Sequence[Numbers]) -> Numbers:
    """That seat's score less the best of the others."""
    return scores[seat] - _best_of_the_rest(seat, scores)


def _best_of_the_rest(seat: int, figures: Sequence[Numbers]) -> Numbers:
    best, *others = (figure for other, figure in enumerate(figures) if other != seat)
    for figure in others:
        best = best + (figure - best) * (figure > best)
    return best


def in_sixths(scores: Sequence["NDArray[Any]"]) -> list["NDArray[Any]"]:
    """Scores as whole numbers, which compare and add up exactly."""
    return [(score * SIXTHS).round().astype("int64") for score in scores]


def settle(rules: Rules, bids: Sequence[int], stake: int) -> tuple[tuple[float, ...], int]:
    """What each player scores in a round, and the pot that it leaves."""
    taking = max(bids) if stake >= 0 else min(bids)
    sharing = bids.count(taking)
    if sharing > 1 and rules.ties != "split":
        return (0,) * len(bids), stake if has_pot(rules) else 0
    share = stake if sharing == 1 else stake / sharing
    return tuple([share if bid == taking else 0 for bid in bids]), 0


def settle_many(rules: Rules, bids: Sequence[Numbers], stake: Numbers) -> tuple[list[Numbers], Numbers]:
    """`settle` for arrays of games."""
    claims = claims_on(rules, stake, bids)
    is_taking = [claim >= _best_of_the_rest(seat, claims) for seat, claim in enumerate(claims)]
    sharing: Numbers = sum(is_taking)
    is_paid = (sharing == 1) | (rules.ties == "split")
    share = stake * is_paid / sharing
    return [share * takes for takes in is_taking], stake * (sharing > 1) * has_pot(rules)


def claims_on(rules: Rules, stake: Numbers, bids: Sequence[Numbers]) -> Sequence[Numbers]:
    """The bids as numbers of which the highest takes the stake."""
    return [bid * (1 - 2 * (stake < 0)) for bid in bids] if has_negative_prize(rules) else bids


def settle_duel(rules: Rules, outcome: Numbers, stake: Numbers) -> tuple[Numbers, Numbers]:
    """`settle` for two players: the swing, which is the change in my lead, and the pot that the round leaves."""
    carried = (outcome == TIED) & has_pot(rules)
    return outcome * abs(stake), stake * carried


def forfeit_scores(rules: Rules, forfeits: Sequence[bool]) -> tuple[float, ...]:
    """The final scores when the marked seats forfeit: they share the negative prizes, and the others the rest."""
    negative = sum(prize for prize in rules.prizes if prize < 0)
    positive = sum(rules.prizes) - negative
    return tuple(
        (negative if has_forfeited else positive) / forfeits.count(has_forfeited) for has_forfeited in forfeits
    )


def lead_counts(rules: Rules) -> bool:
    """Whether the best play depends on the lead. It does when playing to win; for points, it only adds to the end."""
    return rules.objective == "win"


def counted_lead(rules: Rules, lead: Numbers) -> Numbers:
    """The part of a lead, or of a swing, that a position must remember: all of it or none."""
    return lead * lead_counts(rules)


def banked(rules: Rules, lead: Numbers) -> Numbers:
    """The rest of a lead, or of a swing: the part that goes straight into the payoff, whatever follows."""
    return lead * (not lead_counts(rules))


def is_decided(rules: Rules, in_play: Numbers, lead: Numbers) -> Numbers:
    """Whether the payoff is `payoff(rules, lead)` whatever is bid: no points are in play, or too few to matter."""
    return (abs(counted_lead(rules, lead)) > in_play) | (in_play == 0)


@overload
def payoff(rules: Rules, margin: float) -> float: ...
@overload
def payoff(rules: Rules, margin: "NDArray[Any]") -> "NDArray[Any]": ...
def payoff(rules: Rules, margin: Numbers) -> Numbers:
    """What a finished game is worth: its margin, or 1, 0 or -1 when playing to win."""
    return _sign(margin) if lead_counts(rules) else margin


def largest_payoff(rules: Rules) -> float:
    return payoff(rules, points_in_play(rules.prizes, pot=0))


def result_of(margin: Numbers) -> Numbers:
    """Whether a game with this final margin is `WON`, `TIED` or `LOST`, under either objective."""
    return _sign(margin)

"""What a round does to lead and pot, when a game is decided, and what its end is worth.

A parameter typed `Numbers` is one integer or a NumPy array of them. These functions use operators alone, so that one
text serves both and NumPy need not be imported. A round reaches them as its outcome, not as its bids, so they hold
for a player who is told only who won. A prize card becomes points in `prize_points` and nowhere else.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from gops_solver.game.rules import Rules, has_pot

if TYPE_CHECKING:
    from numpy.typing import NDArray

Numbers: TypeAlias = Any

LOST, TIED, WON = -1, 0, 1
OUTCOMES = (LOST, TIED, WON)
SIXTHS = 6  # of a point, since a prize can be split in two or in three


def _sign(number: Numbers) -> Numbers:
    return 1 * (number > 0) - 1 * (number < 0)  # NumPy will not subtract booleans


def prize_points(rules: Rules, prize: Numbers) -> Numbers:
    """What a prize card scores: its rank. Other functions here rely on its being a whole number above 0."""
    return prize


def points_in(rules: Rules, prizes: Iterable[int]) -> int:
    """What these prizes score together. `arrays.points_in_masks` does the same for bit masks."""
    return sum([prize_points(rules, prize) for prize in prizes])


def at_stake(rules: Rules, showing: Numbers, pot: Numbers) -> Numbers:
    """The points that the winner of this round takes."""
    return prize_points(rules, showing) + pot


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


def settle(rules: Rules, bids: Sequence[int], showing: int, pot: int) -> tuple[tuple[float, ...], int]:
    """What each player scores in a round, and the pot that it leaves."""
    stake = at_stake(rules, showing, pot)
    highest = max(bids)
    sharing = bids.count(highest)
    if sharing > 1 and rules.ties != "split":
        return (0,) * len(bids), stake if has_pot(rules) else 0
    share = stake if sharing == 1 else stake / sharing
    return tuple([share if bid == highest else 0 for bid in bids]), 0


def settle_many(rules: Rules, bids: Sequence[Numbers], showing: Numbers, pot: Numbers) -> tuple[list[Numbers], Numbers]:
    """`settle` for arrays of games."""
    stake = at_stake(rules, showing, pot)
    is_highest = [bid >= _best_of_the_rest(seat, bids) for seat, bid in enumerate(bids)]
    sharing: Numbers = sum(is_highest)
    is_paid = (sharing == 1) | (rules.ties == "split")
    share = stake * is_paid / sharing
    return [share * highest for highest in is_highest], stake * (sharing > 1) * has_pot(rules)


def settle_duel(rules: Rules, outcome: Numbers, showing: Numbers, pot: Numbers) -> tuple[Numbers, Numbers]:
    """`settle` for two players: the swing, which is the change in my lead, and the pot that the round leaves."""
    stake = at_stake(rules, showing, pot)
    carried = (outcome == TIED) & has_pot(rules)
    return outcome * stake, stake * carried


def forfeit_scores(rules: Rules, forfeits: Sequence[bool]) -> tuple[float, ...]:
    """The final scores when the marked seats forfeit: they have nothing, and the others share all the prizes."""
    points = points_in(rules, rules.deck)
    return tuple(0 if has_forfeited else points / forfeits.count(False) for has_forfeited in forfeits)


def lead_counts(rules: Rules) -> bool:
    """Whether the best play depends on the lead. It does when playing to win; for points, it only adds to the end."""
    return rules.objective == "win"


def counted_lead(rules: Rules, lead: Numbers) -> Numbers:
    """The part of a lead, or of a swing, that a position must remember: all of it or none."""
    return lead * lead_counts(rules)


def banked(rules: Rules, lead: Numbers) -> Numbers:
    """The rest of a lead, or of a swing: the part that goes straight into the payoff, whatever follows."""
    return lead * (not lead_counts(rules))


def largest_open_lead(rules: Rules, points_left: Numbers, pot: Numbers) -> Numbers:
    """The largest counted lead that the prizes left can still make up. A pot is lost with the last prize."""
    return counted_lead(rules, (points_left + pot) * (points_left > 0))


def is_decided(rules: Rules, points_left: Numbers, lead: Numbers, pot: Numbers) -> Numbers:
    """Whether the payoff is `payoff(rules, lead)` whatever is bid: no prize is left, or the lead is out of reach."""
    out_of_reach = abs(counted_lead(rules, lead)) > largest_open_lead(rules, points_left, pot)
    return out_of_reach | (points_left == 0)


@overload
def payoff(rules: Rules, margin: float) -> float: ...
@overload
def payoff(rules: Rules, margin: "NDArray[Any]") -> "NDArray[Any]": ...
def payoff(rules: Rules, margin: Numbers) -> Numbers:
    """What a finished game is worth: its margin, or 1, 0 or -1 when playing to win."""
    return _sign(margin) if lead_counts(rules) else margin


def result_of(margin: Numbers) -> Numbers:
    """Whether a game with this final margin is `WON`, `TIED` or `LOST`, under either objective."""
    return _sign(margin)

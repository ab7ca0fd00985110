"""A way in which a game of two could have come to a position, for a policy that can only be shown whole games.

The lead depends only on which prizes were won, tied and lost, and any pair of bids may have met on any prize. So the
bids are paired and the prizes are shared out apart, and the two are joined where their counts of outcomes agree.
"""

from functools import lru_cache

from gops_solver.game.cards import Cards, without
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import OUTCOMES, outcome_of, settle_duel
from gops_solver.game.view import Round

MAX_CARDS = 9  # the pairings double with each card

Outcomes = tuple[int, ...]
Pairing = tuple[tuple[int, int], ...]

_REMEMBERED = 2**16


def history_to(position: Position, rules: Rules) -> tuple[Round, ...]:
    """Rounds that leave these cards and this lead, or the nearest lead that they can. The rules must have no pot."""
    pairings = _pairings(_gone(position.mine, rules), _gone(position.theirs, rules))
    prizes = _gone(position.prizes, rules)
    if rules.order == "descending":
        prizes = prizes[::-1]
    shares = _shares(prizes, rules)
    ways = ((tally, lead) for tally in pairings for lead in shares[tally])
    tally, lead = min(ways, key=lambda way: abs(way[1] - position.lead))

    bids_by_outcome = sorted(pairings[tally], key=lambda bids: outcome_of(*bids))
    outcome_for_prize = dict(zip(prizes, shares[tally][lead], strict=True))
    prizes_by_outcome = sorted(prizes, key=outcome_for_prize.__getitem__)
    bids_for_prize = dict(zip(prizes_by_outcome, bids_by_outcome, strict=True))
    return tuple(Round(prize, bids_for_prize[prize]) for prize in prizes)


def _gone(left: Cards, rules: Rules) -> Cards:
    return tuple(card for card in rules.deck if card not in left)


def _tally(outcomes: Outcomes) -> Outcomes:
    """The outcomes without their order."""
    return tuple(sorted(outcomes))


@lru_cache(_REMEMBERED)
def _pairings(mine: Cards, theirs: Cards) -> dict[Outcomes, Pairing]:
    """For each tally that these bids can make, one pairing that makes it."""
    if not mine:
        return {(): ()}
    pairings = {}
    for their_bid in theirs:
        outcome = outcome_of(mine[0], their_bid)
        for tally, rest in _pairings(mine[1:], without(theirs, their_bid)).items():
            pairings[_tally((outcome, *tally))] = ((mine[0], their_bid), *rest)
    return pairings


@lru_cache(_REMEMBERED)
def _shares(prizes: Cards, rules: Rules) -> dict[Outcomes, dict[int, Outcomes]]:
    """For each tally and each lead that it can make, an outcome for each of these prizes."""
    if not prizes:
        return {(): {0: ()}}
    shares: dict[Outcomes, dict[int, Outcomes]] = {}
    for outcome in OUTCOMES:
        swing, _ = settle_duel(rules, outcome, prizes[0])
        for tally, by_lead in _shares(prizes[1:], rules).items():
            found = shares.setdefault(_tally((outcome, *tally)), {})
            found.update({lead + swing: (outcome, *rest) for lead, rest in by_lead.items()})
    return shares

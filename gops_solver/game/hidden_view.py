"""The views of a game with hidden bids. They are made from what the player has seen, and so can hold no more."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from gops_solver.game.cards import without
from gops_solver.game.concealed import OwnBid, OwnHand
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import TIED, settle
from gops_solver.game.view import Round, View


class SeenRound(NamedTuple):
    """All that a player learns of a round when bids are hidden."""

    prize: int
    bid: int
    outcome: int


def seen_rounds(view: View) -> list[SeenRound]:
    return [SeenRound(played.prize, played.bids[0], played.outcome) for played in view.history]


def hidden_view(rules: Rules, seen: Iterable[Sequence[int]], showing: int) -> View:
    """The view after these rounds, each a prize, my bid and its outcome. They are taken to be legal."""
    mine = rules.deck
    prizes = rules.deck
    scores: tuple[float, ...] = (0, 0)
    pot = 0
    history = []
    for prize, bid, outcome in seen:
        gains, pot = settle(rules, (outcome, TIED), prize, pot)  # these two compare as the bids did
        scores = (scores[0] + gains[0], scores[1] + gains[1])
        mine = without(mine, bid)
        prizes = without(prizes, prize)
        history.append(_round(prize, bid, outcome))
    hands: Any = OwnHand(mine)
    return View(rules, hands, prizes, showing, scores, pot, tuple(history))


def concealed(view: View) -> View:
    """What is left of an open view when the other player's cards are taken out. It equals `hidden_view`'s."""
    hands: Any = OwnHand(view.mine)
    history = tuple(map(_concealed_round, view.history))
    return View(view.rules, hands, view.prizes, view.showing, view.scores, view.pot, history)


@lru_cache(maxsize=2**14)  # finding a round is quicker than making one
def _concealed_round(played: Round) -> Round:
    return _round(played.prize, played.bids[0], played.outcome)


@cache
def _round(prize: int, bid: int, outcome: int) -> Round:
    bids: Any = OwnBid(int(bid), int(outcome))
    return Round(int(prize), bids)

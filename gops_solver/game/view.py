"""What a player is shown when it has to bid: everything public, and nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gops_solver.game.cards import Cards, without
from gops_solver.game.concealed import OwnBid
from gops_solver.game.position import Position, require_showing
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import outcome_for, points_in, settle
from gops_solver.support.errors import InputError


class Round(NamedTuple):
    """A finished round. In a view, the viewer's bid comes first."""

    prize: int
    bids: tuple[int, ...]

    @property
    def outcome(self) -> int:
        """1 if the first bid won, 0 if it tied and -1 if it lost. This is known even when bids are hidden."""
        bids: object = self.bids
        return bids.outcome if isinstance(bids, OwnBid) else outcome_for(0, self.bids)


@dataclass(frozen=True, slots=True)
class View:
    """A game in progress from one seat. `hands`, `scores` and the bids in `history` list that seat first.

    Hands and prizes are in rising order, so they say nothing of the deck's order. The prizes include the one showing.
    With hidden bids, `hands` and each round's `bids` hold only my half, and reading the other raises `InputError`.
    """

    rules: Rules
    hands: tuple[Cards, ...]
    prizes: Cards
    showing: int
    scores: tuple[float, ...]
    pot: int = 0
    history: tuple[Round, ...] = ()

    @property
    def mine(self) -> Cards:
        return self.hands[0]

    @property
    def theirs(self) -> Cards:
        """The opponent's hand; with three players, the next seat's."""
        return self.hands[1]

    @property
    def lead(self) -> float:
        """My score less the best of the others."""
        return self.scores[0] - max(self.scores[1:])

    @property
    def position(self) -> Position:
        if len(self.hands) != 2:
            raise InputError("Only two-player games have positions and an equilibrium. Use `view.hands` instead.")
        return Position(self.mine, self.theirs, self.prizes, self.showing, round(self.lead), self.pot)


Bid = int | Mapping[int, float]
"""A card, or cards with weights to draw among."""

Bot = Callable[[View], Bid]


def bare_view(rules: Rules, mine: Cards, theirs: Cards, prizes: Cards, showing: int, lead: float, pot: int) -> View:
    """A position as a view without history. The scores are the true ones unless tied prizes were discarded."""
    scored = _points_gone(rules, prizes) - pot
    scores = ((scored + lead) / 2, (scored - lead) / 2)
    return View(rules, (mine, theirs), prizes, showing, scores, pot)


@lru_cache(maxsize=1024)  # a walk makes many views in a row with the same prizes
def _points_gone(rules: Rules, prizes: Cards) -> int:
    return points_in(rules, rules.deck) - points_in(rules, prizes)


def view_of(position: Position, rules: Rules) -> View:
    """For a player whose bid depends on the position alone."""
    showing = require_showing(position)
    return bare_view(rules, position.mine, position.theirs, position.prizes, showing, position.lead, position.pot)


def their_view(view: View, showing: int) -> View:
    """What the other of two players would see, if that prize were showing."""
    history = tuple([Round(played.prize, played.bids[::-1]) for played in view.history])
    return View(view.rules, view.hands[::-1], view.prizes, showing, view.scores[::-1], view.pot, history)


def next_views(view: View, my_bid: int, their_bid: int) -> list[View]:
    """The views that the bids of two players can lead to, each as likely as the others."""
    bids = (my_bid, their_bid)
    gains, pot = settle(view.rules, bids, view.showing, view.pot)
    hands = (without(view.mine, my_bid), without(view.theirs, their_bid))
    prizes = without(view.prizes, view.showing)
    scores = (view.scores[0] + gains[0], view.scores[1] + gains[1])
    history = (*view.history, Round(view.showing, bids))
    return [View(view.rules, hands, prizes, prize, scores, pot, history) for prize in can_show(view.rules, prizes)]

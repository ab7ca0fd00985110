"""What a player is shown when it has to bid: everything public, and nothing else.

With hidden bids, the hands and the bids of a round are pairs of which only my half exists. So a bot that keeps to its
own cards plays either game unchanged, and one that reaches for the other half is told why it cannot.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from gops_solver.game.cards import Cards, without
from gops_solver.game.position import Position, require_showing
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import TIED, outcome_for, settle
from gops_solver.support.errors import InputError

Bid = int | Mapping[int, float]
"""A card, or cards with weights to draw among."""

Mix = dict[int, float]
"""The cards that a player may bid, in rising order, each with its probability above zero."""

_Mine = TypeVar("_Mine")
_SEATS = 2


def cannot_know(what: str) -> InputError:
    return InputError(
        f"It needs {what}, which a player cannot know when bids are hidden. "
        "Have it go by its own hand and bids, the prizes, the scores and the outcomes of the rounds."
    )


@dataclass(frozen=True, slots=True)
class _HalfPair(Generic[_Mine]):
    mine: _Mine
    _theirs: ClassVar[str]

    def __len__(self) -> int:
        return _SEATS

    def __getitem__(self, seat: Any) -> _Mine:
        if seat in (0, -_SEATS):
            return self.mine
        raise cannot_know(self._theirs)


@dataclass(frozen=True, slots=True)
class OwnHand(_HalfPair[Cards]):
    _theirs = "the other hand"


@dataclass(frozen=True, slots=True)
class OwnBid(_HalfPair[int]):
    outcome: int
    _theirs = "the other player's bids"


class Round(NamedTuple):
    """A finished round. In a view, the viewer's bid comes first."""

    prize: int
    bids: tuple[int, ...]

    @property
    def outcome(self) -> int:
        """1 if the first bid was highest, 0 if it tied and -1 if not. This is known even when bids are hidden."""
        bids: object = self.bids
        return bids.outcome if isinstance(bids, OwnBid) else int(outcome_for(0, self.bids))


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
        """My score less the best of the others. Between two players it is a whole number."""
        lead = self.scores[0] - max(self.scores[1:])
        return round(lead) if len(self.scores) == _SEATS else lead

    @property
    def position(self) -> Position:
        if len(self.hands) != 2:
            raise InputError("Only two-player games have positions and an equilibrium. Use `view.hands` instead.")
        return Position(self.mine, self.theirs, self.prizes, self.showing, round(self.lead), self.pot)


def view_of(position: Position, rules: Rules) -> View:
    """A position as a view without history. The scores are the true ones unless tied prizes were discarded."""
    scored = sum(rules.prizes) - sum(position.prizes) - position.pot
    scores = ((scored + position.lead) / 2, (scored - position.lead) / 2)
    hands = (position.mine, position.theirs)
    return View(rules, hands, position.prizes, require_showing(position), scores, position.pot)


@lru_cache(maxsize=2**14)  # finding a round is quicker than making one
def open_round(prize: int, bids: tuple[int, ...]) -> Round:
    # All games share these rounds, so one game's NumPy integers must not be kept.
    return Round(int(prize), tuple(map(int, bids)))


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
    prizes = rules.prizes
    scores: tuple[float, ...] = (0, 0)
    pot = 0
    history = []
    for prize, bid, outcome in seen:
        gains, pot = settle(rules, (outcome, TIED), prize + pot)  # these two compare as the bids did
        scores = (scores[0] + gains[0], scores[1] + gains[1])
        mine = without(mine, bid)
        prizes = without(prizes, prize)
        history.append(hidden_round(prize, bid, outcome))
    hands: Any = OwnHand(mine)
    return View(rules, hands, prizes, showing, scores, pot, tuple(history))


def concealed(view: View) -> View:
    """What is left of an open view when the other player's cards are taken out. It equals `hidden_view`'s."""
    hands: Any = OwnHand(view.mine)
    history = tuple(map(_concealed_round, view.history))
    return View(view.rules, hands, view.prizes, view.showing, view.scores, view.pot, history)


@lru_cache(maxsize=2**14)  # finding a round is quicker than making one
def _concealed_round(played: Round) -> Round:
    return hidden_round(played.prize, played.bids[0], played.outcome)


@cache
def hidden_round(prize: int, bid: int, outcome: int) -> Round:
    bids: Any = OwnBid(int(bid), int(outcome))
    return Round(int(prize), bids)

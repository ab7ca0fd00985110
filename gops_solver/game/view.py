"""What a player is shown when it has to bid: everything public, and nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gops_solver.errors import InputError
from gops_solver.game.cards import Cards
from gops_solver.game.position import Position, require_showing
from gops_solver.game.rules import Rules


class Round(NamedTuple):
    """A finished round. In a view, the viewer's bid comes first."""

    prize: int
    bids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class View:
    """A game in progress from one seat. `hands`, `scores` and the bids in `history` list that seat first.

    Hands and prizes are in rising order, so they say nothing of the deck's order. The prizes include the one showing.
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
    scored = rules.cards * (rules.cards + 1) // 2 - sum(prizes) - pot
    return View(rules, (mine, theirs), prizes, showing, ((scored + lead) / 2, (scored - lead) / 2), pot)


def view_of(position: Position, rules: Rules) -> View:
    """For a player whose bid depends on the position alone."""
    showing = require_showing(position)
    return bare_view(rules, position.mine, position.theirs, position.prizes, showing, position.lead, position.pot)

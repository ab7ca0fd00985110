"""What stands in a view for both hands, and for both bids of a round, when bids are hidden.

Each is a pair of which only my half exists. So a bot that keeps to its own cards plays either game unchanged, and one
that reaches for the other half is told why it cannot.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from gops_solver.game.cards import Cards
from gops_solver.support.errors import InputError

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

"""What a bot's file and a user's program have in common: a bot whose code runs in another process."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Self

from gops_solver.game.view import Bid, View
from gops_solver.players.apart.program import Program
from gops_solver.players.watching import Reads


class BotApart(ABC):
    def __init__(self, program: Program, reads: Reads) -> None:
        self.program = program
        self.reads = reads
        self.seconds = 0.0
        self._watched = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.program.close()

    def watch(self) -> None:
        """From now on, `reads` is the most that the bot may have looked at, and `seconds` the time that it has used."""
        self._watched = True

    @abstractmethod
    def __call__(self, view: View) -> Bid: ...

    def bids(self, views: Sequence[View]) -> Iterator[Bid]:
        """An error is raised in the place of the bid that failed."""
        return map(self, views)

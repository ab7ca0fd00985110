"""A bot's file as our process sees it: a bot like any other, whose code runs elsewhere."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gops_solver.game.view import Bid, View
from gops_solver.players.apart.bot_apart import BotApart
from gops_solver.players.apart.host_launch import host_launch
from gops_solver.players.apart.messages import (
    ONE_VIEW,
    VIEWS,
    WATCHED_VIEWS,
    as_question,
    from_answer,
    packed_view,
    unpacked_bid,
    unpacked_error,
)
from gops_solver.players.apart.program import Program
from gops_solver.players.oversight import Oversight
from gops_solver.players.watching import Reads
from gops_solver.support.errors import InputError

_VIEWS_PER_QUESTION = 256  # a question's answers stay far below the limit of a line

_UNREADABLE = ValueError, TypeError, KeyError, OverflowError, RecursionError
_NO_ANSWER = "Its process sent a line that is no answer. Have it write only to its own files."


@dataclass(frozen=True)
class BotFile:
    """The source is read once, so that a file that is edited during a run plays it all alike."""

    path: Path
    source: str
    attribute: str


class FileBot(BotApart):
    """The file, run afresh in a process of its own. Without a seed its random numbers are not seeded."""

    def __init__(self, file: BotFile, oversight: Oversight, seed: str | None = None) -> None:
        super().__init__(Program(str(file.path), host_launch(), oversight, shares_stdout=False), Reads.HAND)
        request = {
            "path": str(file.path),
            "source": file.source,
            "attribute": file.attribute,
            "seed": seed,
            "parent": os.getpid(),
        }
        try:
            self.positional, self.batched = self._load(request, file.path)
        except BaseException as error:
            self.close()
            if self.program.output:
                error.add_note(self.program.output)
            raise

    def __call__(self, view: View) -> Bid:
        if self._watched:
            return next(self.bids([view]))
        line = self.program.ask(as_question((ONE_VIEW, packed_view(view))))
        try:
            if line.rstrip().isdigit():
                return int(line)
            packed = from_answer(line)
            if not isinstance(packed, dict):
                return unpacked_bid(packed, view)
            error = unpacked_error(packed["error"])
        except _UNREADABLE:
            raise InputError(_NO_ANSWER) from None
        raise error

    def bids(self, views: Sequence[View]) -> Iterator[Bid]:
        """Many bids for the price of few questions."""
        for first in range(0, len(views), _VIEWS_PER_QUESTION):
            bids, error = self._ask(views[first : first + _VIEWS_PER_QUESTION])
            yield from bids
            if error:
                raise error

    def _load(self, request: dict[str, Any], path: Path) -> tuple[bool, bool]:
        """Whether the bot is positional, and whether it is batched."""
        try:
            line = self.program.ask(as_question(request))
        except InputError as ending:
            raise InputError(f"{path} could not be loaded. {ending}") from None
        try:
            positional, batched, packed_error = from_answer(line)
            error = unpacked_error(packed_error) if packed_error else None
        except _UNREADABLE:
            raise InputError(_NO_ANSWER) from None
        if error:
            raise error
        return bool(positional), bool(batched)

    def _ask(self, views: Sequence[View]) -> tuple[list[Bid], Exception | None]:
        kind = WATCHED_VIEWS if self._watched else VIEWS
        line = self.program.ask(as_question((kind, [packed_view(view) for view in views])), len(views))
        try:
            packed_bids, reads, seconds, packed_error = from_answer(line)
            self.seconds = float(seconds)
            if reads > self.reads:
                self.reads = Reads(reads)
            bids = [unpacked_bid(bid, view) for bid, view in zip(packed_bids, views, strict=not packed_error)]
            return bids, unpacked_error(packed_error) if packed_error else None
        except _UNREADABLE:
            raise InputError(_NO_ANSWER) from None

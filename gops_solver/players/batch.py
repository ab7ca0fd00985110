"""What a policy of arrays is shown: many positions at once, in the form that `Tablebase.probe` takes."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from gops_solver.game.arrays import Bools, Ints, Positions, held
from gops_solver.game.cards import to_mask
from gops_solver.game.hidden_view import SeenRound, seen_rounds
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.support.errors import InputError

_SETS_OF_CARDS = "mine", "theirs", "prizes"


class Batch:
    """Positions with a prize showing, a row for each. Hands and prizes have a column for each card, the ace first.

    An array is made when it is first read, so that a study of the policy can leave out what it never looks at.
    """

    def __init__(self, _rules: Rules, _size: int, _column: Callable[[str], Ints]) -> None:
        """`_column` gives a column of `Positions` by its name, and each round as a `SeenRound` for "history"."""
        self.rules = _rules
        self._size = _size
        self._column = _column

    def __len__(self) -> int:
        return self._size

    @cached_property
    def mine(self) -> Bools:
        return held(self._column("mine"), self.rules)

    @cached_property
    def theirs(self) -> Bools:
        return held(self._column("theirs"), self.rules)

    @cached_property
    def prizes(self) -> Bools:
        return held(self._column("prizes"), self.rules)

    @cached_property
    def showing(self) -> Ints:
        return self._column("showing")

    @cached_property
    def lead(self) -> Ints:
        return self._column("lead")

    @cached_property
    def pot(self) -> Ints:
        return self._column("pot")

    @cached_property
    def past_prizes(self) -> Ints:
        """With hidden bids: a column for each round of the game, which is 0 until that round is over."""
        return self._history[:, :, 0]

    @cached_property
    def past_bids(self) -> Ints:
        """My own, laid out as `past_prizes`."""
        return self._history[:, :, 1]

    @cached_property
    def outcomes(self) -> Ints:
        """1 for won, 0 for tied and -1 for lost, laid out as `past_prizes`."""
        return self._history[:, :, 2]

    @cached_property
    def _history(self) -> Ints:
        if not self.rules.hidden_bids:
            raise InputError("A batch holds the past rounds only when bids are hidden. Go by the position.")
        return self._column("history")

    @property
    def arrays(self) -> tuple[Bools, Bools, Bools, Ints, Ints, Ints]:
        """All six, in the order of the arguments of `Tablebase.probe`."""
        return self.mine, self.theirs, self.prizes, self.showing, self.lead, self.pot


def batch_of_views(views: Sequence[View]) -> Batch:
    return Batch(views[0].rules, len(views), partial(_column_of_views, views))


def _column_of_views(views: Sequence[View], name: str) -> Ints:
    if name == "history":
        return _seen_in(views)
    fields = [getattr(view, name) for view in views]
    if name in _SETS_OF_CARDS:
        return np.array([to_mask(cards) for cards in fields], np.int64)
    has_fractions = name == "lead" and len(views[0].hands) > 2  # two of three players can share a prize
    return np.array(fields, float if has_fractions else np.int64)


def _seen_in(views: Sequence[View]) -> Ints:
    unplayed = [SeenRound(0, 0, 0)]
    return np.array([seen_rounds(view) + unplayed * len(view.mine) for view in views], np.int64)


def batch_of_positions(positions: Positions, rules: Rules, on_read: Callable[[str], None]) -> Batch:
    def column(name: str) -> Ints:
        on_read(name)
        return np.array(getattr(positions, name), np.int64)  # a copy, which the policy is free to change

    return Batch(rules, positions.size, column)

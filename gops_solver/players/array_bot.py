"""A user's policy of arrays as a bot, and the checks on what it returns."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gops_solver.game.arrays import Ints, held
from gops_solver.game.cards import Cards
from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.batch import Batch, batch_of_views
from gops_solver.players.callables import BatchedBot
from gops_solver.players.player import IllegalBid, Mix, SoundMix, checked_mix, failure_text, is_bots_fault, mix_of
from gops_solver.support.errors import InputError, printable, quoted

Floats = NDArray[np.float64]


def batched(policy: Callable[[Batch], ArrayLike]) -> Bot:
    """Make a player of a function from a `Batch` to weights, with a row for each position and a column for each card.

    Wherever many positions are at hand, it is asked about them together.
    """
    if isinstance(policy, ArrayBot):
        return policy
    if isinstance(policy, type) or not callable(policy):
        raise InputError(f"`batched` takes a function of a batch, or an object to call, not {quoted(policy)}.")
    return ArrayBot(policy)


class ArrayBot(BatchedBot):
    def __init__(self, policy: Callable[[Batch], ArrayLike]) -> None:
        self._policy = policy
        self.__name__ = getattr(policy, "__name__", type(policy).__name__)
        self.__doc__ = policy.__doc__

    def bids(self, views: Sequence[View]) -> Iterator[Bid]:
        weights = self._weights(batch_of_views(views))
        return map(_mix, weights.tolist(), [view.mine for view in views])

    def mixes(self, batch: Batch, hands: Ints, view_at: Callable[[int], View], name: str) -> Floats:
        """As `bids`, with a view made only of a faulty row. An error is complete, and calls the player `name`.

        `hands` are the bit masks of `batch.mine`, which the policy is free to change.
        """
        try:
            weights = self._weights(batch)
        except (Exception, SystemExit) as error:
            if not is_bots_fault(error):
                raise
            cause = f"{printable(name)} failed on a batch of {len(batch):,} positions."
            raise InputError(cause, failure_text(error)) from error
        with np.errstate(over="ignore", invalid="ignore"):
            totals = weights.sum(axis=1)
        is_allowed = np.where(held(hands, batch.rules), weights >= 0, weights == 0)
        is_sound = is_allowed.all(axis=1) & (totals > 0) & np.isfinite(totals)
        for row in np.flatnonzero(~is_sound).tolist():
            _refuse(weights[row].tolist(), view_at(row), name)
        mixes: Floats = weights / totals[:, None]
        return mixes

    def _weights(self, batch: Batch) -> Floats:
        shape = (len(batch), batch.rules.cards)
        answer = self._policy(batch)
        weights = _as_numbers(answer)
        if weights is None or weights.shape != shape:
            found = f"an array of shape {weights.shape}" if weights is not None else quoted(answer)
            raise InputError(
                f"It returned {found}. Return numbers of shape {shape}, "
                "with a row for each position and a column for each card of the deck."
            )
        return weights.astype(float)


def _as_numbers(answer: Any) -> NDArray[Any] | None:
    try:
        array = np.asarray(answer)
    except ValueError:  # rows of different lengths
        return None
    return array if np.isdtype(array.dtype, ("bool", "integral", "real floating")) else None


def _mix(weights: list[float], hand: Cards) -> Mix:
    try:
        return SoundMix(checked_mix(dict(enumerate(weights, 1)), hand))
    except IllegalBid as fault:
        raise InputError(
            f"Its weights are illegal: {fault}. Return weights from 0 up that are 0 outside `batch.mine`."
        ) from None


def _refuse(weights: list[float], view: View, name: str) -> None:
    """The checks of a single bid say what is wrong with a row."""
    mix_of(lambda view: _mix(weights, view.mine), view, name)

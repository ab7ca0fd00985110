"""A caller's arrays, checked and made into `Positions`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gops_solver.game.arrays import Positions, card_masks, check_positions
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError

_SETS_OF_CARDS = "mine", "theirs", "prizes"


def _whole_numbers(given: ArrayLike, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InputError(f"The rows of `{name}` differ in length. Give a rectangular array.") from error
    if array.size and not np.isdtype(array.dtype, ("bool", "integral")):
        raise InputError(f"`{name}` holds {array.dtype} values. Give integers, or booleans for hands and prizes.")
    return array


def _masks(given: ArrayLike, name: str, rules: Rules) -> NDArray[Any]:
    array = _whole_numbers(given, name)
    has_a_column_a_card = array.ndim == 2 and array.shape[1] == rules.cards
    if has_a_column_a_card and ((array == 0) | (array == 1)).all():
        return array.astype(np.int64) @ card_masks(np.array(rules.deck))
    if array.ndim <= 1 and array.dtype != bool and ((array >= 0) & (array < 1 << MAX_CARDS)).all():
        return array
    raise InputError(
        f"Give `{name}` as booleans of shape (positions, {rules.cards}), "
        "or as one bit mask a position (bit 0 is the ace)."
    )


def as_positions(given: Sequence[ArrayLike], rules: Rules) -> Positions:
    """`given` has an array for each column of `Positions`, or a single number that holds for every row."""
    columns = [
        _masks(column, name, rules) if name in _SETS_OF_CARDS else _whole_numbers(column, name)
        for name, column in zip(Positions._fields, given, strict=True)
    ]
    shapes = {column.shape for column in columns if column.ndim}
    if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
        raise InputError(f"The arrays describe different numbers of positions: {sorted(shapes)}. Make them equal.")
    positions = Positions(*(np.atleast_1d(column).astype(np.int64) for column in np.broadcast_arrays(*columns)))
    check_positions(positions, rules)
    return positions

"""Many positions at once, as NumPy arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gops_solver.errors import InputError
from gops_solver.game.arrays import Ints
from gops_solver.game.cards import MAX_CARDS, from_mask
from gops_solver.game.position import MAX_LEAD, MAX_POT, Position, check_position
from gops_solver.game.rules import Rules, can_show, has_pot
from gops_solver.game.scoring import settle_duel
from gops_solver.matrix.certificate import ROUNDING
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import solve_games
from gops_solver.matrix.jit import kernel
from gops_solver.matrix.lanes import Array
from gops_solver.solver.stakes import purse_key
from gops_solver.tablebase.answers import Probes, Strategy
from gops_solver.tablebase.lookup import MINE, THEIRS, Values, position_columns, read_matrices

_AT_ONCE = 16_384  # positions whose matrices are held together


class Batch(NamedTuple):
    mine: Ints
    theirs: Ints
    prizes: Ints
    showing: Ints
    lead: Ints
    pot: Ints


def _whole_numbers(given: ArrayLike, name: str) -> Any:
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InputError(f"The rows of `{name}` differ in length. Give a rectangular array.") from error
    if array.size and array.dtype.kind not in "biu":
        raise InputError(f"`{name}` holds {array.dtype} values. Give integers, or booleans for hands and prizes.")
    return array


def _masks(given: ArrayLike, name: str, rules: Rules) -> Any:
    array = _whole_numbers(given, name)
    if array.ndim == 2 and array.shape[1] == rules.cards and ((array == 0) | (array == 1)).all():
        return array.astype(np.int64) @ (1 << np.arange(rules.cards))
    if array.ndim <= 1 and array.dtype != bool and ((array >= 0) & (array < 1 << MAX_CARDS)).all():
        return array
    raise InputError(
        f"Give `{name}` as booleans of shape (positions, {rules.cards}), "
        "or as one bit mask a position (bit 0 is the ace)."
    )


def position_at(batch: Batch, row: int) -> Position:
    mine, theirs, prizes, showing, lead, pot = (int(column[row]) for column in batch)
    return Position(from_mask(mine), from_mask(theirs), from_mask(prizes), showing, lead, pot)


def as_batch(rules: Rules, sets: Sequence[ArrayLike], numbers: Sequence[ArrayLike]) -> Batch:
    """Check a caller's arrays: the hands and prizes, then the prize showing, the lead and the pot."""
    columns = [_masks(given, name, rules) for given, name in zip(sets, Batch._fields[:3], strict=True)]
    columns += [_whole_numbers(given, name) for given, name in zip(numbers, Batch._fields[3:], strict=True)]
    lengths = {column.shape for column in columns} - {()}
    if len(lengths) > 1 or any(len(shape) > 1 for shape in lengths):
        raise InputError(f"The arrays describe different numbers of positions: {sorted(lengths)}. Make them equal.")
    batch = Batch(*(np.atleast_1d(column).astype(np.int64) for column in np.broadcast_arrays(*columns)))

    sizes, (sets_seen, which) = np.bitwise_count(batch.prizes), np.unique(batch.prizes, return_inverse=True)
    allowed = np.zeros((len(sets_seen), MAX_CARDS + 2), bool)
    for row, prizes in enumerate(sets_seen.tolist()):
        allowed[row, can_show(rules, from_mask(prizes))] = True
    sound = (
        (np.bitwise_count(batch.mine) == sizes)
        & (np.bitwise_count(batch.theirs) == sizes)
        & ((batch.mine | batch.theirs | batch.prizes) >> rules.cards == 0)
        & allowed[which, batch.showing.clip(0, MAX_CARDS + 1)]
        & (batch.lead.clip(-MAX_LEAD, MAX_LEAD) == batch.lead)
        & (batch.pot.clip(0, MAX_POT * has_pot(rules)) == batch.pot)
    )
    for row in np.flatnonzero(~sound)[:1]:  # the rule book says what is wrong with it
        try:
            check_position(position_at(batch, row), rules)
        except InputError as error:
            raise error.within(f"Position {row}: ") from error
    return batch


@kernel
def _spread(hands: Array, by_place: Array, rows: Array, by_card: Array) -> None:
    for at, row in enumerate(rows):
        place = 0
        for card in range(by_card.shape[1]):
            if hands[at] >> card & 1:
                by_card[row, card] = by_place[at, place]
                place += 1


def _read_all(tables: Sequence[Values], rules: Rules, purses: Ints, positions: Ints, out: Floats) -> float:
    """Fill `out` from the first table that holds each position; the rest have a NaN. The purses are sorted."""
    bound = 0.0
    out[:, 0, 0] = np.nan
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(purses)) + 1).tolist(), len(purses)]):
        left, some = int(purses[first]) >> 16, slice(first, last)
        if tables:
            bound = max(bound, read_matrices(tables[0], rules, left, positions[some], out[some]) or 0.0)
    missing = np.flatnonzero(np.isnan(out.sum(axis=(1, 2)))) if len(tables) > 1 else ()
    if len(missing):
        others = out[missing]
        bound = max(bound, _read_all(tables[1:], rules, purses[missing], positions[missing], others))
        out[missing] = others
    return bound


def probe_batch(batch: Batch, rules: Rules, tables: Sequence[Values]) -> Probes:
    """A position that no table holds gets a NaN for its value."""
    shape, sizes = (len(batch.mine), rules.cards), np.bitwise_count(batch.prizes)
    values, mine, theirs, bid_values = np.empty(shape[0]), np.zeros(shape), np.zeros(shape), np.full(shape, np.nan)
    purses = purse_key(batch.prizes ^ 1 << (batch.showing - 1), settle_duel(rules, 0, batch.showing, batch.pot)[1])
    columns = position_columns(rules, batch.mine, batch.theirs, batch.lead, batch.showing, batch.pot)
    order, bound = purses.argsort(), 0.0
    for k in np.unique(sizes).tolist():
        layer = order[sizes[order] == k]
        for rows in np.split(layer, range(_AT_ONCE, len(layer), _AT_ONCE)):
            positions = columns[rows]
            matrices = np.zeros((len(rows), k, k))
            inherited = _read_all(tables, rules, purses[rows], positions, matrices)
            missing = np.isnan(matrices.sum(axis=(1, 2)))
            matrices[missing] = 0
            solved = solve_games(matrices)
            values[rows] = np.where(missing, np.nan, solved.values)
            bound = max(bound, inherited + solved.gaps.max() + ROUNDING)
            hands = positions[:, MINE].copy(), positions[:, THEIRS].copy()
            _spread(hands[0], solved.row_mixes, rows, mine)
            _spread(hands[1], solved.column_mixes, rows, theirs)
            _spread(hands[0], np.einsum("gij,gj->gi", matrices, solved.column_mixes), rows, bid_values)
    return Probes(values, mine, theirs, bid_values, float(bound))


def game_by_game(batch: Batch, rows: Ints) -> Iterator[int]:
    """The rows, each followed by those whose cards are among its own, since its subgame may hold them."""
    rows = rows[np.argsort(-np.bitwise_count(batch.prizes[rows]).astype(int), kind="stable")]

    def among(cards: Ints, root_cards: Ints) -> Any:
        return cards[rows] & ~root_cards[rows[0]] == 0

    while len(rows):
        same_seats = among(batch.mine, batch.mine) & among(batch.theirs, batch.theirs)
        other_seats = among(batch.mine, batch.theirs) & among(batch.theirs, batch.mine)
        follows = among(batch.prizes, batch.prizes) & (same_seats | other_seats)
        yield from rows[follows].tolist()
        rows = rows[~follows]


def with_answers(probes: Probes, rows: Iterable[int], answer: Callable[[int], Strategy]) -> Probes:
    """Fill in some rows, one position at a time."""
    bound = probes.error_bound
    for row in rows:
        found = answer(row)
        probes.values[row], bound = found.value, max(bound, found.error_bound)
        for name in ("mine", "theirs", "bid_values"):
            for card, figure in getattr(found, name).items():
                getattr(probes, name)[row, card - 1] = figure
    return replace(probes, error_bound=bound)

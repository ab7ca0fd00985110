"""The tablebase: what can be asked of the equilibrium. `sources.py` decides where the answers come from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gops_solver.game.arrays import Bools, Ints, Positions, card_masks, checked_positions
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.position import Position, check_position, require_showing
from gops_solver.game.rules import Rules, check_open_bids
from gops_solver.game.scoring import counted_lead, payoff
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import solve_games
from gops_solver.matrix.jit import kernel
from gops_solver.matrix.lanes import Array
from gops_solver.solver.stakes import rounding_in
from gops_solver.support.errors import InputError
from gops_solver.support.machine import job_count
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.answers import (
    Opening,
    PayoffMatrix,
    Probes,
    Strategy,
    first_moves,
    opening_of,
    solved_strategy,
)
from gops_solver.tablebase.cache import CachePath, cache_folder
from gops_solver.tablebase.lookup import Lookup
from gops_solver.tablebase.solve import UNASKED_SECONDS
from gops_solver.tablebase.sources import Sources

_SETS_OF_CARDS = "mine", "theirs", "prizes"


@dataclass(frozen=True, eq=False)
class Equilibria:
    """Of positions with equally many cards, one a row. Mixes and matrices go by a card's place in its hand."""

    values: Floats
    mine: Floats
    theirs: Floats
    matrices: Floats
    errors: Floats
    """The error bound of each row, or the typical error of an approximate one."""
    approximate: Bools

    @property
    def error_bound(self) -> float:
        return math.inf if self.approximate.any() else float(self.errors.max(initial=0))

    @property
    def my_bid_values(self) -> Floats:
        """What each of my bids is worth against their mix."""
        values: Floats = np.einsum("gij,gj->gi", self.matrices, self.theirs)
        return values

    @property
    def their_bid_values(self) -> Floats:
        """What each of their bids is worth to me, against my mix."""
        values: Floats = np.einsum("gij,gi->gj", self.matrices, self.mine)
        return values

    def take(self, rows: Ints) -> "Equilibria":
        return Equilibria(*(column[rows] for column in vars(self).values()))


class Tablebase:
    """The equilibrium under one set of rules. Safe to share between threads, to pickle, and to use after a fork.

    Work that is estimated to take more than `max_seconds` is not started: `NotSolved` says what to run.
    """

    def __init__(
        self, rules: Rules = Rules(), cache: CachePath = None, *, jobs: int | None = None, progress: Progress = silent
    ) -> None:
        check_open_bids(rules, "A table of positions")
        self.rules = rules
        self.sources = Sources(rules, cache_folder(cache), None if jobs is None else job_count(jobs), progress)

    @property
    def stored(self) -> bool:
        """Whether a finished table holds the whole game. A larger deck's table may, and a trimmed one does not."""
        return self.sources.stored

    def require(self, *, max_seconds: float = UNASKED_SECONDS) -> None:
        """Solve and store the whole game, unless a table holds it already.

        A trimmed table is never filled. It serves if the end of a game can be solved within `max_seconds`.
        """
        self.sources.way_to_games(1, self.rules.cards, max_seconds).solve()

    def games_in_step(self) -> int | None:
        """How many games can be played side by side with each one's subgame kept. None means any number."""
        return self.sources.games_in_step()

    def strategy(self, position: Position, *, max_seconds: float = UNASKED_SECONDS) -> Strategy:
        """Both mixes, the value and what each bid is worth, for a position with a prize showing."""
        check_position(position, self.rules)
        require_showing(position)
        [lookup] = self.sources.look_up([Positions.of(position, self.rules)], max_seconds, use_memo=True)
        return solved_strategy(
            position, self.rules, PayoffMatrix(lookup.matrices[0], lookup.errors.item()), lookup.sources[0]
        )

    def value(self, position: Position, *, max_seconds: float = UNASKED_SECONDS) -> float:
        """The value of any position: also between rounds, and when the game is over."""
        check_position(position, self.rules)
        if not position.prizes:
            return float(payoff(self.rules, counted_lead(self.rules, position.lead)))
        shown = Positions.of(position, self.rules)
        if position.showing is None:
            shown, _ = shown.turned_up(self.rules)
        [lookup] = self.sources.look_up([shown], max_seconds, use_memo=True)
        return float(_solved(lookup).values.mean()) + 0.0  # never -0.0

    def opening(self, *, max_seconds: float = UNASKED_SECONDS) -> Opening:
        """The first move. Unless it is stored or ships with the package, this solves and stores the game."""
        self.sources.way_to_opening(max_seconds).solve()
        return opening_of(self.rules, [self.strategy(position) for position in first_moves(self.rules)])

    def probe(
        self,
        mine: ArrayLike,
        theirs: ArrayLike,
        prizes: ArrayLike,
        showing: ArrayLike,
        lead: ArrayLike = 0,
        pot: ArrayLike = 0,
        *,
        max_seconds: float = UNASKED_SECONDS,
    ) -> Probes:
        """`strategy` for many positions. Hands and prizes are booleans [position, card], or bit masks.

        The columns of `prizes` are those of `rules.prizes`, and `showing` names a prize by its value.

        Those that no table holds are solved one by one, together, or with the whole game: whichever is quickest.
        """
        positions = _as_positions((mine, theirs, prizes, showing, lead, pot), self.rules)
        sizes = np.bitwise_count(positions.prizes)
        rows_by_size = [np.flatnonzero(sizes == size) for size in np.unique(sizes)[::-1]]
        parts = [positions.take(rows) for rows in rows_by_size]
        lookups = self.sources.look_up(parts, max_seconds, use_memo=False)

        values = np.empty(positions.size)
        my_mixes = np.zeros((positions.size, self.rules.cards))
        their_mixes = np.zeros_like(my_mixes)
        bid_values = np.full_like(my_mixes, np.nan)
        error_bound = 0.0
        for rows, part, solved in zip(rows_by_size, parts, map(_solved, lookups), strict=True):
            values[rows] = solved.values
            _spread(part.mine, solved.mine, rows, my_mixes)
            _spread(part.theirs, solved.theirs, rows, their_mixes)
            _spread(part.mine, solved.my_bid_values, rows, bid_values)
            error_bound = max(error_bound, solved.error_bound)
        return Probes(values, my_mixes, their_mixes, bid_values, error_bound)

    def equilibria(self, positions: Positions, *, max_seconds: float = UNASKED_SECONDS) -> Equilibria:
        """For one or more positions that are known to be legal, with equally many cards and a prize showing."""
        [found] = self.equilibria_by_round([positions], max_seconds=max_seconds)
        return found

    def equilibria_by_round(
        self, rounds: Sequence[Positions], *, max_seconds: float = UNASKED_SECONDS, use_memo: bool = False
    ) -> list[Equilibria]:
        """`equilibria` for each of several hand sizes, the largest first, under one plan."""
        distinct = [positions.with_counted_lead(self.rules).distinct() for positions in rounds]
        lookups = self.sources.look_up([positions for positions, _ in distinct], max_seconds, use_memo=use_memo)
        return [_solved(lookup).take(places) for lookup, (_, places) in zip(lookups, distinct, strict=True)]

    def close(self) -> None:
        """Let go of the kept subgames, and of the tables' files, which Windows cannot remove while they are open.

        Asking opens the files again.
        """
        self.sources.close()


def _solved(lookup: Lookup) -> Equilibria:
    solved = solve_games(lookup.matrices)
    approximate = lookup.sources == "approximate"
    errors = np.where(approximate, lookup.errors, lookup.errors + solved.gaps + rounding_in(lookup.rules))
    return Equilibria(solved.values, solved.row_mixes, solved.column_mixes, lookup.matrices, errors, approximate)


@kernel
def _spread(hands: Array, by_place: Array, rows: Array, by_card: Array) -> None:
    """Copy figures that go by a card's place in its hand to these rows of an array with a column for every card."""
    for at, row in enumerate(rows):
        place = 0
        for card in range(by_card.shape[1]):
            if hands[at] >> card & 1:
                by_card[row, card] = by_place[at, place]
                place += 1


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


def _as_positions(given: Sequence[ArrayLike], rules: Rules) -> Positions:
    """`given` has an array for each column of `Positions`, or a single number that holds for every row."""
    columns = [
        _masks(column, name, rules) if name in _SETS_OF_CARDS else _whole_numbers(column, name)
        for name, column in zip(Positions._fields, given, strict=True)
    ]
    shapes = {column.shape for column in columns if column.ndim}
    if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
        raise InputError(f"The arrays describe different numbers of positions: {sorted(shapes)}. Make them equal.")
    positions = Positions(*(np.atleast_1d(column).astype(np.int64) for column in np.broadcast_arrays(*columns)))
    return checked_positions(positions, rules)

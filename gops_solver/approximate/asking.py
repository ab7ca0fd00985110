"""Exact answers where they are at hand or quick, and a model's for the rest of a real game."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gops_solver.approximate.model import measured_errors, read_model, shipped_path, typical_error
from gops_solver.game.arrays import Positions
from gops_solver.game.position import Position, check_position, require_showing
from gops_solver.game.rules import Rules, solved_as
from gops_solver.game.verdict import Verdict
from gops_solver.support.errors import NotSolved
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.answers import PayoffMatrix, Strategy, solved_strategy, written_answer
from gops_solver.tablebase.approximated import LARGEST_ENDING, check_approximable, has_model, is_modelled, no_model_text
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.lookup import Lookup
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS


@dataclass(frozen=True, eq=False)
class ApproximateStrategy(Verdict):
    """The exact equilibrium of an estimated matrix. The fields mean what those of `Strategy` do."""

    position: Position
    rules: Rules
    value: float
    mine: dict[int, float]
    theirs: dict[int, float]
    bid_values: dict[int, float]
    matrix: NDArray[np.float64]
    typical_error: float
    """The mean error of what a bid is worth, measured over positions with this many cards. It bounds nothing."""
    error_is_estimated: bool = False
    """Whether hands this large take too long to solve, so that `typical_error` is that of smaller ones."""
    error_bound: None = None
    source: Literal["approximate"] = "approximate"

    def as_dict(self) -> dict[str, Any]:
        """The answer as `gops strategy --approximate --json` prints it."""
        errors = {"typical_error": self.typical_error, "error_is_estimated": self.error_is_estimated}
        return written_answer(self) | errors

    def _is_sure(self, result: int) -> bool:
        """An estimate proves nothing."""
        return False


Answer = Strategy | ApproximateStrategy


def approximate_strategy(
    position: Position,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    max_seconds: float = UNASKED_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Answer:
    """`Tablebase.strategy`, but an `ApproximateStrategy` for an early position that a model serves and no table holds.

    An early position that no game comes to is refused. Any other is solved exactly, or refused if that is estimated to
    take more than `max_seconds`.
    """
    tablebase = approximating(rules, cache, jobs=jobs, progress=progress)
    check_position(position, rules)
    require_showing(position)
    check_approximable(rules, len(position.prizes))
    try:
        [lookup] = tablebase.sources.look_up([Positions.of(position, rules)], max_seconds, use_memo=True)
    except NotSolved as refusal:
        if has_model(rules):
            raise
        raise refusal.within(f"{no_model_text(rules)} ") from None

    [matrix], [error], [source] = lookup.matrices, lookup.errors.tolist(), lookup.sources
    if source != "approximate":
        return solved_strategy(position, rules, PayoffMatrix(matrix, error), source)
    solved = solved_strategy(position, rules, PayoffMatrix(matrix, error_bound=math.inf), "solved")  # for its mixes
    return ApproximateStrategy(
        position,
        rules,
        value=solved.value,
        mine=solved.mine,
        theirs=solved.theirs,
        bid_values=solved.bid_values,
        matrix=matrix,
        typical_error=error,
        error_is_estimated=len(position.prizes) not in measured_errors(rules),
    )


def approximating(
    rules: Rules,
    cache: CachePath = None,
    *,
    read_tables: bool = True,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Tablebase:
    """A tablebase for `equilibria` that has the shipped model among its sources, if these rules have one.

    Without `read_tables`, it answers as with an empty cache, whatever is stored.
    """
    tablebase = Tablebase(rules, cache, jobs=jobs, progress=progress)
    if has_model(rules):
        tablebase.sources.add_model(partial(_read_model, solved_as(rules)), read_tables)
    return tablebase


def _read_model(rules: Rules, lookup: Lookup) -> None:
    if lookup.hand_size <= LARGEST_ENDING:
        return
    rows = lookup.missing[[is_modelled(lookup.positions.at(row, rules), rules) for row in lookup.missing]]
    if rows.size:
        matrices = read_model(shipped_path(rules)).matrices(lookup.positions.take(rows), rules)
        lookup.fill(rows, matrices, typical_error(rules, lookup.hand_size))

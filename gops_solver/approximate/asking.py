"""Exact answers where they are at hand or quick, and a model's for the rest of a real game."""

import math

from gops_solver.approximate.answers import Answer, ApproximateStrategy
from gops_solver.approximate.model_file import shipped_model
from gops_solver.game.arrays import Positions
from gops_solver.game.position import Position, check_position, require_showing, turn_up
from gops_solver.game.rules import Rules, can_show, solved_as
from gops_solver.support.errors import NotSolved
from gops_solver.support.forks import delays_forks
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.answers import PayoffMatrix
from gops_solver.tablebase.approximated import has_model, is_modelled, why_unreal
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.equilibria import solved_strategy
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS


def approximate_strategy(
    position: Position,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    max_seconds: float = UNASKED_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Answer:
    """`Tablebase.strategy`, but an `ApproximateStrategy` where no table holds an early position of a 13-card game.

    Any other position is solved exactly, or refused if that is estimated to take more than `max_seconds`.
    """
    return Approximator(rules, cache, jobs=jobs, progress=progress).answer(position, max_seconds)


def modelled_strategy(position: Position, rules: Rules) -> ApproximateStrategy:
    """For a position that `is_modelled`."""
    model = shipped_model(solved_as(rules))
    [matrix] = model.matrices(Positions.of(position))
    solved = solved_strategy(position, PayoffMatrix(matrix, error_bound=math.inf), "solved")  # only its mixes are used
    return ApproximateStrategy(
        position,
        value=solved.value,
        mine=solved.mine,
        theirs=solved.theirs,
        bid_values=solved.bid_values,
        matrix=matrix,
        typical_error=model.typical_errors[len(position.prizes)],
    )


def unmodelled(refusal: NotSolved, position: Position, rules: Rules) -> NotSolved:
    """The refusal of a position that the approximation was asked for, with why it does not serve."""
    if not has_model(rules):
        return refusal.within(f"No approximation is shipped for {rules}. ")
    reason = why_unreal(position, rules)
    return refusal.within(f"{reason} ") if reason else refusal


class Approximator(Tablebase):
    @delays_forks
    def answer(self, position: Position, max_seconds: float) -> Answer:
        check_position(position, self.rules)
        require_showing(position)
        if is_modelled(position, self.rules) and not self._known(position):
            return modelled_strategy(position, self.rules)
        try:
            return self.strategy(position, max_seconds=max_seconds)
        except NotSolved as refusal:
            raise unmodelled(refusal, position, self.rules) from None

    def value_before_prize(self, position: Position, max_seconds: float) -> float:
        if not is_modelled(position, self.rules):
            return self.value(position, max_seconds=max_seconds)
        shown = [turn_up(position, prize) for prize in can_show(self.rules, position.prizes)]
        return sum(self.answer(one, max_seconds).value for one in shown) / len(shown)

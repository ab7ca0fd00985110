"""`solve` and `estimate`, which choose the solver by the rules."""

from gops_solver.game.rules import Rules, check_rules
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, silent
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.estimate import Estimate
from gops_solver.tablebase.estimate import estimate as estimate_table
from gops_solver.tablebase.solve import Solution
from gops_solver.tablebase.solve import solve as solve_table


def _check_options(rules: Rules, tolerance: float | None, **for_tables: object) -> None:
    check_rules(rules)
    if tolerance is not None and not rules.hidden_bids:
        cause = Phrase("{} is for hidden bids only: the open game is solved exactly.", Option("tolerance"))
        raise InputError(cause, "Leave it out.")
    for name, value in for_tables.items():
        if value is not None and rules.hidden_bids:
            raise InputError(
                Phrase("{} is for open bids only, and here they are hidden.", Option(name)), "Leave it out."
            )


def estimate(
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    jobs: int | None = None,
    memory: int | None = None,
    keep: int | None = None,
    tolerance: float | None = None,
) -> Estimate:
    """What `solve` would take. `memory` is a budget in bytes; a game that cannot be solved within it is refused."""
    _check_options(rules, tolerance, keep=keep)
    if not rules.hidden_bids:
        return estimate_table(rules, cache, jobs=jobs, memory=memory, keep=keep)
    from gops_solver.hidden.estimate import estimate_hidden

    return estimate_hidden(rules, cache, tolerance, jobs, memory)


def solve(
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    jobs: int | None = None,
    memory: int | None = None,
    scheduler: str | None = None,
    keep: int | None = None,
    tolerance: float | None = None,
    progress: Progress = silent,
) -> Solution:
    """Solve the game and store its table. What is stored already is checked and kept, and what is damaged rebuilt.

    `memory` is a budget in bytes, and `scheduler` the address of a Dask scheduler to use in place of threads.
    With `keep`, the table holds only what answers positions with so many cards a hand or more, and the rest of a
    stored table is removed. Without it the table is made whole, but a long refill of a trimmed one needs `keep=1`.

    With hidden bids it stores a strategy instead, whose exploitability is at most `tolerance` (1e-4).
    """
    _check_options(rules, tolerance, keep=keep, scheduler=scheduler)
    if not rules.hidden_bids:
        return solve_table(rules, cache, jobs=jobs, memory=memory, scheduler=scheduler, keep=keep, progress=progress)
    from gops_solver.hidden.solve import solve_hidden

    return solve_hidden(rules, cache, tolerance=tolerance, jobs=jobs, memory=memory, progress=progress)

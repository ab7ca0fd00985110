"""Work on the branches under the first bids, on threads if the tree is large enough to repay them.

Branches share nothing that is written, so the number of threads does not change a single bit of a result.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from gops_solver.game.rules import Rules
from gops_solver.hidden.size import tree_size
from gops_solver.solver.shard import Tick
from gops_solver.solver.threads import run_on_threads
from gops_solver.support.machine import job_count

SEQUENCES_FOR_THREADS = 1_000_000
"""A pass over a smaller tree is over in about the time that it takes to start them."""

Part = TypeVar("Part")
Result = TypeVar("Result")


def useful_jobs(rules: Rules, jobs: int | None) -> int:
    jobs = job_count(jobs)
    size = tree_size(rules)
    return min(jobs, size.first_bids) if size.sequences >= SEQUENCES_FOR_THREADS else 1


class Workers:
    def __init__(self, rules: Rules, jobs: int | None, heartbeat: Callable[[], None]) -> None:
        """`heartbeat` is called now and then during long work, and may raise to stop it."""
        self._jobs = useful_jobs(rules, jobs)
        self._heartbeat = heartbeat

    def map(self, work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
        if self._jobs == 1:
            self._heartbeat()
            return [work(part) for part in parts]
        results = {}

        def task(place: int, tick: Tick) -> None:
            results[place] = work(parts[place])

        tasks = [partial(task, place) for place in range(len(parts))]
        run_on_threads(self._jobs, tasks, report=lambda states: self._heartbeat(), task_done=lambda place: None)
        return [results[place] for place in range(len(parts))]

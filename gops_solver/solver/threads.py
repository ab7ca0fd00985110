"""Run a layer's shards on threads, while the calling thread reports progress and listens for Ctrl-C."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial

from gops_solver.solver.shard import Tick
from gops_solver.support.errors import Cancelled

Task = Callable[[Tick], None]

Report = Callable[[int], None]
"""Told how many states the tasks have finished so far."""

TaskDone = Callable[[int], None]
"""Told the place of a task that has finished, one call at a time."""

REPORT_SECONDS = 0.2
_PATIENCE_SECONDS = 1.0  # for threads to stop; one that is still compiling ends at its first tick


def _in_background(work: Callable[[], None]) -> Future[None]:
    """The threads of a `ThreadPoolExecutor` would keep the process from exiting until their kernels return."""
    ended: Future[None] = Future()

    def run() -> None:
        work()
        ended.set_result(None)

    threading.Thread(target=run, daemon=True).start()
    return ended


class _TaskQueue:
    """The tasks that the threads share, and what has come of them."""

    def __init__(self, tasks: Sequence[Task], task_done: TaskDone) -> None:
        self.stop = threading.Event()
        self.errors: list[BaseException] = []
        self._tasks = tasks
        self._task_done = task_done
        self._one_at_a_time = threading.Lock()
        self._waiting = iter(range(len(tasks)))
        self._states_by_task = [0] * len(tasks)  # so that no two threads add to one number

    @property
    def states_done(self) -> int:
        return sum(self._states_by_task)

    def work(self) -> None:
        """Run tasks until none is left, or until any thread has failed."""
        try:
            while (place := self._next_place()) is not None:
                self._tasks[place](partial(self._tick, place))
                with self._one_at_a_time:
                    if not self.stop.is_set():
                        self._task_done(place)
        except BaseException as error:
            self.errors.append(error)
            self.stop.set()

    def _next_place(self) -> int | None:
        with self._one_at_a_time:
            return None if self.stop.is_set() else next(self._waiting, None)

    def _tick(self, place: int, states: int) -> None:
        if self.stop.is_set():
            raise Cancelled("The solve was stopped.")
        self._states_by_task[place] += states


def run_on_threads(jobs: int, tasks: Sequence[Task], report: Report, task_done: TaskDone) -> None:
    """The first exception, from a task or from either callback, stops every task."""
    queue = _TaskQueue(tasks, task_done)
    workers = []
    try:
        for _ in range(min(jobs, len(tasks))):
            workers.append(_in_background(queue.work))
        while wait(workers, REPORT_SECONDS).not_done:
            report(queue.states_done)
    finally:
        queue.stop.set()
        wait(workers, _PATIENCE_SECONDS)
    if queue.errors:
        raise queue.errors[0]
    report(queue.states_done)

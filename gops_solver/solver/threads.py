"""Run a layer's shards on threads, while the calling thread reports progress and listens for Ctrl-C."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial

from gops_solver.errors import Cancelled
from gops_solver.forks import delays_forks, forks_allowed, let_forks_pass
from gops_solver.solver.shard import Tick

Task = Callable[[Tick], None]

BEAT = 0.2  # seconds between reports
_PATIENCE = 1.0  # for threads to stop; one that is still compiling ends at its first tick


def _in_background(work: Callable[[], None]) -> Future[None]:
    """The threads of a `ThreadPoolExecutor` would keep the process from exiting until their kernels return."""
    ended: Future[None] = Future()

    def run() -> None:
        work()
        ended.set_result(None)

    threading.Thread(target=run, daemon=True).start()
    return ended


def run_on_threads(
    tasks: Sequence[Task], jobs: int, report: Callable[[int], None], task_done: Callable[[int], None]
) -> None:
    """`report` gets the states finished so far, and `task_done` the place of each finished task, one call at a time.

    The first exception, from a task or from either of these, stops every task.
    """
    stop = threading.Event()
    one_at_a_time = threading.Lock()
    waiting = iter(range(len(tasks)))
    done = [0] * len(tasks)
    errors: list[BaseException] = []

    def tick(at: int, states: int) -> None:
        let_forks_pass()
        if stop.is_set():
            raise Cancelled("The solve was stopped.")
        done[at] += states

    def next_task() -> int | None:
        with one_at_a_time:
            return None if stop.is_set() else next(waiting, None)

    @delays_forks
    def take_tasks() -> None:
        try:
            while (at := next_task()) is not None:
                tasks[at](partial(tick, at))
                with one_at_a_time:
                    if not stop.is_set():
                        task_done(at)
        except BaseException as error:
            errors.append(error)
            stop.set()

    workers = []
    with forks_allowed():
        try:
            for _ in range(min(jobs, len(tasks))):
                workers.append(_in_background(take_tasks))
            while wait(workers, BEAT).not_done:
                report(sum(done))
        finally:
            stop.set()
            wait(workers, _PATIENCE)
        if errors:
            raise errors[0]
        report(sum(done))

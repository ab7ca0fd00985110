"""Run a layer's shards on threads, while the calling thread reports progress and listens for Ctrl-C."""

import threading
from collections.abc import Callable, Sequence

from gops_solver.errors import Cancelled
from gops_solver.solver.shard import Tick

Task = Callable[[Tick], None]

BEAT = 0.2  # seconds between reports
_PATIENCE = 1.0  # for threads to stop; one that is still compiling ends at its first tick


def run_on_threads(
    tasks: Sequence[Task], jobs: int, report: Callable[[int], None], task_done: Callable[[int], None]
) -> None:
    """`report` gets the states finished so far, and `task_done` the place of each finished task, one call at a time.

    The first exception, from a task or from either of these, stops every task.
    """
    one_at_a_time = threading.Lock()
    stop, finished = threading.Event(), threading.Event()
    done, errors = [0] * len(tasks), list[BaseException]()

    def attempt(at: int) -> None:
        def tick(states: int) -> None:
            if stop.is_set():
                raise Cancelled("The solve was stopped.")
            done[at] += states

        # After an exception joblib would return at once and leave its other threads running, so it sees none.
        try:
            tick(0)
            tasks[at](tick)
            with one_at_a_time:
                tick(0)
                task_done(at)
        except BaseException as error:
            errors.append(error)
            stop.set()

    def run_all() -> None:
        try:
            if min(jobs, len(tasks)) <= 1:
                for at in range(len(tasks)):
                    attempt(at)
            else:
                from joblib import Parallel, delayed

                Parallel(jobs, backend="threading", batch_size=1)(delayed(attempt)(at) for at in range(len(tasks)))
        except BaseException as error:
            errors.append(error)
        finally:
            finished.set()

    threading.Thread(target=run_all, daemon=True).start()
    try:
        while not finished.wait(BEAT):
            report(sum(done))
    finally:
        stop.set()
        finished.wait(_PATIENCE)
    if errors:
        raise errors[0]
    report(sum(done))

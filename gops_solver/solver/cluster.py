"""Run a layer's shards on a Dask cluster. Only paths and numbers travel; values go through the shared folder."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gops_solver.solver.threads import Report, Task, TaskDone
from gops_solver.support.errors import GopsError, InputError, quoted
from gops_solver.support.quantities import counted
from gops_solver.support.remedies import Option, Phrase

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_POLL_SECONDS = 0.05
_RETRIES = 2


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            Phrase("{} needs Dask.", Option("scheduler")), 'In the checkout, run: pip install ".[cluster]"'
        ) from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {quoted(address)}. Start one with `dask scheduler`, and give its address."
        ) from error
    with client:
        yield client


def _run_and_count(task: Task) -> int:
    """Runs on a worker, whose ticks cannot reach us. It returns the states that they told of."""
    ticks: list[int] = []
    task(ticks.append)
    return sum(ticks)


def _states_of(future: Any) -> int:
    from distributed import KilledWorker

    remedy = "The finished shards are kept: see the workers' logs, then run the same command again."
    try:
        return int(future.result())
    except KilledWorker as error:
        raise GopsError(f"One shard keeps killing its workers, perhaps for lack of memory. {remedy}") from error
    except GopsError:
        raise
    except Exception as error:
        raise GopsError(f"A shard failed on the cluster ({error!r}). {remedy}") from error


def _workers(client: Any) -> list[dict[str, Any]]:
    try:
        client.nthreads()  # `scheduler_info` would hide that nobody answers
        return list(client.scheduler_info(n_workers=-1)["workers"].values())
    except Exception as error:
        raise GopsError("The scheduler went away. Start it again, and run the same command to go on.") from error


class _StallWatch:
    """Dask pauses a worker at 80% of its memory limit. It then starts no shard, and keeps those that it was given."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._told = False
        self.work_seen = time.monotonic()

    def check(self) -> None:
        workers = _workers(self._client)
        paused = sum(worker["status"] == "paused" for worker in workers)
        if paused and not self._told:
            self._told = True
            logging.getLogger(__name__).warning("Dask has paused a worker that is near its memory limit.")
        if any(worker["metrics"]["task_counts"].get("executing") for worker in workers):
            self.work_seen = time.monotonic()
        if time.monotonic() - self.work_seen <= NO_WORKER_SECONDS:
            return
        if paused:
            raise GopsError(
                f"No shard has run for {NO_WORKER_SECONDS} seconds, and Dask has paused {counted(paused, 'worker')} "
                "for lack of memory. Start the workers with `--memory-limit 0`, and run the same command to go on."
            )
        raise GopsError(
            f"The cluster has had no worker for {NO_WORKER_SECONDS} seconds. "
            "Start one with `dask worker`, and run the same command to go on."
        )


def run_on_cluster(client: Any, tasks: Sequence[Task], report: Report, task_done: TaskDone) -> None:
    """As `run_on_threads`. The scheduler gives a dead worker's shard to another."""
    # Earlier shards go first, as on threads, since the order decides how soon the layer below can be freed.
    pending = {
        place: client.submit(_run_and_count, task, pure=False, retries=_RETRIES, priority=-place)
        for place, task in enumerate(tasks)
    }
    states_done = 0
    stalls = _StallWatch(client)
    while pending:
        time.sleep(_POLL_SECONDS)
        finished = [place for place, future in pending.items() if future.done()]
        for place in finished:
            states_done += _states_of(pending.pop(place))
            task_done(place)
            stalls.work_seen = time.monotonic()
        report(states_done)
        stalls.check()

"""Run a layer's shards on a Dask cluster. Only paths and numbers travel; values go through the shared folder."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gops_solver.errors import GopsError, InputError, quoted
from gops_solver.forks import forks_allowed
from gops_solver.solver.threads import BEAT, Task

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_RETRIES = 2


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('--scheduler needs Dask. In the checkout, run: pip install ".[cluster]"') from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {quoted(address)}. Start one with `dask scheduler`, and give its address."
        ) from error
    with client:
        yield client


def _work(task: Task) -> int:
    ticks: list[int] = []
    task(ticks.append)
    return sum(ticks)


def _result(future: Any) -> int:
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


def run_on_cluster(
    client: Any, tasks: Sequence[Task], report: Callable[[int], None], task_done: Callable[[int], None]
) -> None:
    """As `run_on_threads`. The scheduler gives a dead worker's shard to another."""
    # Earlier shards go first, as on threads, since the order decides how soon the layer below can be freed.
    pending = {
        at: client.submit(_work, task, pure=False, retries=_RETRIES, priority=-at) for at, task in enumerate(tasks)
    }
    done, worker_seen = 0, time.monotonic()
    while pending:
        with forks_allowed():
            time.sleep(BEAT / 4)
        for at in [at for at, future in pending.items() if future.done()]:
            done += _result(pending.pop(at))
            task_done(at)
        report(done)
        try:
            if client.nthreads():
                worker_seen = time.monotonic()
        except Exception as error:
            raise GopsError("The scheduler went away. Start it again, and run the same command to go on.") from error
        if time.monotonic() - worker_seen > NO_WORKER_SECONDS:
            raise GopsError(
                f"The cluster has had no worker for {NO_WORKER_SECONDS} seconds. "
                "Start one with `dask worker`, and run the same command to go on."
            )

"""The cores and memory that this machine, or our container, has to give, and the ending of orphaned processes."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gops_solver.support.errors import InputError
from gops_solver.support.quantities import whole_number

MAX_JOBS = 1024
_CHECK_SECONDS = 0.2


def job_count(jobs: int | None) -> int:
    """The number that was asked for, or else all the cores that we may use."""
    if jobs is None:
        import joblib

        return int(joblib.cpu_count())
    if not 1 <= whole_number(jobs, "The number of jobs") <= MAX_JOBS:
        raise InputError(f"Cannot run {jobs} jobs. Choose from 1 to {MAX_JOBS}, or leave it out to use all cores.")
    return int(jobs)


def _group_limit_files() -> Iterator[Path]:
    """Where Linux may state a limit for our control group or one around it: a container, a batch job, a service."""
    our_groups = Path("/proc/self/cgroup")
    if not our_groups.is_file():
        return
    for line in our_groups.read_text().splitlines():  # each is number:controllers:path
        group = Path(line.split(":", 2)[-1].lstrip("/"))
        for level in (group, *group.parents):
            yield Path("/sys/fs/cgroup", level, "memory.max")
            yield Path("/sys/fs/cgroup/memory", level, "memory.limit_in_bytes")


def usable_memory() -> int:
    """The least of the machine's memory, its container's limit and the process's own limit, in bytes."""
    import psutil

    limits = [psutil.virtual_memory().total]
    for file in _group_limit_files():
        text = file.read_text().strip() if file.is_file() else ""
        if text.isdigit():  # a group without a limit says "max"
            limits.append(int(text))
    if hasattr(psutil, "RLIMIT_AS"):
        soft_limit, _ = psutil.Process().rlimit(psutil.RLIMIT_AS)
        limits.append(soft_limit)
    return min(limit for limit in limits if limit > 0)  # a process without a limit has -1


def end_with(parent: int) -> None:
    """End this process when that one has ended, even if it was killed and could tell nobody."""
    threading.Thread(target=_wait_and_end, args=(parent,), daemon=True).start()


def _wait_and_end(parent: int) -> None:
    if os.name == "posix":
        while os.getppid() == parent:  # an orphan is given a new parent
            time.sleep(_CHECK_SECONDS)
    else:
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    os._exit(1)

"""What this machine, or the container that we run in, has to give."""

import re
from collections.abc import Iterator
from pathlib import Path

from gops_solver.errors import InputError, quoted
from gops_solver.integers import whole_number

MAX_JOBS = 1024

_UNITS = {"K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12, "KI": 2**10, "MI": 2**20, "GI": 2**30, "TI": 2**40}


def job_count(jobs: int | None) -> int:
    if jobs is None:
        import joblib

        return int(joblib.cpu_count())
    if not 1 <= whole_number(jobs, "The number of jobs") <= MAX_JOBS:
        raise InputError(f"Cannot run {jobs} jobs. Choose from 1 to {MAX_JOBS}, or leave it out to use all cores.")
    return int(jobs)


def _group_limits() -> Iterator[Path]:
    """Where Linux may state a limit for our control group or one around it: a container, a batch job, a service."""
    own = Path("/proc/self/cgroup")
    for line in own.read_text().splitlines() if own.is_file() else ():
        group = Path(line.split(":", 2)[-1].lstrip("/"))
        for level in (group, *group.parents):
            yield Path("/sys/fs/cgroup", level, "memory.max")
            yield Path("/sys/fs/cgroup/memory", level, "memory.limit_in_bytes")


def usable_memory() -> int:
    """The least of the machine's memory, its container's limit and the process's own limit, in bytes."""
    import psutil

    limits = [psutil.virtual_memory().total]
    for file in _group_limits():
        if file.is_file() and (text := file.read_text().strip()).isdigit():
            limits.append(int(text))
    if hasattr(psutil, "RLIMIT_AS"):
        limits.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
    return min(limit for limit in limits if limit > 0)


def parse_size(text: str) -> int:
    """Bytes from text such as `8GB`, `500 mb` or `1.5GiB`."""
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) *([KMGT]I?)B?", text.strip().upper())
    if not found:
        raise InputError(f"{quoted(text)} is not a size. Give a number with a unit, such as 8GB or 1.5GiB.")
    return int(float(found[1]) * _UNITS[found[2]])


def size_text(size: float) -> str:
    unit = next((unit for unit in "TGM" if size >= _UNITS[unit]), "K")
    amount = size / _UNITS[unit]
    return f"{amount:.{2 if amount < 10 else 1 if amount < 100 else 0}f} {unit}B"


def duration_text(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.0f} {unit}"
    return "a second"

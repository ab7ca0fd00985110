"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[float, float], None]
"""Called with the work done so far and the whole of it, in any one unit; both are 0 while waiting or checking.
An exception that it raises stops the work."""


def silent(done: float, total: float) -> None:
    """The progress callback of a caller that does not care."""


def part_of(progress: Progress, number: int, parts: int) -> Progress:
    """The callback for one of several equal parts of the work, which are numbered from 0."""
    return lambda done, total: progress(number + done / (total or 1), parts)

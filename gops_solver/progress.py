"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[float, float], None]
"""Called with the work done so far and the whole of it, in any one unit; both are 0 while waiting or checking.
An exception that it raises stops the work."""


def silent(done: float, total: float) -> None:
    """The progress callback of a caller that does not care."""

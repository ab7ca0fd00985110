"""Saying where in a file a fault stands."""

from collections.abc import Iterator
from contextlib import contextmanager

from gops_solver.support.errors import InputError


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place in front of any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise error.within(f"{where}: ") from None

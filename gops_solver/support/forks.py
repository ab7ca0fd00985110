"""Makes a fork wait for a moment when no other thread is in the middle of our work.

A child inherits every lock as it stood, but not the threads that would free them. Ours are only a few of those: the
compiler, SQLite and each module that is being imported have theirs too.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_PATIENCE = 120.0  # seconds: more than the compiler takes. After that, a fork is better risked than never made.


class _Gate:
    def __init__(self) -> None:
        self.working: set[int] = set()
        self._forks_waiting = 0
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)

    def enter(self) -> None:
        with self._lock:
            while self._forks_waiting:
                self._changed.wait()
            self.working.add(threading.get_ident())

    def leave(self) -> None:
        with self._lock:
            self.working.discard(threading.get_ident())
            if self._forks_waiting:
                self._changed.notify_all()

    def before_fork(self) -> None:
        with self._lock:
            self._forks_waiting += 1
            self._changed.wait_for(lambda: self.working <= {threading.get_ident()}, _PATIENCE)

    def after_fork_in_parent(self) -> None:
        with self._lock:
            self._forks_waiting -= 1
            self._changed.notify_all()

    def after_fork_in_child(self) -> None:
        self.working &= {threading.get_ident()}
        self._forks_waiting = 0
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)


_gate = _Gate()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_gate.before_fork, after_in_parent=_gate.after_fork_in_parent, after_in_child=_gate.after_fork_in_child
    )


def delays_forks(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """While the function runs, a fork from another thread waits."""

    @wraps(function)
    def guarded(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        if threading.get_ident() in _gate.working:
            return function(*arguments, **options)
        try:
            _gate.enter()
            return function(*arguments, **options)
        finally:
            _gate.leave()

    return guarded


@contextmanager
def forks_allowed() -> Iterator[None]:
    """For a stretch of such a function that holds no lock, so that a fork need not wait for a long solve to end."""
    was_working = threading.get_ident() in _gate.working
    try:
        _gate.leave()
        yield
    finally:
        if was_working:
            _gate.enter()


def let_forks_pass() -> None:
    with forks_allowed():
        pass

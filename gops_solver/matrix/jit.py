"""Numba compilation, with a disk cache that cannot go stale."""

import hashlib
import logging
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_KERNEL_SOURCE = re.compile(rb"from (numba|gops_solver.matrix.jit)")
_OPTIONS = {"nogil": True, "error_model": "numpy"}


class _Announcer(event.Listener):
    """Explains the one long wait. Numba sends no such event for code that it finds in its cache."""

    told = False

    def on_start(self, compiling: Any) -> None:
        if not self.told and compiling.data["dispatcher"].py_func.__module__.startswith("gops_solver"):
            self.told = True
            logging.getLogger(__name__).info("Compiling for this processor, which takes a moment the first time.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


@cache
def _sources_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if _KERNEL_SOURCE.search(text))).hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL."""
    # Numba's cache watches only the function's own file. Its entries go by name, so the name covers the callees too.
    function.__qualname__ += f"_{_sources_digest()}"
    try:
        return cast(Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder can be written: compile in every process
        return cast(Function, njit(**_OPTIONS)(function))


def step(function: Function) -> Function:
    """Compile a function that only kernels call. It must not allocate: without reference counts, calls are free."""
    return cast(Function, njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function))

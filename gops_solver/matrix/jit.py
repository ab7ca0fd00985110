"""Numba compilation, with a disk cache that cannot go stale."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy"}


@cache
def _sources_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if b"matrix.jit" in text)).hexdigest()[:12]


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

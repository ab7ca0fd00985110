"""Numba compilation, with a disk cache that cannot go stale."""

import hashlib
import logging
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import config, njit
from numba.core import event
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

_KERNEL_SOURCE = re.compile(rb"from (numba|gops_solver.matrix.jit)")
_OPTIONS = {"nogil": True, "error_model": "numpy"}


class _Announcer(event.Listener):
    """Explains the one long wait. Numba sends no such event for code that it finds in its cache."""

    told = False

    def on_start(self, compiling: Any) -> None:
        if not self.told and compiling.data["dispatcher"].py_func.__module__.startswith("gops_solver"):
            self.told = True
            kept = _may_keep(Path(__file__).parent)
            when = "the first time" if kept else "every time in a read-only install, unless you set NUMBA_CACHE_DIR"
            logging.getLogger(__name__).info("Compiling for this processor, which takes a moment %s.", when)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


@cache
def _sources_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if _KERNEL_SOURCE.search(text))).hexdigest()[:12]


@cache
def _may_keep(source: Path) -> bool:
    """Compiled code is pickled, so it is kept only where the code itself is, or where the user says.

    If neither can be written, Numba would fall back on the user's cache folder, or raise.
    """
    folder = Path(config.CACHE_DIR or source / "__pycache__")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


class _ForgivingCache(FunctionCache):
    """A damaged file or a full disk only costs compiling again."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL."""
    # Numba's cache watches only the function's own file. Its entries go by name, so the name covers the callees too.
    function.__qualname__ += f"_{_sources_digest()}"
    compiled = njit(**_OPTIONS)(function)
    if _may_keep(Path(function.__code__.co_filename).parent):
        compiled._cache = _ForgivingCache(function)  # as `cache=True` does, but with our class
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a function that only kernels call. It must not allocate: without reference counts, calls are free."""
    return cast(Function, njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function))

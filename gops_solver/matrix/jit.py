"""Numba compilation, with a disk cache that cannot go stale.

Numba has no public way to replace a function's cache, to turn off reference counts, to compile a function only as
part of another, or to ask what it compiles for. This module alone uses its private names for that, and
`pyproject.toml` bounds Numba's version for them.
"""

import hashlib
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
from numba.core import codegen, event
from numba.core.caching import FunctionCache
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from gops_solver.support.outputs import try_writing_in

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
_OWN_IMPORT = re.compile(r"^from gops_solver\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_NO_ALLOCATION = {"_nrt": False}  # without reference counts, passing arrays around is free


class _StepLibrary(codegen.JITCodeLibrary):
    """A step only ever runs as part of a kernel. Numba would optimise it and make machine code of it alone, too."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_specific(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # the copy that kernels get
        for function in self.get_defined_functions():
            function.linkage = "available_externally"  # so no machine code is made here
        super()._finalize_specific()


class _StepCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _StepLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


_STEP = _OPTIONS | _NO_ALLOCATION | {"no_cpython_wrapper": True, "pipeline_class": _StepCompiler}


class _Announcer(event.Listener):
    """Explains the one long wait. Numba sends no such event for code that it finds in its cache."""

    told = False

    def on_start(self, compiling: Any) -> None:
        if self.told or not compiling.data["dispatcher"].py_func.__module__.startswith("gops_solver"):
            return
        self.told = True
        kept = _may_keep(Path(__file__).parent)
        when = "the first time" if kept else "every time in a read-only install, unless you set NUMBA_CACHE_DIR"
        logging.getLogger(__name__).info("Compiling for this processor, which takes a moment %s.", when)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def target_features() -> str:
    """The instruction sets that Numba compiles for, as in "+avx2,-avx512f". The user's setting comes first."""
    chosen = numba.config.CPU_FEATURES
    return str(codegen.get_host_cpu_features() if chosen is None else chosen)


def _files_imported(source: str) -> Iterator[Path]:
    """Those of this package, which is only ever imported with `from`. Parsing the files would slow every start."""
    for module, names in _OWN_IMPORT.findall(source):
        path = _PACKAGE.joinpath(*module.split("."))
        if path.is_dir():
            yield from (file for file in sorted(path.glob("*.py")) if file.stem in re.findall(r"\w+", names))
        else:
            yield path.with_suffix(".py")


@cache
def _source_digest(path: Path) -> bytes:
    """Of a module and all that it imports from this package. The imports never run in a circle."""
    source = path.read_text(encoding="utf-8")
    imported = map(_source_digest, _files_imported(source))
    return hashlib.sha256(b"".join([source.encode(), *imported])).digest()


@cache
def _build_digest(path: Path) -> str:
    """Of all that a module's compiled code depends on: the compiler, the processor and the sources."""
    processor = llvmlite.binding.get_host_cpu_name(), numba.config.CPU_NAME, target_features()
    tools = repr((numba.__version__, llvmlite.__version__, processor)).encode()
    return hashlib.sha256(tools + _source_digest(path)).hexdigest()[:12]


def _folder_for(source: Path) -> Path:
    return Path(numba.config.CACHE_DIR or source / "__pycache__")


@cache
def _may_keep(source: Path) -> bool:
    """Compiled code is pickled, so it is kept only where the code itself is, or where the user says.

    If neither can be written, Numba would fall back on the user's cache folder, or raise.
    """
    folder = _folder_for(source)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try_writing_in(folder)
    except OSError:
        return False
    return True


def file_with_compiled_code(module: Path, suffix: str) -> Path | None:
    """Where a module may keep what holds only for its own code on this processor, if anywhere."""
    if not _may_keep(module.parent):
        return None
    return _folder_for(module.parent) / f"{module.stem}_{_build_digest(module)}{suffix}"


class _ForgivingCache(FunctionCache):
    """A damaged file or a full disk only costs compiling again."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Numba would set up its whole compiler here, which takes a third of a short command
        try:
            compiled = self._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None
        # Numba writes its index first and reuses file names, so after a failed write it can name another signature.
        return compiled if compiled and compiled.signature.args == signature else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def _cached(function: Function, options: dict[str, Any]) -> Function:
    # Numba's cache watches only the function's own file. Its files go by name, so the name covers all the rest.
    path = Path(function.__code__.co_filename)
    function.__qualname__ += f"_{_build_digest(path)}"
    compiled = numba.njit(**options)(function)
    if _may_keep(path.parent):
        compiled._cache = _ForgivingCache(function)  # as `cache=True` does, but with our class
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL."""
    return _cached(function, _OPTIONS)


def lean_kernel(function: Function) -> Function:
    """A `kernel` that allocates nothing, and so need not count references to its arrays."""
    return _cached(function, _OPTIONS | _NO_ALLOCATION)


def _as_step(function: Function, **options: Any) -> Function:
    compiled = numba.njit(**_STEP, **options)(function)
    # Numba would compile it anew for each constant that it is called with. LLVM puts the constants in by itself.
    typed_call = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: typed_call(tuple(map(numba.types.unliteral, kinds)), named)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a function that only kernels call. It must neither allocate nor return an array."""
    return _as_step(function)


def inlined(function: Function) -> Function:
    """A `step` whose code is copied into each caller, so that a size which the caller fixes unrolls its loops."""
    return _as_step(function, forceinline=True)


def either_way(function: Function) -> Function:
    """A `step` where a kernel calls it, and plain Python where Python does."""
    return cast(Function, register_jitable(**_STEP)(function))

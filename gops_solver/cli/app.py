"""The `gops` command. Each subcommand is a module that parses, calls the public API, and shows the result.

The API is reached as `gops.NAME`, which imports it only then: `gops --help` must not wait for Numba.
"""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

import gops_solver
from gops_solver import GopsError, InputError
from gops_solver.cli.cache import cache
from gops_solver.cli.engine import engine
from gops_solver.cli.exploit import exploit
from gops_solver.cli.export import export
from gops_solver.cli.match import match
from gops_solver.cli.options import with_common_options
from gops_solver.cli.output import note, worded
from gops_solver.cli.play import play
from gops_solver.cli.players import players
from gops_solver.cli.report import report
from gops_solver.cli.review import review
from gops_solver.cli.serve import serve
from gops_solver.cli.solve import solve
from gops_solver.cli.strategy import strategy
from gops_solver.cli.tournament import tournament
from gops_solver.cli.tune import tune
from gops_solver.cli.verify import verify

_FAILED = 1
_BAD_INPUT = 2
_INTERRUPTED = 130  # Typer's exit code after Ctrl-C


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help shows `<bool>` after a flag, which takes no value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


app = typer.Typer(name="gops", cls=_Group, no_args_is_help=True, pretty_exceptions_enable=False)
for _command in (
    solve,
    strategy,
    export,
    match,
    tournament,
    players,
    play,
    engine,
    exploit,
    report,
    tune,
    review,
    verify,
    cache,
    serve,
):
    app.command(cls=_Command)(with_common_options(_command))


def _show_version(asked: bool) -> None:
    if asked:
        print(f"gops {gops_solver.__version__}")
        raise typer.Exit


@app.callback()
def _gops(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Solve Goofspiel, ask it what to bid, and play against it."""


class _Notes(logging.Handler):
    """A warning is given once, though a command may read the same table several times."""

    def __init__(self) -> None:
        super().__init__()
        self._warned: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage() if record.args else worded(record.msg)
        if message not in self._warned:
            note(message)
        if record.levelno >= logging.WARNING:
            self._warned.add(message)


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # No step gains from BLAS threads, and starting them costs time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or Python spends a fifth of a short command on collecting Numba's objects
    log = logging.getLogger("gops_solver")
    log.setLevel(logging.INFO)
    log.addHandler(_Notes())


def _stop_at_once() -> None:
    """After Ctrl-C. A thread may still be compiling, and cannot be told to stop, so nothing is waited for."""
    was_solving = sys.argv[1:2] == ["solve"]
    note("Stopped. The same command goes on from what is stored." if was_solving else "Stopped.")
    sys.stdout.flush()
    os._exit(_INTERRUPTED)


def main() -> None:
    """Run a command. A user's mistake exits 2 and any other failure 1, each with one message."""
    _prepare_process()
    try:
        app(prog_name="gops")
    except SystemExit as leaving:
        if leaving.code == _INTERRUPTED:
            _stop_at_once()
        raise
    except GopsError as error:
        note(f"Error: {worded(error)}")
        sys.exit(_BAD_INPUT if isinstance(error, InputError) else _FAILED)
    except MemoryError:
        note("Error: out of memory. Close other programs, or use fewer --jobs or --cards.")
        sys.exit(_FAILED)
    except OSError as error:
        note(f"Error: {error}. Check the path, its permissions and the free disk space.")
        sys.exit(_FAILED)

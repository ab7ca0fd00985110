"""The process of a bot's file: it runs the file, and answers questions until its input ends.

It starts once for every series of games, so it imports as little as it can: no NumPy, unless the bot does.
"""

import gc
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from gops_solver.game.view import Bid, Bot, View
from gops_solver.players.apart.messages import (
    ONE_VIEW,
    WATCHED_VIEWS,
    as_answer,
    from_question,
    packed_error,
    packed_mix,
    unpacked_view,
)
from gops_solver.players.callables import BatchedBot, bids_of, is_positional, started
from gops_solver.players.player import IllegalBid, checked_mix, failure_text, is_bots_fault
from gops_solver.players.watching import Watcher
from gops_solver.support.errors import GopsError, InputError, quoted

_STDIN, _STDOUT, _STDERR = 0, 1, 2


def serve(installed: list[str]) -> None:
    """`installed` is the module path that Python has of itself, and `sys.path` is the caller's."""
    gc.freeze()  # our own objects last to the end, where collecting them would only cost time
    gc.enable()
    questions, answers = _take_over_streams()

    def answer(*message: Any) -> None:
        answers.write(as_answer(message) + b"\n")
        answers.flush()

    line = questions.readline()
    if not line:
        return
    request = from_question(line)
    if os.name != "posix":
        from gops_solver.support.machine import end_with

        end_with(request["parent"])  # elsewhere a guard sees to that
    path = Path(request["path"])
    _let_import_from(str(path.resolve().parent), installed)
    sys.argv[:] = [str(path)]
    if request["seed"] is not None:
        _seed(request["seed"])
    try:
        found = _found(path, request["source"], request["attribute"])
        bot = started(found, f"{path.name}:{request['attribute']}")
    except GopsError as error:
        answer(False, False, packed_error(error))
        return
    answer(is_positional(found), isinstance(bot, BatchedBot), None)

    watcher = Watcher(bot)
    for line in questions:
        kind, asked = from_question(line)
        if kind == ONE_VIEW:
            answers.write(_one_answer(bot, unpacked_view(asked)) + b"\n")
            answers.flush()
        elif kind == WATCHED_VIEWS:
            mixes, failure = _mixes(watcher.bids, asked)
            answer(mixes, watcher.reads, time.process_time(), failure)
        else:
            mixes, failure = _mixes(partial(bids_of, bot), asked)
            answer(mixes, watcher.reads, 0, failure)


def _take_over_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the questions and answers from the bot: it reads nothing, and all that it prints goes to stderr."""
    questions = os.fdopen(os.dup(_STDIN), "rb")
    answers = os.fdopen(os.dup(_STDOUT), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, _STDIN)
    os.dup2(_STDERR, _STDOUT)
    stream: Any
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if os.name == "posix":
        # A fork that held the answers open would hide the end of this process.
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, answers.fileno()))
    return questions, answers


def _let_import_from(folder: str, installed: list[str]) -> None:
    """A bot's neighbours must not hide installed packages, nor be hidden by another bot's in the caller's folders."""
    sys.path[:] = dict.fromkeys([*installed, folder, *sys.path])
    if added := os.environ.get("PYTHONPATH"):
        added_folders = {os.path.realpath(entry) for entry in added.split(os.pathsep)}
        packages = [entry for entry in installed if os.path.realpath(entry) not in added_folders]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _NeighbourFinder(folder, packages))


class _NeighbourFinder:
    """Puts a bot's neighbours ahead of PYTHONPATH, where editors add the project's folder.

    No order of `sys.path` would do, since PYTHONPATH has to stay ahead of the installed packages.
    """

    def __init__(self, folder: str, packages: list[str]) -> None:
        self._folder = folder
        self._packages = packages

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        is_submodule = path is not None
        if is_submodule or _module_in(self._packages, name):
            return None
        return _module_in([self._folder], name)


def _module_in(folders: list[str], name: str) -> ModuleSpec | None:
    """A folder of that name without `__init__.py` does not count: it may only hold data."""
    spec = PathFinder.find_spec(name, folders)
    return spec if spec and spec.loader else None


def _seed(seed: str) -> None:
    random.seed(seed)
    numpy_seed = random.getrandbits(32)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(numpy_seed)
    else:
        sys.meta_path.insert(0, _NumpySeeder(numpy_seed))


class _NumpySeeder:
    """Seeds `numpy.random` when the bot imports it. Importing it ourselves would triple the time to start."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "numpy.random" or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        run_module = loader.exec_module

        def run_and_seed(module: ModuleType) -> None:
            run_module(module)
            module.seed(self._seed)

        loader.exec_module = run_and_seed
        return spec


def _found(path: Path, source: str, attribute: str) -> Any:
    module = ModuleType(f"gops_bot_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} could not be loaded. {failure_text(error)}") from error
    found = vars(module).get(attribute)
    if not callable(found):
        raise InputError(
            f"{path} has no function or class named {quoted(attribute)}. "
            f"Name one that it defines, as in {path}:bot for `def bot(view): ...`."
        )
    return found


def _one_answer(bot: Bot, view: View) -> bytes:
    """A game is mostly this, so it takes the shortest way. Python writes numbers and their lists as JSON does."""
    try:
        return repr(packed_mix(checked_mix(bot(view), view.mine), view)).encode()
    except (Exception, SystemExit) as error:
        return as_answer({"error": _packed_failure(error)})


def _mixes(
    ask: Callable[[Sequence[View]], Iterator[Bid]], packed_views: Sequence[Any]
) -> tuple[list[Any], tuple[str, str] | None]:
    """The bot's mixes up to its first failure, and that failure."""
    mixes: list[Any] = []
    views = [unpacked_view(packed) for packed in packed_views]
    try:
        bids = ask(views)
        for view in views:
            mixes.append(packed_mix(checked_mix(next(bids), view.mine), view))
    except (Exception, SystemExit) as error:
        return mixes, _packed_failure(error)
    return mixes, None


def _packed_failure(error: BaseException) -> tuple[str, str]:
    is_worded = isinstance(error, IllegalBid) or not is_bots_fault(error)
    return packed_error(error if is_worded else InputError(failure_text(error)))

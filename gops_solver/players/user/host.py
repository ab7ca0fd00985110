"""The process of a bot's file: it runs the file, and answers questions until its input ends.

The first line is the `Request`, in JSON. After it come the questions of the protocol, and the words below.
The process starts once for every match, so it imports as little as it can: no NumPy, unless the bot does.
"""

import gc
import json
import os
import random
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple, TextIO

from gops_solver.formats.protocol.answers import answer_of
from gops_solver.formats.protocol.asking import view_in
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.players.user.code import UserCode, failure_of
from gops_solver.support.errors import GopsError, InputError, printable, quoted

TOGETHER = "together"
"""With a number: so many questions follow, and are answered when all have come."""
WATCH, READS, CHANGE = "watch", "reads", "change"
"""As the members of `Bot` with these names. Each is answered with a number."""
TAKES_VIEWS, TAKES_BATCHES = "views", "batches"
"""The answers to the request."""
ERROR = "error "

_STDIN, _STDOUT, _STDERR = 0, 1, 2

# Under this name `multiprocessing` runs the main file again in each process that it spawns. So a bot's workers find
# its functions whatever its file is called, and a part under `if __name__ == "__main__"` is still passed over.
_MODULE_NAME = "__mp_main__"


class Request(NamedTuple):
    name: str
    """The file, as the user named it."""
    path: str
    source: str
    attribute: str
    rules: dict[str, Any]
    seed: str


def serve(installed: list[str]) -> None:
    """`installed` is the module path that Python has of itself, and `sys.path` is the caller's."""
    gc.freeze()  # our own objects last to the end, where collecting them would only cost time
    gc.enable()
    questions, answers = _take_over_streams()
    if os.name != "posix":
        from gops_solver.support.machine import end_with

        end_with(os.getppid())  # elsewhere a guard sees to that
    for answer in _answers(questions, installed):
        answers.write(f"{answer}\n".encode())
        answers.flush()


def _answers(questions: TextIO, installed: list[str]) -> Iterator[object]:
    if not (first_line := questions.readline()):
        return
    request = Request(*json.loads(first_line))
    rules = Rules(**request.rules)
    _let_import_from(os.path.dirname(request.path), installed)  # noqa: PTH120
    _seed(request.seed)
    try:
        code = UserCode(_found(request), f"{request.name}:{request.attribute}", rules)
    except GopsError as error:
        yield _refusal(error)
        return
    yield TAKES_BATCHES if code.plays_in_step else TAKES_VIEWS
    for line in questions:
        word, _, rest = line.rstrip().partition(" ")
        if word == "bid":
            yield _mixes(code, [view_in(rest, rules)])
        elif word == TOGETHER:
            yield _mixes(code, [view_in(next(questions).removeprefix("bid "), rules) for _ in range(int(rest))])
        elif word == CHANGE:
            yield code.change().value
        else:
            if word == WATCH:
                code.watch()
            yield code.reads.value


def _mixes(code: UserCode, views: Sequence[View]) -> str:
    """A line for each view. From the first failure on, each line is that error."""
    lines = []
    try:
        for mix in code.mixes(views):
            lines.append(answer_of(mix))
    except GopsError as error:
        lines += [_refusal(error)] * (len(views) - len(lines))
    return "\n".join(lines)


def _refusal(error: GopsError) -> str:
    return ERROR + printable(error.message)


def _take_over_streams() -> tuple[TextIO, BinaryIO]:
    """Keep the questions and answers from the bot: it reads nothing, and all that it prints goes to stderr."""
    questions = os.fdopen(os.dup(_STDIN), encoding="utf-8")
    answers = os.fdopen(os.dup(_STDOUT), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, _STDIN)
    os.dup2(_STDERR, _STDOUT)
    stream: Any
    for stream in (sys.stdout, sys.stderr):
        # Whole lines, so that those of two bots do not run into each other.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True, write_through=False)
    if os.name == "posix":
        # A fork that held the answers open would hide the end of this process.
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, answers.fileno()))
    return questions, answers


def _found(request: Request) -> Any:
    module = ModuleType(_MODULE_NAME)
    module.__file__ = request.path
    sys.modules[_MODULE_NAME] = sys.modules["__main__"] = module
    sys.argv[:] = [request.path]
    try:
        exec(compile(request.source, request.path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise failure_of(error).within(f"{request.name} could not be loaded. ") from error
    found = vars(module).get(request.attribute)
    if not callable(found):
        raise InputError(
            f"{request.name} has no function or class named {quoted(request.attribute)}. "
            f"Name one that it defines, as in {request.name}:bot for `def bot(view): ...`."
        )
    return found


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

"""Looking at what a bot keeps. No number of questions can show that it keeps nothing, but its state can.

The state is all that the bot can reach, as a pickle, and its generators of random numbers, kept apart. The user's own
modules count with their contents. Those of libraries count by name, as does whatever is outside the process.
"""

import functools
import inspect
import io
import os
import site
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

from gops_solver.players.reads import Change

_PACKAGE = __name__.partition(".")[0]
_GENERATORS = {"random": "getstate", "numpy.random": "get_state"}
_GENERATOR_CLASSES = {"Random", "RandomState", "Generator"}
_registering = threading.Lock()


class StateWatch:
    """What has changed since it was made. Once a change is seen, it stands."""

    def __init__(self, bot: Any) -> None:
        if "numpy" in sys.modules:
            import_module("numpy.random")  # NumPy would at the bot's first draw, and that shows in the pickle
        self._bot = bot
        self._first: dict[str, bytes] = {}
        self._change = Change.NOTHING
        self.change()

    def change(self) -> Change:
        generators: list[Any] = []
        try:
            parts = {} if self._change & (Change.NOTES | Change.UNSEEN) else state_of(self._bot, generators)
        except Exception:
            self._change |= Change.UNSEEN
            parts = {}
        for name, part in (parts | _generator_states(generators)).items():
            if self._first.setdefault(name, part) != part:  # a module that is imported late counts from then on
                self._change |= Change.NOTES if name in parts else Change.DRAWS
        return self._change


def state_of(bot: Any, generators: list[Any] | None = None) -> dict[str, bytes]:
    """The bot's pickle under "", and one for each thing that comes into being only when its functions run.

    That is a module of the user's that they import, or the one result of a cached function without arguments.

    If there is a list for them, the bot's own generators go there, and are left out of the pickles.
    """
    own = _own_modules(bot)
    reached = {"": bot}
    parts: dict[str, bytes] = {}
    with _pickled_whole(own.values()):
        while unpickled := sorted(reached.keys() - parts.keys()):
            for name in unpickled:
                file = io.BytesIO()
                _pickler_class()(file, own, reached, generators).dump(reached[name])
                parts[name] = file.getvalue()
    return parts


def _generator_states(own: list[Any]) -> dict[str, bytes]:
    import pickle

    loaded = {name: getter for name, getter in _GENERATORS.items() if name in sys.modules}
    shared = {name: pickle.dumps(getattr(sys.modules[name], getter)()) for name, getter in loaded.items()}
    return shared | {f"generator {number}": pickle.dumps(generator) for number, generator in enumerate(own)}


def _is_generator(thing: Any) -> bool:
    """A subclass does not count, as it may keep more."""
    kind = type(thing)
    return kind.__name__ in _GENERATOR_CLASSES and kind.__module__.partition(".")[0] in ("random", "numpy")


def _own_modules(bot: Any) -> dict[str, ModuleType]:
    """Those that are not installed, and the package that the bot's own code comes from."""
    installed = (os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages())  # noqa: PTH120
    code = inspect.unwrap(bot)
    home = code.__module__ if isinstance(code, FunctionType) else type(code).__module__
    own = {}
    for name, module in list(sys.modules.items()):
        fields = vars(module) if type(module) is ModuleType else {}
        is_own = fields.get("__file__") and (name == home or not fields["__file__"].startswith(installed))
        if is_own and fields["__name__"] == name and name.partition(".")[0] != _PACKAGE:
            own[name] = module
    return own


@contextmanager
def _pickled_whole(modules: Any) -> Iterator[None]:
    import cloudpickle

    with _registering:
        added = [module for module in modules if module.__name__ not in cloudpickle.list_registry_pickle_by_value()]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)


def _shared_generator(module: str) -> Any:
    return import_module(module).random.__self__


@functools.cache
def _pickler_class() -> Any:
    import cloudpickle

    cached_function = type(_pickler_class)

    class Pickler(cloudpickle.Pickler):
        def __init__(
            self, file: io.BytesIO, modules: dict[str, Any], reached: dict[str, Any], own_generators: list[Any] | None
        ) -> None:
            super().__init__(file)
            self._modules = modules
            self._reached = reached
            self._own_generators = own_generators
            self._generators = {id(_shared_generator(name)): name for name in _GENERATORS if name in sys.modules}

        def reducer_override(self, thing: Any) -> Any:
            if id(thing) in self._generators:  # as after `from random import choice`
                return _shared_generator, (self._generators[id(thing)],)
            if self._own_generators is not None and _is_generator(thing):
                self._own_generators.append(thing)
                return object, ()
            if type(thing) is cached_function:  # what it remembers changes no answer, but its function may keep notes
                if thing.cache_info().currsize and not inspect.signature(thing).parameters:  # a global in disguise
                    self._reached[f"{thing.__module__}.{thing.__qualname__}()"] = thing()
                return functools.cache, (thing.__wrapped__,)
            if inspect.iscode(thing):
                self._reached.update({name: self._modules[name] for name in thing.co_names if name in self._modules})
            reduced = super().reducer_override(thing)
            if type(thing) is FunctionType and reduced is not NotImplemented:
                _, slots = reduced[2]
                slots["_cloudpickle_submodules"] = []  # they grow when a library loads a part of itself at first use
            return reduced

    return Pickler

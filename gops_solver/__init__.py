"""Goofspiel solved. The names listed here are the public API; every submodule is private."""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

# Imported on first use, so that `gops --help` and games between heuristics do not wait for numba.
_HOMES = {
    "errors": "Cancelled DamagedTable GopsError InputError NotSolved",
    "game.position": "Position",
    "game.rules": "Rules",
    "game.view": "Round View",
    "tablebase.probe": "Tablebase",
    "tablebase.answers": "Opening Probes Strategy",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)

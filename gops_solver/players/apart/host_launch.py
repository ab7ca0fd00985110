"""How the process of a bot's file is started: as a new Python, or in a tournament's worker from a nursery."""

import os
import sys
from functools import cache

from gops_solver.players.apart.nursery import Nursery
from gops_solver.players.apart.program import Launch, running

# The host is found along our own module path, which is given as the arguments. It then sets the bot's.
_IMPORT_HOST = """\
import gc, sys
gc.disable()
installed = sys.path[:]
sys.path[:] = sys.argv[1:]
from gops_solver.players.apart.host import serve
"""
_FORK = """\
from gops_solver.players.apart.nursery import wait_to_be_forked
wait_to_be_forked()
"""
_SERVE = "serve(installed)"

_forks_hosts = False


def fork_hosts() -> None:
    """For a process that ends with its run, and so keeps its folder, its environment and its module path."""
    global _forks_hosts
    _forks_hosts = sys.platform == "linux"


def host_launch() -> Launch:
    if _forks_hosts:
        return _nursery().fork
    return running(_command(_IMPORT_HOST + _SERVE), _environment())


@cache
def _nursery() -> Nursery:
    return Nursery(_command(_IMPORT_HOST + _FORK + _SERVE), _environment())


def _command(code: str) -> list[str]:
    module_path = [entry for entry in sys.path if isinstance(entry, str)]
    return [sys.executable, "-P", "-u", "-c", code, *module_path]


def _environment() -> dict[str, str]:
    """With a fixed hash seed, a set of strings has the same order in every run."""
    return {"PYTHONHASHSEED": "0", **os.environ}

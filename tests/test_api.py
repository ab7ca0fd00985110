"""What programs may rely on. A released line of `public_api.txt` is only ever extended, never changed or removed."""

import dataclasses
import inspect
import subprocess
import sys
from pathlib import Path

import typer

import gops_solver as gops
from gops_solver import frontend
from gops_solver.cli.app import app

PINNED = Path(__file__).with_name("public_api.txt")


def signature(function):
    found = inspect.signature(function)
    plain = [parameter.replace(annotation=parameter.empty) for parameter in found.parameters.values()]
    plain = [one.replace(default=...) if inspect.isfunction(one.default) else one for one in plain]
    return str(inspect.Signature(plain)).replace(repr(gops.Rules()), "Rules()").replace("Ellipsis", "...")


def describe(name, thing):
    if not inspect.isclass(thing):
        yield f"{name}{signature(thing)}"
    elif issubclass(thing, Exception):
        yield f"{name} is {', '.join(base.__name__ for base in thing.__bases__)}"
    else:
        made_by_users = not any(parameter.startswith("_") for parameter in inspect.signature(thing).parameters)
        yield f"{name}{signature(thing)}" if made_by_users else name
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        for member, value in vars(thing).items():
            if not member.startswith("_") and member not in fields:
                yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def pinned(prefix):
    """The lines for the adapter, the commands, or with "" the rest."""
    lines = PINNED.read_text(encoding="utf-8").splitlines()
    if prefix:
        return [line for line in lines if line.startswith(prefix)]
    return [line for line in lines if not line.startswith(("openspiel.", "frontend.", "gops "))]


def test_the_public_names_and_signatures():
    assert [line for name in sorted(gops.__all__) for line in describe(name, getattr(gops, name))] == pinned("")


def test_every_name_for_front_ends_is_there():
    assert all(getattr(frontend, name) is not None for name in frontend.__all__)
    assert [f"frontend.{name}" for name in frontend.__all__] == pinned("frontend.")


def test_the_commands_and_flags():
    lines = []
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        flags = (flag for option in command.params for flag in option.opts + option.secondary_opts)
        lines.append(f"gops {name} {' '.join(sorted(flags))}")
    assert lines == pinned("gops ")


def test_the_adapter_even_without_openspiel():
    """In a process of its own, so that no other test gets the adapter that was built on a mock."""
    code = """
import runpy, sys
from unittest.mock import Mock
for name in ("pyspiel", "open_spiel", "open_spiel.python", "open_spiel.python.policy"):
    sys.modules[name] = Mock(Policy=object)
from gops_solver import openspiel
describe = runpy.run_path(sys.argv[1])["describe"]
for name in openspiel.__all__:
    print(*describe(f"openspiel.{name}", getattr(openspiel, name)))
"""
    described = subprocess.check_output([sys.executable, "-c", code, __file__], text=True)
    assert described.splitlines() == pinned("openspiel.")

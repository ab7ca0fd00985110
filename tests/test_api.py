"""What programs may rely on. A released line of `public_api.txt` is only ever extended, never changed or removed."""

import dataclasses
import inspect
from pathlib import Path

import pytest
import typer

import gops_solver as gops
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
        yield f"{name}{signature(thing)}"
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        for member, value in vars(thing).items():
            if not member.startswith("_") and member not in fields:
                yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def surface():
    from gops_solver import openspiel

    for name in sorted(gops.__all__):
        yield from describe(name, getattr(gops, name))
    for name in ("from_policy", "rules_of", "to_policy"):
        yield from describe(f"openspiel.{name}", getattr(openspiel, name))
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        flags = (flag for option in command.params for flag in option.opts + option.secondary_opts)
        yield f"gops {name} {' '.join(sorted(flags))}"


def test_the_public_names_signatures_and_flags():
    pytest.importorskip("pyspiel")
    assert list(surface()) == PINNED.read_text(encoding="utf-8").splitlines()

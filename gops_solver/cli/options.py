"""The options that all commands share."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer

from gops_solver.cli.output import note
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Objective, Order, Rules, Ties
from gops_solver.resources import job_count

_PANEL = "Rules"


def _checked_jobs(jobs: int | None) -> int | None:
    return None if jobs is None else job_count(jobs)


CardsOption = Annotated[
    int, typer.Option("--cards", help=f"Cards in each suit, 1 to {MAX_CARDS}.", rich_help_panel=_PANEL)
]
ObjectiveOption = Annotated[
    Objective, typer.Option("--objective", help="Play for the margin, or to win.", rich_help_panel=_PANEL)
]
TiesOption = Annotated[Ties, typer.Option("--ties", help="What becomes of a tied prize.", rich_help_panel=_PANEL)]
OrderOption = Annotated[Order, typer.Option("--order", help="The order of the prizes.", rich_help_panel=_PANEL)]
CacheOption = Annotated[
    Path | None,
    typer.Option("--cache", metavar="DIR", help="Where tables are kept. Default: GOPS_CACHE, else your cache folder."),
]
JobsOption = Annotated[int | None, typer.Option("--jobs", callback=_checked_jobs, help="Cores to use. Default: all.")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="Repeat a run. Default: a fresh seed, printed.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else on stdout.")]

# The option for each field of `Rules`. Its default is the field's.
_RULE_OPTIONS = {"cards": CardsOption, "objective": ObjectiveOption, "ties": TiesOption, "order": OrderOption}
_COMMON_TYPES = get_type_hints(Rules) | {"cache": Path, "jobs": int, "seed": int}


def with_common_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the common options, since scripts pass the same ones to every command.

    A parameter named `rules` becomes an option for each rule. An option that the command has no use for is hidden,
    and gets a note.
    """
    declared = inspect.signature(command).parameters
    takes_rules = "rules" in declared
    shown = {name: parameter for name, parameter in declared.items() if name != "rules"}
    if takes_rules:
        shown |= {rule.name: _keyword(rule.name, _RULE_OPTIONS[rule.name], rule.default) for rule in fields(Rules)}
    unused = {
        name: _keyword(name, Annotated[kind, typer.Option(hidden=True)], None)
        for name, kind in _COMMON_TYPES.items()
        if name not in shown
    }

    @wraps(command)
    def run(**given: Any) -> None:
        for name in unused:
            if given.pop(name) is not None:
                note(f"Note: --{name} has no effect on `gops {command.__name__}`.")
        if takes_rules:
            given["rules"] = Rules(**{rule: given.pop(rule) for rule in _RULE_OPTIONS})
        command(**given)

    vars(run)["__signature__"] = inspect.Signature([*shown.values(), *unused.values()])  # Typer reads this
    return run


def _keyword(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)

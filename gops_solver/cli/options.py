"""The options that all commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from gops_solver.cli.output import note
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Objective, Order, Ties
from gops_solver.resources import job_count

_RULES = "Rules"


def _checked_jobs(jobs: int | None) -> int | None:
    return None if jobs is None else job_count(jobs)


CardsOption = Annotated[
    int, typer.Option("--cards", help=f"Cards in each suit, 1 to {MAX_CARDS}.", rich_help_panel=_RULES)
]
ObjectiveOption = Annotated[
    Objective, typer.Option("--objective", help="Play for the margin, or to win.", rich_help_panel=_RULES)
]
TiesOption = Annotated[Ties, typer.Option("--ties", help="What becomes of a tied prize.", rich_help_panel=_RULES)]
OrderOption = Annotated[Order, typer.Option("--order", help="The order of the prizes.", rich_help_panel=_RULES)]
CacheOption = Annotated[
    Path | None,
    typer.Option("--cache", metavar="DIR", help="Where tables are kept. Default: GOPS_CACHE, else your cache folder."),
]
JobsOption = Annotated[int | None, typer.Option("--jobs", callback=_checked_jobs, help="Cores to use. Default: all.")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="Repeat a run. Default: a fresh seed, printed.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else on stdout.")]


_COMMON = {"cards": int, "objective": Objective, "ties": Ties, "order": Order, "cache": Path, "jobs": int, "seed": int}


def with_common_options(command: Callable[..., None]) -> Callable[..., None]:
    """Scripts pass the same options to every command. One that a command has no use for is hidden, and gets a note."""
    signature = inspect.signature(command)
    idle = {name: kind for name, kind in _COMMON.items() if name not in signature.parameters}

    @wraps(command)
    def run(**given: Any) -> None:
        for name in idle:
            if given.pop(name) is not None:
                note(f"Note: --{name} has no effect on `gops {command.__name__}`.")
        command(**given)

    hidden = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, typer.Option(hidden=True)]
        )
        for name, kind in idle.items()
    ]
    vars(run)["__signature__"] = signature.replace(parameters=[*signature.parameters.values(), *hidden])
    return run

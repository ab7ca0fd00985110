"""The options that all commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer

from gops_solver.cli.output import note
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Rules, check_open_bids
from gops_solver.support.machine import job_count
from gops_solver.support.remedies import Command, Option


def _checked_jobs(jobs: int | None) -> int | None:
    return None if jobs is None else job_count(jobs)


CacheOption = Annotated[
    Path | None,
    typer.Option("--cache", metavar="DIR", help="Where tables are kept. Default: GOPS_CACHE, else your cache folder."),
]
JobsOption = Annotated[int | None, typer.Option("--jobs", callback=_checked_jobs, help="Cores to use. Default: all.")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="Repeat a run. Default: a fresh seed, printed.")]
ApproximateOption = Annotated[
    bool, typer.Option("--approximate", help="Where an exact answer would take long, give the shipped approximation.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else on stdout.")]

# The help for each field of `Rules`. The option takes its name, type and default from the field.
_RULE_HELP = {
    "cards": f"Cards in each suit, 1 to {MAX_CARDS}.",
    "objective": "Play for the margin, or to win.",
    "ties": "What becomes of a tied prize.",
    "order": "The order of the prizes.",
    "hidden_bids": "Show only who won each round, not the other bid.",
}
_RULE_TYPES = get_type_hints(Rules)
_COMMON_TYPES = _RULE_TYPES | {"cache": Path, "jobs": int, "seed": int}
# These commands take their rules from elsewhere, and must not be thought to serve hidden bids.
_OPEN_BIDS_ONLY = {"review": "A review", "serve": "The page"}


def with_common_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the common options, since scripts pass the same ones to every command.

    A parameter named `rules` becomes an option for each rule. An option that the command has no use for is hidden,
    and gets a note.
    """
    declared = inspect.signature(command).parameters
    takes_rules = "rules" in declared
    shown = {name: parameter for name, parameter in declared.items() if name != "rules"}
    if takes_rules:
        shown |= {rule: _rule_option(rule) for rule in _RULE_TYPES}
    unused = {
        name: _keyword(name, Annotated[kind, typer.Option(Option(name).as_typed, hidden=True)], None)
        for name, kind in _COMMON_TYPES.items()
        if name not in shown
    }

    @wraps(command)
    def run(**given: Any) -> None:
        Command.given_cache = given["cache"]
        if given["hidden_bids"] and command.__name__ in _OPEN_BIDS_ONLY:
            check_open_bids(Rules(hidden_bids=True), _OPEN_BIDS_ONLY[command.__name__])
        for name in unused:
            if given.pop(name) is not None:
                note(f"Note: {Option(name).as_typed} has no effect on `gops {command.__name__}`.")
        if takes_rules:
            given["rules"] = Rules(**{rule: given.pop(rule) for rule in _RULE_TYPES})
        command(**given)

    vars(run)["__signature__"] = inspect.Signature([*shown.values(), *unused.values()])  # Typer reads this
    return run


def _rule_option(rule: str) -> inspect.Parameter:
    option = typer.Option(Option(rule).as_typed, help=_RULE_HELP[rule], rich_help_panel="Rules")
    return _keyword(rule, Annotated[_RULE_TYPES[rule], option], getattr(Rules, rule))


def _keyword(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)

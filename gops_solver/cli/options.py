"""The options that all commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from gops_solver import Rules, parse_prizes
from gops_solver.cli.output import note
from gops_solver.frontend import (
    MAX_CARDS,
    Command,
    GameName,
    Objective,
    Option,
    Order,
    Ties,
    check_open_bids,
    job_count,
)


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

# An option for each field of `Rules`, and one that names a whole game. Only those that are given count.
_RULE_OPTIONS: dict[str, tuple[Any, str]] = {
    "rules": (GameName, "A game by name: gops is 13 cards to win with carry, and geier is Hols der Geier."),
    "cards": (int, f"Cards in each suit, 1 to {MAX_CARDS}. Default: 13, or as many as there are prizes."),
    "objective": (Objective, "Play for the margin, or to win. Default: points."),
    "ties": (Ties, "What becomes of a tied prize. Default: split."),
    "order": (Order, "The order of the prizes; listed is that of --prize-deck. Default: random."),
    "prize_deck": (str, "Other prizes than 1 to n, such as -2,-1,1-4. They may be negative, zero or repeated."),
    "hidden_bids": (bool, "Show only who won each round, not the other bid."),
}
_COMMON_TYPES = {name: kind for name, (kind, _) in _RULE_OPTIONS.items()} | {"cache": Path, "jobs": int, "seed": int}
# These commands take their rules from elsewhere, and must not be thought to serve hidden bids.
_OPEN_BIDS_ONLY = {"review": "A review", "serve": "The page"}


def with_common_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the common options, since scripts pass the same ones to every command.

    A `Rules` parameter named `rules` becomes an option for each rule. An option that the command has no use for is
    hidden, and gets a note.
    """
    declared = inspect.signature(command).parameters
    shown = {name: parameter for name, parameter in declared.items() if parameter.annotation is not Rules}
    takes_rules = len(shown) < len(declared)
    if takes_rules:
        shown |= {rule: _rule_option(rule) for rule in _RULE_OPTIONS}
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
            given["rules"] = _rules_from({rule: given.pop(rule) for rule in _RULE_OPTIONS})
        command(**given)

    options = shown | unused
    vars(run)["__signature__"] = inspect.Signature(list(options.values()))  # Typer reads these two
    run.__annotations__ = {name: option.annotation for name, option in options.items()}
    return run


def _rules_from(options: dict[str, Any]) -> Rules:
    given = {name: value for name, value in options.items() if value is not None}
    if "prize_deck" in given:
        given["prize_deck"] = parse_prizes(given["prize_deck"])
    return Rules.named(given.pop("rules"), **given) if "rules" in given else Rules(**given)


def _rule_option(rule: str) -> inspect.Parameter:
    kind, text = _RULE_OPTIONS[rule]
    metavar = "LIST" if rule == "prize_deck" else None
    option = typer.Option(Option(rule).as_typed, help=text, metavar=metavar, rich_help_panel="Rules")
    return _keyword(rule, Annotated[kind, option], None)


def _keyword(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)

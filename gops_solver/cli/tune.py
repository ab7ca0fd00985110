"""`gops tune`: a per-prize table that is hard to exploit, or that beats named players."""

from pathlib import Path
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import Rules
from gops_solver.cli import options
from gops_solver.cli.games import PLAYER_HELP
from gops_solver.cli.output import grid, progress_bar, show, show_json
from gops_solver.frontend import PLAYABLE_PRIZE_SUFFIXES, counted, printable, units_of

_OUTPUT_HELP = f"Its ending sets the format: {' '.join(PLAYABLE_PRIZE_SUFFIXES)}."
_AGAINST_HELP = f"Do best against this player; repeat it for several. {PLAYER_HELP} Default: be hardest to exploit."
_START_HELP = "A per-prize table to begin with: a file, hunneyman or tuned. Default: random bids."
_STEPS_HELP = "Default: 400, or 3,000 against the best response in a large game."
_LOWER_BOUND = "A lower bound proves no safety: it is what one good reply gains, and the best may gain more."


def tune(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help=_OUTPUT_HELP)],
    against: Annotated[list[str] | None, typer.Option(metavar="PLAYER", help=_AGAINST_HELP)] = None,
    start: Annotated[str | None, typer.Option(metavar="TABLE", help=_START_HELP)] = None,
    steps: Annotated[int | None, typer.Option(help=_STEPS_HELP)] = None,
    games: Annotated[int, typer.Option(help="How many games each sampled figure, before and after, plays.")] = 5000,
    max_seconds: Annotated[float, typer.Option(help="Refuse steps that would take longer than this.")] = 600,
    rules: Rules = Rules(),
    cache: options.CacheOption = None,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Tune a per-prize table to be hard to exploit, or to beat named players."""
    with progress_bar("Tuning") as progress:
        done = gops.tune(
            output,
            rules,
            cache,
            against=against or (),
            start=start,
            steps=steps,
            games=games,
            seed=seed,
            max_seconds=max_seconds,
            jobs=jobs,
            progress=progress,
        )
    if as_json:
        show_json(done.as_dict())
        return
    show(f"Wrote a tuned table for {rules} to {printable(str(output))}.")
    show("\n".join(done.notes) + "\n")
    _show_grades(done)
    if not done.improved:
        show("It is no better than the table that it started from. Keep that one, or take more --steps.")


def _show_grades(done: "gops.Tuning") -> None:
    units = units_of(done.rules)
    table = grid(units.payoff, "Before", "After")
    for before, after in zip(done.before, done.after, strict=True):
        label = "of a best response" if after.opponent is None else f"against {printable(after.opponent)}"
        table.add_row(label, _figure(before, units.digits), _figure(after, units.digits))
    show(table)
    sampled = [grade for grade in (*done.before, *done.after) if not grade.exact]
    if sampled:
        show(f"\nWith 95% intervals, from {counted(done.games, 'game')} that the tuning did not see.")
    if any(grade.opponent is None for grade in sampled):
        show(_LOWER_BOUND)


def _figure(grade: "gops.Grade", digits: int) -> str:
    if grade.interval is None:
        return f"exactly {grade.value:.4f}"
    value, low, high = (f"{figure:z.{digits}f}" for figure in (grade.value, *grade.interval))
    bound = "at least " if grade.opponent is None else ""
    return f"{bound}{value} ({low} to {high})"

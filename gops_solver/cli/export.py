"""`gops export`: the equilibrium or a player as a probability table, or a table in another format."""

from pathlib import Path
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import Rules
from gops_solver.cli.options import (
    CacheOption,
    JobsOption,
    JsonOption,
    SeedOption,
)
from gops_solver.cli.output import progress_bar, show, show_json
from gops_solver.frontend import FULL_FORMATS, PRIZE_SUFFIXES, counted, printable, size_text

_TABLE_HELP = (
    "opening (the first move), average (the bids over whole games) or full (the mix in every position); "
    "a table to convert: a file, hunneyman or tuned; or any other player, for what it bids on each prize."
)
_OUTPUT_HELP = f"Its ending sets the format: {' '.join(PRIZE_SUFFIXES)}; for a full table {' '.join(FULL_FORMATS)}."


def export(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help=_OUTPUT_HELP)],
    table: Annotated[str, typer.Option(metavar="KIND|PLAYER", help=_TABLE_HELP)] = "opening",
    games: Annotated[int | None, typer.Option(help="Sample the average or a player from so many games.")] = None,
    rules: Rules = Rules(),
    cache: CacheOption = None,
    seed: SeedOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the bids of the equilibrium or of a player as a table or a heat map, or convert a table."""
    with progress_bar("Exporting") as progress:
        done = gops.export(output, table, rules, cache, games=games, seed=seed, jobs=jobs, progress=progress)
    size = output.stat().st_size
    if as_json:
        show_json({"path": str(output), "rows": done.rows, "bytes": size, **done.facts, "notes": done.notes})
        return
    rows = counted(done.rows, "row")
    what = f"the {table} table for {rules}" if table in ("opening", "average", "full") else printable(table)
    show(f"Wrote {what} to {printable(str(output))} ({rows}, {size_text(size)}).")
    show("\n".join(done.notes))

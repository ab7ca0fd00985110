"""`gops report`: one player's sheet, as a page that stands alone."""

from pathlib import Path
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import Rules
from gops_solver.cli import options
from gops_solver.cli.approximation import approximate_text
from gops_solver.cli.games import PLAYER_HELP, ForfeitOption, PositionalOption, TimeLimitOption
from gops_solver.cli.output import note, progress_bar, show, show_json, worded
from gops_solver.frontend import printable


def report(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER_HELP)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.html", help="Write the whole sheet as a page.")
    ] = None,
    games: Annotated[int, typer.Option(help="Games against each plain player; the other samples follow it.")] = 400,
    rules: Rules = Rules(),
    positional: PositionalOption = False,
    time_limit: TimeLimitOption = None,
    forfeit: ForfeitOption = False,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    cache: options.CacheOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Grade a player, and say why it loses, on a page to read or to hand in."""
    with progress_bar("Measuring") as progress:
        sheet = gops.report(
            player,
            rules,
            cache,
            output=output,
            games=games,
            seed=seed,
            positional=positional,
            time_limit=time_limit,
            forfeit=forfeit,
            jobs=jobs,
            progress=progress,
        )
    if as_json:
        show_json(sheet.as_dict())
    else:
        _show_summary(sheet)
    note(f"Wrote {printable(str(output))}." if output else "For the whole sheet, add -o FILE.html.")


def _show_summary(sheet: "gops.Report") -> None:
    show(f"{printable(sheet.player)}: {sheet.rules}; seed {sheet.seed}")
    remarks = [f"{what}: left out. {printable(worded(why))}" for what, why in sheet.left_out.items()]
    if sheet.first_error:
        remarks.insert(0, f"Its first error: {sheet.first_error.message}")
    if sheet.typical_error:
        remarks.append(approximate_text(sheet.typical_error, sheet.rules))
    for lines in (sheet.verdict, sheet.findings, remarks):
        if lines:
            show("\n" + "\n".join(lines))

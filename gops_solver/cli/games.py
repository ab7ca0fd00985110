"""What the commands that play games share: their options, and the checks that come before the first card."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gops_solver.cli.output import note, progress_bar, show
from gops_solver.game.rules import Rules
from gops_solver.progress import Progress

if TYPE_CHECKING:
    from gops_solver.analysis.statistics import Average
    from gops_solver.players.player import Player

PLAYER_HELP = "A name from `gops players`, a table file, or file.py:name."

LuckOption = Annotated[
    bool | None,
    typer.Option(
        "--luck/--no-luck",
        help="Also give the luck-adjusted result, from a solved table. Default: where it costs little.",
    ),
]


def solve_missing(players: Iterable["Player"], cache: Path | None, jobs: int | None) -> None:
    """Solve the tables that these players need, under a progress bar of their own."""
    from gops_solver.players.needs import prepare_players, require_tables

    with progress_bar("Solving") as progress:
        require_tables(players, cache, None, jobs, progress)
        prepare_players(players, progress)


def announcing(heading: str, as_json: bool, progress: Progress) -> Progress:
    """The heading comes with the first report, so that a run that is refused shows only its error."""
    shown = False

    def report(done: float, total: float) -> None:
        nonlocal shown
        if not shown:
            (note if as_json else show)(heading)
            shown = True
        progress(done, total)

    return report


def payoff_name(rules: Rules) -> str:
    return "Margin" if rules.objective == "points" else "P(win) - P(loss)"


def payoff_digits(rules: Rules) -> int:
    return 2 if rules.objective == "points" else 3


def with_interval(figure: "Average", digits: int = 2, sign: str = "+") -> str:
    mean, low, high = (f"{value:{sign}z.{digits}f}" for value in (figure.mean, figure.low, figure.high))
    return f"{mean} ({low} to {high})" if figure.stderr < float("inf") else mean

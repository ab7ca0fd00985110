"""What the commands that play games share."""

import math
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver.cli.output import note, show
from gops_solver.support.progress import Progress

PLAYER_HELP = "A name from `gops players`, a table file, file.py, file.py:name, or run:COMMAND."

LuckOption = Annotated[
    bool | None,
    typer.Option(
        "--luck/--no-luck",
        help="Also give the luck-adjusted result, from a solved table. Default: where it costs little.",
    ),
]


def announcing(heading: str, as_json: bool, progress: Progress) -> Progress:
    """The heading comes with the first report, so that a run that is refused shows only its error."""
    say = note if as_json else show
    announced = False

    def report(done: float, total: float) -> None:
        nonlocal announced
        if not announced:
            say(heading)
            announced = True
        progress(done, total)

    return report


def with_interval(figure: "gops.Average", digits: int = 2, sign: str = "+") -> str:
    """A mean with its 95% interval, which a single game does not have."""
    mean, low, high = (f"{value:{sign}z.{digits}f}" for value in (figure.mean, figure.low, figure.high))
    return f"{mean} ({low} to {high})" if math.isfinite(figure.stderr) else mean

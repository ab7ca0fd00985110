"""What the commands that play games share: options, headings, and the report on faulty bots."""

import math
from collections.abc import Iterable
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver.cli.output import note, show
from gops_solver.frontend import Progress, counted, printable

_LINES_SHOWN = 10

ForfeitOption = Annotated[
    bool, typer.Option("--forfeit", help="A faulty bot loses that game, and the run goes on. This is no sandbox.")
]
TimeLimitOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The time that a bot's file or a program has for each bid.")
]
PositionalOption = Annotated[
    bool, typer.Option("--positional", help="Your word that a run: program goes by the position alone.")
]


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


def show_forfeits(players: "Iterable[gops.SeatResult | gops.Standing]") -> None:
    for player in players:
        if not (error := player.first_error):
            continue
        dropped = ", and was dropped" if player.dropped else ""
        show(f"\n{printable(player.name)} forfeited {counted(player.forfeits, 'game')}{dropped}.")
        if error.game is not None:
            show(f"  Its first error was in game {error.game} against {printable(' and '.join(error.opponents))}:")
        show(f"  {error.message}")
        if error.output:
            _show_output(error.output.split("\n"))


def _show_output(lines: list[str]) -> None:
    show("  It printed, among other lines:" if len(lines) > _LINES_SHOWN else "  It printed:")
    for line in lines[-_LINES_SHOWN:]:
        show(f"  | {line}")

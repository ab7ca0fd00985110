"""The options about users' bots that several commands share, and the report on faulty ones."""

from collections.abc import Iterable
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver.cli.output import show
from gops_solver.support.errors import printable
from gops_solver.support.quantities import counted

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

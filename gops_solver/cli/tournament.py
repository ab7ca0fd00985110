"""`gops tournament`: a round robin."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gops_solver.cli import options
from gops_solver.cli.games import (
    PLAYER_HELP,
    LuckOption,
    announcing,
    payoff_digits,
    payoff_name,
    with_interval,
)
from gops_solver.cli.output import console, grid, note, printable, progress_bar, show, show_json
from gops_solver.files import check_not_input
from gops_solver.game.rules import Rules

if TYPE_CHECKING:
    from gops_solver.analysis.tournament.result import TournamentResult


def tournament(
    players: Annotated[
        list[str] | None, typer.Argument(metavar="[PLAYER]...", help=f"{PLAYER_HELP} Default: all built-in players.")
    ] = None,
    games: Annotated[int, typer.Option(help="Games in each pairing.")] = 1000,
    cards: options.CardsOption = 13,
    objective: options.ObjectiveOption = "points",
    ties: options.TiesOption = "split",
    order: options.OrderOption = "random",
    luck: LuckOption = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", metavar="FILE", help="Save as .csv, .json, .png or .svg. Can be repeated."),
    ] = None,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    cache: options.CacheOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play every player against every other on the same deals, and rank them."""
    from gops_solver.analysis.run_settings import checked_settings
    from gops_solver.analysis.tournament.files import check_output, write_tournament
    from gops_solver.analysis.tournament.round_robin import entrants
    from gops_solver.analysis.tournament.round_robin import tournament as play_tournament
    from gops_solver.players.registry import player_files

    rules = Rules(cards, objective, ties, order)
    settings, specs = checked_settings(rules, games, seed, cache), entrants(players or None, rules)
    for path in outputs or ():
        check_output(path)
        check_not_input(path, player_files(players or ()))

    heading = f"{games:,} game{'s' * (games > 1)} a pairing of {rules}; seed {settings.seed}"
    with progress_bar("Playing") as bar:
        progress = announcing(heading, as_json, bar)
        result = play_tournament(
            specs, rules, cache, games=games, seed=settings.seed, jobs=jobs, luck=luck, progress=progress
        )
    if as_json:
        show_json(result.as_dict())
    else:
        _show_ranking(result)
        _show_cross_table(result)
    for path in outputs or ():
        write_tournament(path, result)
        note(f"Wrote {path}.")


def _show_ranking(result: "TournamentResult") -> None:
    table = grid("Player", f"{payoff_name(result.rules)} (95% interval)", "Wins", "Losses", "Draws")
    for standing in result.ranking:
        counts = (f"{count:,}" for count in (standing.wins, standing.losses, standing.draws))
        payoff = with_interval(standing.payoff, payoff_digits(result.rules))
        table.add_row(f"{standing.rank:2}. {printable(standing.name)}", payoff, *counts)
    show()
    show(table)


def _show_cross_table(result: "TournamentResult") -> None:
    """Columns go by letter, and in as many parts as the terminal's width asks for."""
    lettered = {standing.name: _letters(at) for at, standing in enumerate(result.ranking)}
    names, digits = list(lettered), payoff_digits(result.rules) - 1
    at_once = max((console().width - 4 - max(map(len, names))) // 7, 1)
    show(f"\n{payoff_name(result.rules)} of the row against the column:")
    for part in (names[first : first + at_once] for first in range(0, len(names), at_once)):
        table = grid("", *(lettered[name] for name in part))
        for name in names:
            cells = (
                "." if name == other else f"{result.result(name, other).payoff.mean:+z.{digits}f}" for other in part
            )
            table.add_row(f"{lettered[name]} {printable(name)}", *cells)
        show()
        show(table)


def _letters(at: int) -> str:
    return chr(ord("a") + at % 26) * (1 + at // 26)

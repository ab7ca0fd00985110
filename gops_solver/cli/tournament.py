"""`gops tournament`: a round robin."""

from contextlib import nullcontext
from pathlib import Path
from string import ascii_lowercase
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import Rules
from gops_solver.cli import options
from gops_solver.cli.games import (
    PLAYER_HELP,
    ForfeitOption,
    LuckOption,
    TimeLimitOption,
    announcing,
    show_forfeits,
    with_interval,
)
from gops_solver.cli.output import console, grid, note, progress_bar, show, show_json
from gops_solver.frontend import check_not_input, check_writable, chosen_seed, counted, printable, units_of

_LETTER_WIDTH = 4
_CELL_WIDTH = 7


def tournament(
    players: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PLAYER]...", help=f"{PLAYER_HELP} Or a folder. Default: all built in."),
    ] = None,
    games: Annotated[int, typer.Option(help="Games in each pairing.")] = 1000,
    rules: Rules = Rules(),
    luck: LuckOption = None,
    time_limit: TimeLimitOption = None,
    forfeit: ForfeitOption = False,
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", metavar="FILE", help="Save as .csv, .json, .png or .svg. Can be repeated."),
    ] = None,
    records: Annotated[Path | None, typer.Option(metavar="FILE", help="Add every game to this file.")] = None,
    reports: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Write each player's sheet, and index.html.")
    ] = None,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    cache: options.CacheOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play every player against every other on the same deals, and rank them."""
    from gops_solver.frontend import check_tournament_path, player_files

    seed = chosen_seed(seed)
    for path in outputs or ():
        check_tournament_path(path)
        check_not_input(path, player_files(players or ()))
    if records:
        check_not_input(records, player_files(players or ()))
        if records.resolve() in [path.resolve() for path in outputs or ()]:
            raise gops.InputError("--output and --records name the same file. Give each its own.")
    if reports:
        reports.mkdir(parents=True, exist_ok=True)
        check_writable(reports / "index.html")

    heading = f"{counted(games, 'game')} a pairing of {rules}; seed {seed}"
    with gops.RecordFile(records) if records else nullcontext() as file, progress_bar("Playing") as bar:
        progress = announcing(heading, as_json, bar)
        result = gops.tournament(
            players or None,
            rules,
            cache,
            games=games,
            seed=seed,
            jobs=jobs,
            luck=luck,
            on_game=file.add if file else None,
            progress=progress,
            time_limit=time_limit,
            forfeit=forfeit,
        )
    if as_json:
        show_json(result.as_dict())
    else:
        _show_ranking(result)
        _show_cross_table(result)
        _show_alike(result)
        show_forfeits(result.ranking)
    if records:
        note(f"Added the games to {records}.")
    for path in outputs or ():
        gops.write_tournament(path, result)
        note(f"Wrote {path}.")
    if reports:
        with progress_bar("Writing the sheets") as bar:
            gops.write_reports(reports, result, jobs=jobs, progress=bar)
        note(f"Wrote a sheet for each player, and {reports / 'index.html'}.")


def _show_ranking(result: "gops.TournamentResult") -> None:
    units = units_of(result.rules)
    table = grid("Player", f"{units.payoff} (95% interval)", "Wins", "Losses", "Draws")
    has_forfeits = any(standing.forfeits for standing in result.ranking)
    if has_forfeits:
        table.add_column("Forfeits", justify="right")
    for standing in result.ranking:
        counts = [f"{count:,}" for count in (standing.wins, standing.losses, standing.draws)]
        if has_forfeits:
            counts.append(f"{standing.forfeits:,}")
        payoff = "dropped" if standing.dropped else with_interval(standing.payoff, units.digits)
        table.add_row(f"{standing.rank:2}. {printable(standing.name)}", payoff, *counts)
    show()
    show(table)


def _show_alike(result: "gops.TournamentResult") -> None:
    if result.alike:
        show("\nThese play alike, given the same positions and random numbers. That is no proof of copying.")
    for group in result.alike:
        show(f"  {printable(', '.join(group.players))}: {group.agreement:.0%} of bids agree")


def _show_cross_table(result: "gops.TournamentResult") -> None:
    """Columns go by letter, and in as many parts as the terminal's width asks for."""
    units = units_of(result.rules)
    names = [standing.name for standing in result.ranking if not standing.dropped]
    if len(names) < 2:
        return
    rows = {name: result.cross_row(name) for name in names}
    letters = {name: _letters(place) for place, name in enumerate(names)}

    def cell(name: str, opponent: str) -> str:
        mean = rows[name][opponent]
        return "." if mean is None else f"{mean:+z.{units.digits - 1}f}"

    room = console().width - _LETTER_WIDTH - max(map(len, names))
    columns = max(room // _CELL_WIDTH, 1)
    show(f"\n{units.payoff} of the row against the column:")
    for first in range(0, len(names), columns):
        opponents = names[first : first + columns]
        table = grid("", *(letters[opponent] for opponent in opponents))
        for name in names:
            table.add_row(f"{letters[name]} {printable(name)}", *(cell(name, opponent) for opponent in opponents))
        show()
        show(table)


def _letters(place: int) -> str:
    """a to z, then aa to zz, and so on."""
    laps, letter = divmod(place, len(ascii_lowercase))
    return ascii_lowercase[letter] * (laps + 1)

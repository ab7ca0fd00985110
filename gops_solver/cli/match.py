"""`gops match`: a series of games between two or three players."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gops_solver.cli import faces, options
from gops_solver.cli.games import (
    PLAYER_HELP,
    LuckOption,
    announcing,
    payoff_digits,
    payoff_name,
    with_interval,
)
from gops_solver.cli.output import console, grid, note, printable, progress_bar, show, show_json
from gops_solver.errors import InputError
from gops_solver.files import check_not_input, check_writable
from gops_solver.formats.records.files import record_writer
from gops_solver.game.cards import card_name
from gops_solver.game.record import Record
from gops_solver.game.referee import check_seats
from gops_solver.game.rules import Rules
from gops_solver.progress import Progress

if TYPE_CHECKING:
    from gops_solver.analysis.match.results import MatchResult


def match(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER PLAYER [PLAYER]", help=PLAYER_HELP)],
    games: Annotated[int, typer.Option(help="How many games to play.")] = 1000,
    cards: options.CardsOption = 13,
    objective: options.ObjectiveOption = "points",
    ties: options.TiesOption = "split",
    order: options.OrderOption = "random",
    exact: Annotated[bool, typer.Option("--exact", help="Work out the expected result instead of playing.")] = False,
    luck: LuckOption = None,
    transcript: Annotated[bool, typer.Option("--transcript", help="Show every game round by round.")] = False,
    records: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the games as JSON Lines.")] = None,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    cache: options.CacheOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play two or three players against each other."""
    from gops_solver.analysis.match.playing import match as play_match
    from gops_solver.analysis.run_settings import checked_settings
    from gops_solver.players.registry import player_files

    rules, seats = Rules(cards, objective, ties, order), len(players)
    settings = checked_settings(rules, games, seed, cache)
    check_seats(seats)
    if exact and (seats > 2 or luck or transcript or records):
        raise InputError(
            "--exact plays no games, and is for two players. "
            "Leave it out, or drop the third player, --luck, --transcript and --records."
        )
    if records:
        check_writable(records)
        check_not_input(records, player_files(players))
    if exact:
        _exact(players, rules, cache, jobs, as_json)
        return

    heading = f"{games:,} game{'s' * (games > 1)} of {rules}; seed {settings.seed}"
    with _watching(records, transcript, as_json) as (on_game, progress):
        result = play_match(
            players[0],
            players[1],
            rules,
            cache,
            third=players[2] if seats > 2 else None,
            games=games,
            seed=settings.seed,
            jobs=jobs,
            luck=luck,
            on_game=on_game,
            progress=announcing(heading, as_json, progress),
        )
    if as_json:
        show_json(result.as_dict())
        return
    _show_cards(result)
    _show_totals(result)


@contextmanager
def _watching(
    records: Path | None, transcript: bool, as_json: bool
) -> Iterator[tuple[Callable[[Record], None] | None, Progress]]:
    """What to do with each game, and with each report. A transcript takes the place of the bar once it begins."""
    screen = console(stderr=as_json)
    marks = faces.suit_marks()
    transcribed = 0
    with record_writer(records) if records else nullcontext() as write, ExitStack() as bar:
        report = bar.enter_context(progress_bar("Playing"))

        def on_game(record: Record) -> None:
            nonlocal transcribed
            if write:
                write(record)
            if transcript:
                bar.close()
                transcribed += 1
                screen.print(f"\nGame {transcribed}", faces.transcript(record, marks))

        def progress(done: float, total: float) -> None:
            if not transcribed:
                report(done, total)

        yield on_game if records or transcript else None, progress
    if records:
        note(f"Wrote {records}.")


def _show_totals(result: "MatchResult") -> None:
    sides, rules = result.players, result.rules
    rows = {
        "Wins": [f"{side.wins:,}" for side in sides],
        "Losses": [f"{side.losses:,}" for side in sides],
        "Draws": [f"{side.draws:,}" for side in sides],
        "Win rate": [
            f"{side.win_rate.mean:.1%} ({side.win_rate.low:.1%} to {side.win_rate.high:.1%})" for side in sides
        ],
        "Score": [with_interval(side.score, sign="") for side in sides],
        "Margin": [with_interval(side.margin) for side in sides],
    }
    rows[payoff_name(rules)] = [with_interval(side.payoff, payoff_digits(rules)) for side in sides]
    if adjusted := [side.luck_adjusted for side in sides if side.luck_adjusted]:
        rows["  luck-adjusted"] = [with_interval(figure, payoff_digits(rules)) for figure in adjusted]
    table = grid("", *(side.name for side in sides))
    for label, cells in rows.items():
        table.add_row(label, *cells)
    show()
    show(table)
    if result.games > 1:
        show("\nMeans per game, with 95% intervals." + " A margin is over the better rival." * (len(sides) > 2))


def _show_cards(result: "MatchResult") -> None:
    table = grid("Card")
    for side in result.players:
        table.add_column(f"{printable(side.name)}\nwon/lost/tied", justify="right", overflow="fold")
        table.add_column("prize", justify="right", overflow="fold")
    for card in result.rules.deck:
        cells = []
        for side in result.players:
            rounds = side.rounds_won[card], side.rounds_lost[card], side.rounds_tied[card]
            cells += ["/".join(f"{times:{len(str(result.games))}}" for times in rounds), str(side.prizes_won[card])]
        table.add_row(card_name(card), *cells)
    show("\nHow the rounds went in which each card was bid, and how often it was won as a prize:\n")
    show(table)


def _exact(players: list[str], rules: Rules, cache: Path | None, jobs: int | None, as_json: bool) -> None:
    from gops_solver.analysis.exact_match import exact_match

    with progress_bar("Working out") as progress:
        result = exact_match(players[0], players[1], rules, cache, jobs=jobs, progress=progress)
    if as_json:
        show_json(result.as_dict())
        return
    first, second = map(printable, result.players)
    show(f"{first} against {second}, without sampling: {rules}\n")
    table = grid("", result.players[0])
    table.add_row("Expected margin", f"{result.mean_margin:+z.6f}")
    for label, chance in (("P(win)", result.win), ("P(loss)", result.loss), ("P(draw)", result.draw)):
        table.add_row(label, f"{chance:z.6f}")
    show(table)

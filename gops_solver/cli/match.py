"""`gops match`: a series of games between two or three players."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import InputError, Record, Rules
from gops_solver.cli import faces, options
from gops_solver.cli.games import (
    PLAYER_HELP,
    ForfeitOption,
    LuckOption,
    PositionalOption,
    TimeLimitOption,
    announcing,
    show_forfeits,
    with_interval,
)
from gops_solver.cli.output import console, grid, note, progress_bar, show, show_json
from gops_solver.frontend import (
    Progress,
    check_not_input,
    check_seats,
    chosen_seed,
    counted,
    printable,
    prize_name,
    units_of,
)


def match(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER PLAYER [PLAYER]", help=PLAYER_HELP)],
    games: Annotated[int, typer.Option(help="How many games to play.")] = 1000,
    rules: Rules = Rules(),
    exact: Annotated[bool, typer.Option("--exact", help="Work out the expected result instead of playing.")] = False,
    positional: PositionalOption = False,
    luck: LuckOption = None,
    time_limit: TimeLimitOption = None,
    forfeit: ForfeitOption = False,
    transcript: Annotated[bool, typer.Option("--transcript", help="Show every game round by round.")] = False,
    records: Annotated[Path | None, typer.Option(metavar="FILE", help="Add the games to this file.")] = None,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    cache: options.CacheOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play two or three players against each other."""
    from gops_solver.frontend import player_files

    seed = chosen_seed(seed)
    seats = len(players)
    check_seats(seats, rules)
    if exact and (seats > 2 or luck or transcript or records or forfeit or time_limit is not None):
        raise InputError(
            "--exact plays no games, and is for two players. "
            "Leave it out, or drop the third player, --luck, --transcript, --records, --forfeit and --time-limit."
        )
    if records:
        check_not_input(records, player_files(players))
    if exact:
        with progress_bar("Working out") as progress:
            expected = gops.exact_match(
                players[0], players[1], rules, cache, positional=positional, jobs=jobs, progress=progress
            )
        if as_json:
            show_json(expected.as_dict())
        else:
            _show_expected(expected)
        return

    heading = f"{counted(games, 'game')} of {rules}; seed {seed}"
    with _following(records, transcript, as_json) as (on_game, progress):
        result = gops.match(
            players[0],
            players[1],
            rules,
            cache,
            third=players[2] if seats > 2 else None,
            games=games,
            seed=seed,
            jobs=jobs,
            luck=luck,
            on_game=on_game,
            progress=announcing(heading, as_json, progress),
            time_limit=time_limit,
            forfeit=forfeit,
        )
    if as_json:
        show_json(result.as_dict())
        return
    _show_cards(result)
    _show_totals(result)
    show_forfeits(result.players)


@contextmanager
def _following(
    records: Path | None, transcript: bool, as_json: bool
) -> Iterator[tuple[Callable[[Record], None] | None, Progress]]:
    """What to do with each game, and with each report. A transcript takes the place of the bar once it begins."""
    screen = console(stderr=as_json)
    marks = faces.suit_marks()
    transcribed = 0
    with gops.RecordFile(records) if records else nullcontext() as file, ExitStack() as bar:
        report = bar.enter_context(progress_bar("Playing"))

        def on_game(record: Record) -> None:
            nonlocal transcribed
            if file:
                file.add(record)
            if transcript:
                bar.close()
                transcribed += 1
                screen.print(f"\nGame {transcribed}", faces.transcript(record, marks))

        def progress(done: float, total: float) -> None:
            if not transcribed:
                report(done, total)

        yield on_game if records or transcript else None, progress
    if records:
        note(f"Added the games to {records}.")


def _show_totals(result: "gops.MatchResult") -> None:
    sides = result.players
    units = units_of(result.rules)
    rows = {
        "Wins": [f"{side.wins:,}" for side in sides],
        "Losses": [f"{side.losses:,}" for side in sides],
        "Draws": [f"{side.draws:,}" for side in sides],
        "Win rate": [_percentages(side.win_rate) for side in sides],
        "Score": [with_interval(side.score, sign="") for side in sides],
        "Margin": [with_interval(side.margin) for side in sides],
    }
    # For points the payoff is the margin, so this adds no row.
    rows[units.payoff] = [with_interval(side.payoff, units.digits) for side in sides]
    if adjusted := [side.luck_adjusted for side in sides if side.luck_adjusted]:
        rows["  luck-adjusted"] = [with_interval(figure, units.digits) for figure in adjusted]
    table = grid("", *(side.name for side in sides))
    for label, cells in rows.items():
        table.add_row(label, *cells)
    show()
    show(table)
    if result.games > 1:
        about_margins = " A margin is over the better rival." if len(sides) > 2 else ""
        show(f"\nMeans per game, with 95% intervals.{about_margins}")


def _percentages(rate: "gops.Average") -> str:
    return f"{rate.mean:.1%} ({rate.low:.1%} to {rate.high:.1%})"


def _show_cards(result: "gops.MatchResult") -> None:
    are_prizes = result.rules.prize_deck is None
    table = grid("Card")
    for side in result.players:
        table.add_column(f"{printable(side.name)}\nwon/lost/tied", justify="right", overflow="fold")
        if are_prizes:
            table.add_column("prize", justify="right", overflow="fold")
    width = len(str(result.games))
    for card in result.rules.deck:
        cells = []
        for side in result.players:
            rounds = side.rounds_won[card], side.rounds_lost[card], side.rounds_tied[card]
            cells.append("/".join(f"{times:{width}}" for times in rounds))
            if are_prizes:
                cells.append(str(side.prizes_won[card]))
        table.add_row(prize_name(result.rules, card), *cells)
    as_prize = ", and how often it was won as a prize" if are_prizes else ""
    show(f"\nHow the rounds went in which each card was bid{as_prize}:\n")
    show(table)
    if not are_prizes:
        _show_prizes(result)


def _show_prizes(result: "gops.MatchResult") -> None:
    table = grid("Prize", *(side.name for side in result.players))
    for prize in sorted(set(result.rules.prizes)):
        table.add_row(str(prize), *(str(side.prizes_won[prize]) for side in result.players))
    show("\nHow often each prize was taken:\n")
    show(table)


def _show_expected(result: "gops.ExactMatch") -> None:
    first, second = map(printable, result.players)
    show(f"{first} against {second}, without sampling: {result.rules}\n")
    table = grid("", result.players[0])
    table.add_row("Expected margin", f"{result.mean_margin:+z.6f}")
    for label, chance in (("P(win)", result.win), ("P(loss)", result.loss), ("P(draw)", result.draw)):
        table.add_row(label, f"{chance:z.6f}")
    show(table)

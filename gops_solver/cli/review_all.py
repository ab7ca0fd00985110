"""`gops review --all`: each player's results and mistakes, and where they are made."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import gops_solver as gops
from gops_solver import InputError
from gops_solver.cli.approximation import approximate_text
from gops_solver.cli.games import with_interval
from gops_solver.cli.output import grid, note, progress_bar, show, show_json
from gops_solver.frontend import Phrase, check_not_input, counted, printable, prize_name, units_of

_REASONS_SHOWN = 5
_UNSEEN = (
    "A bid's cost is against the equilibrium, so it cannot see predictability: a player with few mistakes may still "
    "lose every game to one who knows its habits. `gops report` measures both."
)


def review_all(file: Path | None, output: Path | None, per_game: Path | None, as_json: bool, **settings: Any) -> None:
    """`settings` are the other arguments of `gops.review_all`."""
    from gops_solver.frontend import check_csv_path

    if file is None:
        raise InputError("--all needs a file of games. Name one, as in: gops review --all games.csv")
    if output:
        check_csv_path(output)  # before work that may take minutes
        check_not_input(output, [file])
    if output and per_game and output.resolve() == per_game.resolve():
        raise InputError("--output and --per-game name the same file. Give each its own.")
    with progress_bar("Reviewing") as progress:
        review = gops.review_all(file, per_game=per_game, progress=progress, **settings)
    note_columns(review.columns)
    _note_skipped(review)
    if output:
        review.write_csv(output)
    for written in filter(None, (output, per_game)):
        note(f"Wrote {printable(str(written))}.")
    if as_json:
        show_json(review.as_dict())
    else:
        _show_summary(review)


def note_columns(columns: dict[str, str]) -> None:
    if columns:
        used = (role if role == heading else f"{role}={heading}" for role, heading in columns.items())
        note(f"Columns used: {printable(', '.join(used))}.")


def _note_skipped(review: "gops.BulkReview") -> None:
    shown = review.skip_reasons[:_REASONS_SHOWN]
    for reason in shown:
        note(Phrase("Skipped: {}", reason))
    if review.skipped > len(shown):
        note(f"And {review.skipped - len(shown):,} more.")


def _show_summary(review: "gops.BulkReview") -> None:
    later = f" from round {review.from_round}" if review.from_round > 1 else ""
    skipped = f", and skipped {review.skipped:,}" if review.skipped else ""
    show(f"Reviewed {counted(review.games, 'game')}{later}{skipped}.")
    for rules, group in groupby(review.players, key=lambda player: player.rules):
        players = list(group)
        show(f"\nResults and mistakes a game, with 95% intervals ({rules})\n")
        _show_players(players)
        show(f"\n{_UNSEEN}")
        show("\nMean cost of a bid, by round\n")
        _show_means(players, lambda player: player.by_round, str)
        show("\nMean cost of a bid, by prize\n")
        _show_means(players, lambda player: player.by_prize, partial(prize_name, rules))
    if review.skipped_by_player:
        show("\nSkipped games, which the figures above leave out\n")
        table = grid("Player", "Games", "With an illegal bid of their own")
        for player in review.skipped_by_player:
            table.add_row(printable(player.name), f"{player.games:,}", f"{player.illegal:,}")
        show(table)
    if review.typical_error is not None:
        show(f"\n{approximate_text(review.typical_error, *(player.rules for player in review.players))}")


def _show_players(players: Sequence["gops.PlayerReview"]) -> None:
    units = units_of(players[0].rules)
    table = grid("Player", "Games", "Won/lost/drawn", units.payoff, "Mistakes", "Costly bids")
    for player in players:
        table.add_row(
            printable(player.name),
            f"{player.games:,}" + (f" ({player.unfinished:,} broken off)" if player.unfinished else ""),
            f"{player.wins}/{player.losses}/{player.draws}",
            with_interval(player.payoff, units.digits) if player.payoff else "-",
            with_interval(player.mistakes, units.digits, sign=""),
            f"{player.costly_bids / player.bids:.1%}",
        )
    show(table)


def _show_means(
    players: Sequence["gops.PlayerReview"],
    means_of: Callable[["gops.PlayerReview"], dict[int, float]],
    heading_of: Callable[[int], str],
) -> None:
    digits = units_of(players[0].rules).digits
    numbers = sorted({number for player in players for number in means_of(player)})
    table = grid("Player", *map(heading_of, numbers))
    for player in players:
        means = means_of(player)
        table.add_row(printable(player.name), *(f"{means[at]:.{digits}f}" if at in means else "" for at in numbers))
    show(table)

"""A tournament's result as CSV, JSON or a plot."""

import csv
import json
from pathlib import Path

from gops_solver.analysis.matches.tournament import Standing, TournamentResult
from gops_solver.formats.csv_output import figure_cell, text_cell
from gops_solver.game.rules import written_rules
from gops_solver.support.errors import printable
from gops_solver.support.outputs import check_suffix, check_writable, replacing
from gops_solver.support.statistics import jsonable

_FIGURE_HEADINGS = "payoff", "stderr", "low", "high", "mean_margin"


def _write_json(result: TournamentResult, path: Path) -> None:
    path.write_text(json.dumps(result.as_dict(), allow_nan=False) + "\n", encoding="utf-8")


def _write_csv(result: TournamentResult, path: Path) -> None:
    """The ranking and the cross table side by side, a row for each player."""
    settings = {**written_rules(result.rules), "games": result.games, "seed": result.seed}
    opponents = [f"vs {printable(standing.name)}" for standing in result.ranking]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        standing_headings = ["rank", "player", *_FIGURE_HEADINGS, "wins", "losses", "draws"]
        writer.writerow([*standing_headings, *opponents, *settings, "forfeits", "first_error"])
        for standing in result.ranking:
            against_each = map(figure_cell, result.cross_row(standing.name).values())
            error = text_cell(standing.first_error.message) if standing.first_error else ""
            writer.writerow([*_standing_cells(standing), *against_each, *settings.values(), standing.forfeits, error])


def _standing_cells(standing: Standing) -> list[object]:
    figures = [*jsonable(standing.payoff).values(), standing.mean_margin]
    counts = standing.wins, standing.losses, standing.draws
    return [standing.rank, text_cell(standing.name), *map(figure_cell, figures), *counts]


def _write_plot(result: TournamentResult, path: Path) -> None:
    from gops_solver.analysis.matches.tournament_plot import plot_tournament

    path.write_bytes(plot_tournament(result, path.suffix))


_WRITERS = {".csv": _write_csv, ".json": _write_json, ".png": _write_plot, ".svg": _write_plot}


def check_tournament_path(path: Path) -> None:
    check_suffix(path.suffix, _WRITERS, "A tournament")
    check_writable(path)


def write_tournament(path: str | Path, result: TournamentResult) -> None:
    """Save a tournament in the format that the file's ending names: .csv, .json, or .png or .svg for a plot."""
    path = Path(path)
    check_tournament_path(path)
    with replacing(path) as scratch:
        _WRITERS[path.suffix.lower()](result, scratch)

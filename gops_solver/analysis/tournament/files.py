"""A tournament's result as CSV, JSON or a plot."""

import csv
import json
from pathlib import Path

from gops_solver.analysis.statistics import jsonable
from gops_solver.analysis.tournament import TournamentResult
from gops_solver.errors import printable
from gops_solver.files import check_suffix, check_writable, replacing


def _write_json(result: TournamentResult, path: Path) -> None:
    path.write_text(json.dumps(result.as_dict(), allow_nan=False) + "\n", encoding="utf-8")


def _write_csv(result: TournamentResult, path: Path) -> None:
    """The ranking and the cross table side by side, a row for each player."""
    terms = {**vars(result.rules), "games": result.games, "seed": result.seed}
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        figures = "rank", "player", "payoff", "stderr", "low", "high", "mean_margin", "wins", "losses", "draws"
        rows.writerow([*figures, *(f"vs {printable(other.name)}" for other in result.ranking), *terms])
        for one in result.ranking:
            means = [*jsonable(one)["payoff"].values(), one.mean_margin]
            cross = [
                None if other is one else result.result(one.name, other.name).payoff.mean for other in result.ranking
            ]
            counts = one.wins, one.losses, one.draws
            rows.writerow(
                [one.rank, _as_text(one.name), *map(_cell, means), *counts, *map(_cell, cross), *terms.values()]
            )


def _cell(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.4f}"


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that begins like a formula."""
    shown = printable(name)
    return f"'{shown}" if shown.lstrip()[:1] in ("=", "+", "-", "@") else shown


def _write_plot(result: TournamentResult, path: Path) -> None:
    from gops_solver.analysis.tournament.plot import plot_tournament

    path.write_bytes(plot_tournament(result, path.suffix))


_WRITERS = {".csv": _write_csv, ".json": _write_json, ".png": _write_plot, ".svg": _write_plot}


def check_output(path: Path) -> None:
    check_suffix(path.suffix, _WRITERS, "A tournament")
    check_writable(path)


def write_tournament(path: str | Path, result: TournamentResult) -> None:
    """Save a tournament in the format that the file's ending names: .csv, .json, or .png or .svg for a plot."""
    check_output(path := Path(path))
    with replacing(path) as scratch:
        _WRITERS[path.suffix.lower()](result, scratch)

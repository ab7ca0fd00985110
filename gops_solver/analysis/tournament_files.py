"""A tournament's result as CSV, JSON or a plot."""

import csv
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gops_solver.analysis.match import match_json
from gops_solver.analysis.statistics import jsonable
from gops_solver.analysis.tournament import TournamentResult
from gops_solver.errors import InputError
from gops_solver.files import replacing

FORMAT = "gops-tournament"
VERSION = 1


def tournament_json(result: TournamentResult) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "rules": vars(result.rules),
        "games": result.games,
        "seed": result.seed,
        "ranking": [jsonable(standing) for standing in result.ranking],
        "cross_table": {
            one.name: {
                other.name: result.result(one.name, other.name).payoff.mean
                for other in result.ranking
                if other is not one
            }
            for one in result.ranking
        },
        "matches": [match_json(played) for played in result.matches],
    }


def _write_json(result: TournamentResult, path: Path) -> None:
    path.write_text(json.dumps(tournament_json(result), allow_nan=False) + "\n", encoding="utf-8")


def _write_csv(result: TournamentResult, path: Path) -> None:
    """The ranking and the cross table side by side, a row for each player."""
    terms = {**vars(result.rules), "games": result.games, "seed": result.seed}
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        figures = "rank", "player", "payoff", "stderr", "low", "high", "mean_margin", "wins", "losses", "draws"
        rows.writerow([*figures, *(f"vs {other.name}" for other in result.ranking), *terms])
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
    return f"'{name}" if name.lstrip()[:1] in ("=", "+", "-", "@") else name


def _write_plot(result: TournamentResult, path: Path) -> None:
    from gops_solver.analysis.tournament_plot import plot_tournament

    plot_tournament(result, path)


_WRITERS = {".csv": _write_csv, ".json": _write_json, ".png": _write_plot, ".svg": _write_plot}


def writer_for(path: Path) -> Callable[[TournamentResult, Path], None]:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"Cannot tell the format of {path}. End the name with one of {', '.join(_WRITERS)}.")
    return _WRITERS[path.suffix.lower()]


def write_tournament(path: str | Path, result: TournamentResult) -> None:
    """Save a tournament in the format that the file's ending names: .csv, .json, or .png or .svg for a plot."""
    write = writer_for(Path(path))
    with replacing(Path(path)) as scratch:
        write(result, scratch)

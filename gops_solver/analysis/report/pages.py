"""`report` and `write_reports`: one player's sheet, and those of a tournament with their index, as pages.

The templates escape all that they are given, and a page's own policy lets it load nothing and run nothing.
"""

import base64
import itertools
import os
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from gops_solver.analysis.exploit.exploit import MIN_GAMES
from gops_solver.analysis.export.heatmap import cell_colours
from gops_solver.analysis.matches.forfeits import Fault
from gops_solver.analysis.matches.schedule import enter
from gops_solver.analysis.matches.tournament import Standing, TournamentResult
from gops_solver.analysis.matches.tournament_plot import plot_tournament
from gops_solver.analysis.matches.workers import in_workers
from gops_solver.analysis.report import words
from gops_solver.analysis.report.sheet import Measures, measure, plain_players
from gops_solver.analysis.run_settings import RunSettings, checked_settings
from gops_solver.game.record import Record
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules, written_rules
from gops_solver.game.scoring import lead_counts
from gops_solver.game.units import units_of
from gops_solver.players.player import Player
from gops_solver.players.registry import BUILT_INS, PlayerSpec, player_files
from gops_solver.support.errors import InputError, printable
from gops_solver.support.machine import job_count
from gops_solver.support.outputs import check_not_input, check_suffix, check_writable, replacing
from gops_solver.support.progress import Progress, part_of, silent
from gops_solver.support.quantities import counted, whole_number
from gops_solver.support.remedies import CommandLine
from gops_solver.support.statistics import jsonable
from gops_solver.tablebase.cache import CachePath

FORMAT = "gops-report"
VERSION = 1
GAMES = 400
MAX_GAMES = 100_000
INDEX = "index.html"

_MOST_GAMES_IN_A_CLASS = 200
_LONGEST_FILE_NAME = 50


@dataclass
class Report(Measures):
    """A player's sheet: its figures, and what they say."""

    @property
    def verdict(self) -> list[str]:
        return list(words.verdict(self))

    @property
    def findings(self) -> list[str]:
        return list(words.findings(self.losses, self.rules)) if self.losses else []

    def as_dict(self) -> dict[str, Any]:
        """The sheet as `gops report --json` prints it."""
        exploit = self.exploit.as_dict() if self.exploit else {}
        game = self.lost_game
        return jsonable(replace(self, results=[], exploit=None, lost_game=None)) | {
            "format": FORMAT,
            "version": VERSION,
            "rules": written_rules(self.rules),
            "results": [played.as_dict() for played in self.results],
            "exploit": exploit or None,
            **{key: exploit.get(key) for key in ("exploitability", "exact", "interval")},
            "predictable": jsonable(self.predictable) if self.predictable else None,
            "lost_game": {"prizes": game.prizes, "bids": game.bids, "scores": game.scores} if game else None,
            "verdict": self.verdict,
            "findings": self.findings,
        }


def report(
    player: PlayerSpec,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    output: str | Path | None = None,
    games: int = GAMES,
    seed: int | None = None,
    positional: bool = False,
    time_limit: float | None = None,
    forfeit: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Report:
    """Measure a player, and write its sheet to `output`, if that is given, as one page that stands alone.

    It plays `games` games against each plain player, and fewer where each game is slow.
    """
    if not MIN_GAMES <= whole_number(games, "The number of games") <= MAX_GAMES:
        raise InputError(f"A report cannot be made from {games} games. Choose from {MIN_GAMES} to {MAX_GAMES:,}.")
    settings = checked_settings(rules, games, seed, cache, time_limit, forfeit)
    if output is not None:
        check_suffix(Path(output).suffix, [".html", ".htm"], "A report")
        check_writable(Path(output))
        check_not_input(output, player_files([str(player)]))
    sheet = _measured(*enter(player, settings, positional=positional), settings, jobs, progress)
    if output is not None:
        _write(Path(output), "sheet.html", sheet.rules, sheet=sheet, standing=None)
    return sheet


def write_reports(
    folder: str | Path, result: TournamentResult, *, jobs: int | None = None, progress: Progress = silent
) -> dict[str, Report]:
    """Write a sheet for each player of a tournament, and `index.html`. The folder is made if need be."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    files = _file_names([standing.name for standing in result.ranking])
    for file in (INDEX, *files.values()):
        check_writable(folder / file)
    standings = {standing.name: standing for standing in result.ranking}
    sheets = {}
    with closing(_sheets_of(result, jobs, progress)) as measured:
        for sheet in measured:
            standing = standings[sheet.player]
            sheet.first_error = standing.first_error or sheet.first_error
            _write(folder / files[sheet.player], "sheet.html", sheet.rules, sheet=sheet, standing=standing, cup=result)
            sheets[sheet.player] = sheet
    plot = base64.b64encode(plot_tournament(result, ".svg")).decode()
    _write(folder / INDEX, "index.html", result.rules, cup=result, sheets=sheets, files=files, plot=plot)
    return {name: sheets[name] for name in standings}


def _sheets_of(result: TournamentResult, jobs: int | None, progress: Progress) -> Generator[Report, None, None]:
    """In any order. The first is measured here, so that a table is solved once, on all the cores."""
    specs, settings = result.entries
    settings = replace(settings, games=min(max(settings.games, MIN_GAMES), _MOST_GAMES_IN_A_CLASS))
    first, *others = result.ranking
    elsewhere = [one for one in others if job_count(jobs) > 1 and isinstance(specs[one.name], str | os.PathLike)]
    here = [first, *(one for one in others if one not in elsewhere)]
    count = len(result.ranking)
    for done, standing in enumerate(here):
        yield _entry_sheet(specs[standing.name], standing, settings, jobs, part_of(progress, done, count))
    done = len(here)
    if elsewhere:
        tasks = [partial(_entry_sheet, specs[one.name], one, settings, 1, silent) for one in elsewhere]
        with closing(in_workers(tasks, min(job_count(jobs), len(tasks)), lambda: progress(done, count))) as sheets:
            for sheet in sheets:
                done += 1
                progress(done, count)
                yield sheet


def _entry_sheet(
    spec: PlayerSpec, standing: Standing, settings: RunSettings, jobs: int | None, progress: Progress
) -> Report:
    player, fault = enter(spec, settings)
    fault = standing.first_error if standing.dropped else fault
    return _measured(replace(player, name=standing.name), fault, settings, jobs, progress)


def _measured(
    player: Player, fault: Fault | None, settings: RunSettings, jobs: int | None, progress: Progress
) -> Report:
    """`fault` is why the player could not be loaded, or was dropped from a tournament."""
    sheet = Report(settings.rules, player.name, settings.games, settings.seed, first_error=fault)
    if fault:
        sheet.left_out["Its games and its grade"] = "It could not play. Mend the error, and try again."
    else:
        measure(player, sheet, settings, jobs, progress)
    return sheet


def _file_names(players: list[str]) -> dict[str, str]:
    """They differ even where case does not count, and do not go by rank, so that a second run replaces the first."""
    files: dict[str, str] = {}
    for player in sorted(players):
        stem = "-".join(re.findall(r"[^\W_]+", player.removesuffix(":bot").lower()))[:_LONGEST_FILE_NAME] or "player"
        names = (f"{stem}-{number}.html" if number > 1 else f"{stem}.html" for number in itertools.count(1))
        files[player] = next(name for name in names if name not in (INDEX, *files.values()))
    return files


class _ShownRound(NamedTuple):
    prize: int
    pot: int
    bids: tuple[int, ...]
    outcome: int
    scores: tuple[float, ...]


def _rounds_of(record: Record) -> Iterator[_ShownRound]:
    game = Game(record.rules, record.prizes)
    for prize, bids in zip(record.prizes, zip(*record.bids, strict=True), strict=True):
        pot = game.pot
        game.play(bids)
        yield _ShownRound(prize, pot, bids, game.history[-1].outcome, game.scores)


def _write(path: Path, template: str, rules: Rules, **shown: object) -> None:
    page = (
        _templates()
        .get_template(template)
        .render(
            shown,
            rules=rules,
            units=units_of(rules),
            to_win=lead_counts(rules),
            plain_players={name: BUILT_INS[name].summary for name in plain_players(rules)},
            prize_name=partial(words.prize_text, rules=rules),
            number=partial(words.number, rules=rules),
            figure=partial(words.figure, rules=rules),
        )
    )
    with replacing(path) as scratch:
        scratch.write_text(page.replace("± ", "±\N{NO-BREAK SPACE}"), encoding="utf-8")


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["text"] = lambda message: printable(CommandLine()(message))
    templates.globals.update(
        with_interval=words.with_interval,
        cell_colours=cell_colours,
        counted=counted,
        gain_of=words.gain_of,
        rounds_of=_rounds_of,
    )
    return templates

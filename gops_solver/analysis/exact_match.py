"""A match without sampling: the chance of every position is carried forward through the whole game."""

from dataclasses import dataclass, replace
from typing import Any

from gops_solver.analysis.loading import load_player
from gops_solver.game.rules import Objective, Rules, written_rules
from gops_solver.game.scoring import LOST, TIED, WON
from gops_solver.players.names import named_apart
from gops_solver.players.needs import prepare_players, require_tables
from gops_solver.players.registry import PlayerSpec
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, part_of, silent
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.walk.asking import NotExact, StudiedPolicy, with_policies
from gops_solver.walk.budget import PATIENT, Budget
from gops_solver.walk.forward import Walk
from gops_solver.walk.sides import MINE, THEIRS
from gops_solver.walk.studied import StudiedPlayer


@dataclass(frozen=True)
class ExactMatch:
    """The first player's expected margin, and its chances of each result."""

    rules: Rules
    players: tuple[str, str]
    mean_margin: float
    win: float
    draw: float
    loss: float
    assumes_no_history: bool = False
    """Whether a player is a program, which is taken to ignore the history. That is tested, but cannot be seen."""

    def as_dict(self) -> dict[str, Any]:
        """The result as `gops match --exact --json` prints it: a match's fields, with chances for counts."""
        return {
            "wins": self.win,
            "losses": self.loss,
            "draws": self.draw,
            "mean_margin": self.mean_margin,
            "margin_stderr": 0.0,
            "exact": True,
            "assumes_no_history": self.assumes_no_history,
            "rules": written_rules(self.rules),
            "players": [{"name": name} for name in self.players],
        }


def exact_match(
    first: PlayerSpec,
    second: PlayerSpec,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    jobs: int | None = None,
    progress: Progress = silent,
) -> ExactMatch:
    """What two players whose mixes depend on the position alone would score in the long run.

    A table that one of them needs is solved first, on `jobs` cores.
    """
    players = named_apart([load_player(spec, rules, cache) for spec in (first, second)])
    require_tables(players, cache, None, jobs, progress)
    prepare_players(players, progress)
    first, second = players
    names = first.name, second.name
    if rules.hidden_bids:
        from gops_solver.analysis.hidden_bids.grading import margin_and_chances

        margin, chances = margin_and_chances(first, second, rules, jobs, progress)
        assumes_no_history = False
    else:
        with StudiedPlayer(first, rules) as one, StudiedPlayer(second, rules) as other:
            margin, chances = _margin_and_chances(one, other, progress)
        assumes_no_history = one.assumes_no_history or other.assumes_no_history
    return ExactMatch(rules, names, margin, chances[WON], chances[TIED], chances[LOST], assumes_no_history)


def _margin_and_chances(one: StudiedPlayer, other: StudiedPlayer, progress: Progress) -> tuple[float, dict[int, float]]:
    try:
        # Two walks are less work than one: the first leaves decided games, and the second ignores the lead.
        chances = _walk(one, other, "win", part_of(progress, 0, 2)).results
        margin = _walk(one, other, "points", part_of(progress, 1, 2)).margin
    except NotExact as reason:
        remedy = Phrase("Leave {} out to play sampled games.", Option("exact"), python="Use `match` to play games.")
        raise InputError(f"No exact result: {reason}.", remedy) from None
    return margin, chances


def _walk(one: StudiedPlayer, other: StudiedPlayer, objective: Objective, progress: Progress) -> Walk:
    """A finished walk. The objective says only what it follows: the players keep to their own rules."""

    def walk_with(mine: StudiedPolicy, theirs: StudiedPolicy) -> Walk:
        walk = Walk(replace(one.rules, objective=objective), mine.side(MINE), theirs.side(THEIRS))
        for _ in Budget(walk, [mine, theirs], PATIENT, keeps_groups=False).arrivals(progress):
            pass
        return walk

    return with_policies([one, other], walk_with)

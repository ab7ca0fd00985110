"""A match without sampling: the chance of every position is carried forward through the whole game."""

from dataclasses import dataclass, replace
from typing import Any

from gops_solver.analysis.loading import load_player
from gops_solver.game.rules import Objective, Rules, written_rules
from gops_solver.game.scoring import LOST, TIED, WON
from gops_solver.players.names import named_apart
from gops_solver.players.registry import PlayerSpec
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, part_of, silent
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.walk.budget import PATIENT, Budget, Walker, walked
from gops_solver.walk.forward import Walk
from gops_solver.walk.sides import MINE, THEIRS, BotSide
from gops_solver.walk.study import NotExact, Study


@dataclass(frozen=True)
class ExactMatch:
    """The first player's expected margin, and its chances of each result."""

    rules: Rules
    players: tuple[str, str]
    mean_margin: float
    win: float
    draw: float
    loss: float

    def as_dict(self) -> dict[str, Any]:
        """The result as `gops match --exact --json` prints it: a match's fields, with chances for counts."""
        return {
            "wins": self.win,
            "losses": self.loss,
            "draws": self.draw,
            "mean_margin": self.mean_margin,
            "margin_stderr": 0.0,
            "exact": True,
            "rules": written_rules(self.rules),
            "players": [{"name": name} for name in self.players],
        }


def exact_match(
    first: PlayerSpec,
    second: PlayerSpec,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    positional: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
) -> ExactMatch:
    """What two players whose mixes depend on the position alone would score in the long run.

    `positional` declares that of any program among them. A table that one needs is solved first, on `jobs` cores.
    """
    players = named_apart([load_player(spec, rules, cache, positional=positional) for spec in (first, second)])
    for player in players:
        player.prepare(jobs, progress)
    try:
        with Study(players[0], rules) as one, Study(players[1], rules) as other:
            margin, chances = _margin_and_chances(one, other, jobs, progress)
    except NotExact as reason:
        remedy = Phrase("Leave {} out to play sampled games.", Option("exact"), python="Use `match` to play games.")
        raise InputError(Phrase("No exact result: {}.", reason), remedy) from None
    return ExactMatch(rules, (players[0].name, players[1].name), margin, chances[WON], chances[TIED], chances[LOST])


def _margin_and_chances(
    one: Study, other: Study, jobs: int | None, progress: Progress
) -> tuple[float, dict[int, float]]:
    if one.rules.hidden_bids:
        from gops_solver.walk.hidden import margin_and_chances

        return margin_and_chances(one, other, jobs, progress)
    # Two walks are less work than one: the first leaves decided games, and the second ignores the lead.
    chances = _walk(one, other, "win", part_of(progress, 0, 2)).results
    return _walk(one, other, "points", part_of(progress, 1, 2)).margin, chances


def _walk(one: Study, other: Study, objective: Objective, progress: Progress) -> Walk:
    """A finished walk. The objective says only what it follows: the players keep to their own rules."""
    rules = one.rules

    def walk_with(mine: Walker, theirs: Walker) -> Walk:
        walk = Walk(replace(rules, objective=objective), BotSide(mine, rules, MINE), BotSide(theirs, rules, THEIRS))
        for _ in Budget(walk, [mine, theirs], PATIENT, keeps_groups=False).arrivals(progress):
            pass
        return walk

    return walked([one, other], walk_with)

"""A match without sampling: the chance of every position is carried forward through the whole game."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from gops_solver.analysis.loading import load_player
from gops_solver.errors import InputError
from gops_solver.game.rules import Objective, Rules
from gops_solver.players.names import named_apart
from gops_solver.players.needs import require_tables
from gops_solver.players.registry import PlayerSpec
from gops_solver.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath
from gops_solver.walk.budget import PATIENT, Budget, NotExact
from gops_solver.walk.forward import Sweep, run_sweep
from gops_solver.walk.studied import Subject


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
            "rules": asdict(self.rules),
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
    with Subject(players[0], rules) as one, Subject(players[1], rules) as other:
        return _swept_match(one, other, rules, progress)


def _swept_match(one: Subject, other: Subject, rules: Rules, progress: Progress) -> ExactMatch:
    def swept(objective: Objective, stage: int) -> Sweep:
        def work(sweep: Sweep) -> Sweep:
            start, budget = sweep.start(), Budget(sweep.rules, PATIENT, keeps_layers=False)
            for _ in sweep.forward({start.prizes: start}, budget, lambda done, total: progress(stage + done, 2)):
                pass
            return sweep

        return run_sweep(work, one, other, replace(rules, objective=objective))

    try:
        # Two passes are less work than one: the first drops decided games, and the second ignores the lead.
        chances, margin = swept("win", 0).decided, swept("points", 1).margin
    except NotExact as reason:
        raise InputError(f"No exact result: {reason}. Leave --exact out to play sampled games.") from None
    return ExactMatch(rules, (one.player.name, other.player.name), margin, chances[1], chances[0], chances[-1])

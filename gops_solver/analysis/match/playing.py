"""`match`: a series of games between the same players."""

from collections.abc import Callable

from gops_solver.analysis.match.results import MatchResult, match_result
from gops_solver.analysis.match.schedule import Schedule
from gops_solver.analysis.run_settings import checked_settings
from gops_solver.game.record import Record, record_of
from gops_solver.game.rules import Rules
from gops_solver.players.oversight import Oversight
from gops_solver.players.registry import PlayerSpec
from gops_solver.support.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath


def match(
    first: PlayerSpec,
    second: PlayerSpec,
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    third: PlayerSpec | None = None,
    games: int = 1000,
    seed: int | None = None,
    jobs: int | None = None,
    luck: bool | None = None,
    on_game: Callable[[Record], object] | None = None,
    progress: Progress = silent,
    time_limit: float | None = None,
    forfeit: bool = False,
) -> MatchResult:
    """Play a series of games. A player is a built-in name, a file, `run:COMMAND`, a function or a class.

    `luck=True` adjusts for luck even if a table must be solved for it, and `False` never does. By default that is
    done where it costs little. `on_game` gets each game's record, in order.

    `time_limit` is the seconds for each bid. With `forfeit`, a bot's fault loses that game instead of raising.
    """
    settings = checked_settings(rules, games, seed, cache, Oversight(time_limit, forfeit))
    specs = [first, second] if third is None else [first, second, third]
    pairing = tuple(range(len(specs)))
    schedule = Schedule(specs, [pairing], settings, luck)
    after_game = None if on_game is None else lambda game: on_game(record_of(game, schedule.names))
    tallies = schedule.play(jobs, progress, after_game)
    return match_result(schedule.names, settings, tallies[pairing])

"""The long work that players need before they start, done where the caller can see it and stop it."""

import logging
from collections.abc import Iterable

from gops_solver.game.rules import Rules
from gops_solver.players.player import Player
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress
from gops_solver.tablebase.cache import CachePath

_log = logging.getLogger(__name__)


def require_tables(
    players: Iterable[Player], cache: CachePath, also: Rules | None, jobs: int | None, progress: Progress
) -> None:
    """Solve the missing tables that these players need, and the one for the rules `also`."""
    for player in players:
        while player.target:
            player = player.target
        if player.oracle:
            _require_for_a_player(player.oracle.rules, player.oracle.cache, jobs, progress)
        if player.solve:
            player.solve(jobs, progress)
    if also:
        _require(also, cache, jobs, progress)


def prepare_players(players: Iterable[Player], progress: Progress) -> None:
    """Work out the best responses among these players. That serves this process alone, unlike a solved table."""
    for player in players:
        if player.prepare:
            player.prepare(progress)


def _require_for_a_player(rules: Rules, cache: CachePath, jobs: int | None, progress: Progress) -> None:
    from gops_solver.tablebase.approximated import has_model, with_offer

    try:
        _require(rules, cache, jobs, progress)
    except InputError as error:  # it takes too long, or does not fit this machine
        if not has_model(rules):
            raise
        raise type(error)(error.cause, with_offer(error.remedy, "the player `approximate`")) from None


def _require(rules: Rules, cache: CachePath, jobs: int | None, progress: Progress) -> None:
    from gops_solver.tablebase.probe import Tablebase

    Tablebase(rules, cache, jobs=jobs, progress=announcing(rules, progress)).require()


def announcing(rules: Rules, progress: Progress) -> Progress:
    """The callback for a solve that nobody asked for. It says so when the work begins."""
    announced = False

    def report(done: float, total: float) -> None:
        nonlocal announced
        if not announced:
            _log.info(f"Solving the game of {rules} first.")
            announced = True
        progress(done, total)

    return report

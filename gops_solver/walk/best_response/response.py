"""The exact best response where it can be had, and else the strongest reply that can."""

from dataclasses import dataclass

from gops_solver.game.view import View
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, silent
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.asking import NotExact
from gops_solver.walk.best_response.exact import ExactResponse, exact_response
from gops_solver.walk.best_response.replies import Reply, planning_reply, strongest_reply
from gops_solver.walk.budget import PATIENT, QUICK
from gops_solver.walk.studied import StudiedPlayer


@dataclass(frozen=True)
class Response:
    reply: Reply
    exact: ExactResponse | None = None
    obstacle: str | None = None
    """Why it is not exact, if that was tried."""


def respond(
    studied: StudiedPlayer, cache: CachePath, exact: bool | None = None, progress: Progress = silent
) -> Response:
    """With `exact` true it is exact or refused, with false it is not, and with None it is exact if that is quick."""
    obstacle = None
    if exact is not False:
        try:
            solved = exact_response(studied, PATIENT if exact else QUICK, progress)
        except NotExact as reason:
            if exact:
                remedy = Phrase("Leave {} out for a sampled bound.", Option("exact"))
                raise InputError(f"No exact result: {reason}.", remedy) from None
            obstacle = str(reason)
        else:
            return Response(_exact_reply(solved, studied), solved)
    tablebase = Tablebase(studied.rules, cache)
    reply = strongest_reply(studied, tablebase if tablebase.stored else None, progress)
    return Response(reply, obstacle=obstacle)


def _exact_reply(solved: ExactResponse, studied: StudiedPlayer) -> Reply:
    """It bids by a plan where the walk did not go: in decided games, and against other opponents."""
    elsewhere = planning_reply(studied)

    def reply(view: View) -> int:
        return solved.bid(view) or elsewhere(view)

    return reply

"""The exact best response where it can be had, and else the strongest reply that can."""

from dataclasses import dataclass

from gops_solver.errors import InputError
from gops_solver.game.view import View
from gops_solver.progress import Progress, silent
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.best_response.exact import ExactResponse, exact_response
from gops_solver.walk.best_response.replies import Reply, planner, strongest_reply
from gops_solver.walk.budget import PATIENT, QUICK, NotExact
from gops_solver.walk.studied import Subject


@dataclass(frozen=True)
class Response:
    reply: Reply
    exact: ExactResponse | None = None
    obstacle: str | None = None
    """Why it is not exact, if that was tried."""


def respond(subject: Subject, cache: CachePath, exact: bool | None = None, progress: Progress = silent) -> Response:
    """With `exact` true it is exact or refused, with false it is not, and with None it is exact if that is quick."""
    obstacle = None
    if exact is not False:
        try:
            solved = exact_response(subject, PATIENT if exact else QUICK, progress)
        except NotExact as reason:
            if exact:
                raise InputError(f"No exact result: {reason}. Leave --exact out for a sampled bound.") from None
            obstacle = str(reason)
        else:
            elsewhere = planner(subject)

            def reply(view: View) -> int:
                return solved.bid(view) or elsewhere(view)

            return Response(reply, solved)
    tablebase = Tablebase(subject.rules, cache)
    return Response(strongest_reply(subject, tablebase if tablebase.stored else None), obstacle=obstacle)

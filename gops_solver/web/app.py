"""The application: the page's files, the routes behind it, and the one shape that every error has."""

import json
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

import gops_solver as gops
from gops_solver.frontend import CachePath, Command, cache_folder, quoted
from gops_solver.web import following, play, reviewing, status, study
from gops_solver.web.engine import Engine
from gops_solver.web.guard import Guard
from gops_solver.web.limits import Refusal
from gops_solver.web.wording import worded

_STATIC = Path(__file__).parent / "static"
_FAULTS_LISTED = 5
_PLAINER_FAULTS = {"extra_forbidden": "No such parameter", "int_parsing": "Give a whole number"}


def _parameter_faults(error: RequestValidationError) -> str:
    faults = []
    for fault in error.errors()[:_FAULTS_LISTED]:
        problem = _PLAINER_FAULTS.get(fault["type"], fault["msg"].removeprefix("Value error, ").rstrip("."))
        faults.append(f"{quoted(fault['loc'][-1])}: {problem}.")
    return f"Check the parameters. {' '.join(faults)}"


def _how_to_mend(error: gops.DamagedTable) -> dict[str, Any]:
    """Where the remedy is a plain solve, the page has a button for it. The table may be that of a larger deck."""
    match getattr(error.remedy, "parts", ()):
        case [Command(name="solve", options=[], rules=rules)]:
            return {"mend": gops.written_rules(rules), "cause": worded(error.cause)}
    return {}


def _refusal(request: Request, error: Exception) -> Refusal:
    match error:
        case gops.LeadNeeded():
            return Refusal(400, "bad-input", error.message, needs="lead")
        case gops.UnclearLog():
            question = {"cause": worded(error.cause), "option": error.option, "choices": error.choices}
            return Refusal(400, "bad-input", error.message, question=question | {"roles": error.roles})
        case gops.InputError():
            return Refusal.of(error)
        case RequestValidationError():
            return Refusal(400, "bad-input", _parameter_faults(error))
        case HTTPException():
            asked = f"{request.method} {quoted(request.scope['path'])}"
            return Refusal(error.status_code, "no-route", f"{error.detail}: {asked}. Check the address and method.")
        case ClientDisconnect():
            return Refusal(400, "bad-input", "The request was broken off. Send it again.")
        case gops.DamagedTable():
            return Refusal(500, "failed", worded(error), **_how_to_mend(error))
        case MemoryError():
            return Refusal(500, "failed", "The server is out of memory. Close other programs, or use fewer cards.")
    return Refusal(500, "failed", worded(error))


async def _explain(request: Request, error: Exception) -> Response:
    refusal = _refusal(request, error)
    document: dict[str, Any] = {"error": worded(refusal), "code": refusal.code} | refusal.details
    # As ASCII: a message may quote text from a file that is not valid Unicode.
    return Response(json.dumps(document), refusal.status, getattr(error, "headers", None), "application/json")


def create_app(cache: CachePath = None, host: str = "127.0.0.1", secret: str | None = None) -> ASGIApp:
    """The solver starts to compile at once, in the background. `host` is the address that the server listens on.

    With a `secret`, it serves only those who have that.
    """
    engine = Engine(cache_folder(cache))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        engine.close()

    # No documentation pages: they load their scripts from outside.
    app = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=lifespan)
    for kind in (gops.GopsError, RequestValidationError, HTTPException, ClientDisconnect, MemoryError, OSError):
        app.add_exception_handler(kind, _explain)
    for routes in (study, reviewing, play, status):
        routes.add_routes(app, engine)
    following.add_routes(app)

    @app.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    # Windows' registry may call these plain text, which browsers refuse to run.
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=_STATIC))
    return Guard(app, host, secret)

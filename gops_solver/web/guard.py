"""What every request passes first: who may ask, and the headers that confine the page.

Any site that the user visits can make their browser send requests to a local port. A foreign `Origin` gives such a
request away, and a foreign `Host` gives away a site that has pointed its own name at this machine. Beyond loopback a
secret takes the place of the `Host`: such a site has no cookie of ours.
"""

import asyncio
import re
import secrets

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gops_solver.frontend import quoted

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")
_POLICY = (
    "default-src 'self'; object-src 'none'; frame-src 'none'; worker-src 'none'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),  # or an upgrade would meet the scripts of the release before
]
_COOKIE_SECONDS = 30 * 24 * 3600  # a phone may drop a session's cookies while it sleeps
_LOCKED = "This server needs its secret link, which is new at each start. Open the one that `gops serve` printed."


def _cookie_name(scope: Scope) -> str:
    """A browser shares cookies between a host's ports, and each server has its own secret."""
    _, port = scope["server"]
    return f"gops-{port}"


class Guard:
    def __init__(self, app: ASGIApp, host: str, secret: str | None) -> None:
        self._app = app
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        self._secret = secret

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        headers = list(_HEADERS)
        if self._is_the_link(request):
            cookie = f"{_cookie_name(scope)}={self._secret}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
            headers.append((b"set-cookie", cookie.encode()))
        answering = False

        async def send_confined(message: Message) -> None:
            nonlocal answering
            if message["type"] == "http.response.start":
                answering = True
                message["headers"] = [*message["headers"], *headers]
            await send(message)

        app = self._refusal(request) or self._app
        try:
            await app(scope, receive, send_confined)
        except asyncio.CancelledError:  # by Ctrl-C, which uvicorn would report with a traceback
            if not answering:
                stopped = JSONResponse({"error": "The server was stopped. Start it again.", "code": "stopped"}, 503)
                await stopped(scope, receive, send_confined)

    def _refusal(self, request: HTTPConnection) -> JSONResponse | None:
        if self._secret and not self._has_the_secret(request):
            return JSONResponse({"error": _LOCKED, "code": "locked"}, 401, {"www-authenticate": "Bearer"})
        objection = self._objection(request.headers, request.scope["path"])
        return JSONResponse({"error": objection, "code": "foreign"}, 403) if objection else None

    def _has_the_secret(self, request: HTTPConnection) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer" and self._is_secret(token.strip())
        cookie = request.cookies.get(_cookie_name(request.scope), "")
        return is_bearer or self._is_secret(cookie) or self._is_the_link(request)

    def _is_the_link(self, request: HTTPConnection) -> bool:
        return request.scope["path"] == "/" and self._is_secret(request.query_params.get("secret", ""))

    def _is_secret(self, text: str) -> bool:
        return self._secret is not None and secrets.compare_digest(text.encode(), self._secret.encode())

    def _objection(self, headers: Headers, path: str) -> str | None:
        host = headers.get("host", "").lower()
        origin = headers.get("origin")
        if not self._secret and not self._is_ours(host):
            return (
                f"The Host {quoted(host)} is not this server. "
                "Use the address that `gops serve` printed, or start the server with this name as its host."
            )
        if origin is not None and origin.lower() != f"http://{host}":
            return f"Requests from the Origin {quoted(origin)} are refused. Use the page that this server gives."
        # An image or a link on another site sends no Origin, and could still start work.
        if path.startswith("/api/") and headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return "Requests from other sites are refused. Use the page that this server gives."
        return None

    def _is_ours(self, host: str) -> bool:
        found = _HOST.fullmatch(host)
        return found is not None and (found["ipv6"] or found["name"]) in self._names

"""What every request passes first: who may ask, and the headers that confine the page.

Any site that the user visits can make their browser send requests to a local port. A foreign `Origin` gives such a
request away, and a foreign `Host` gives away a site that has pointed its own name at this machine.
"""

import asyncio
import ipaddress
import re
import socket

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gops_solver.support.errors import quoted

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


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        address = _address(host)
        self._everywhere = address is not None and address.is_unspecified
        if self._everywhere:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        answering = False

        async def send_confined(message: Message) -> None:
            nonlocal answering
            if message["type"] == "http.response.start":
                answering = True
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        objection = self._objection(Headers(scope=scope), scope["path"])
        app = JSONResponse({"error": objection, "code": "foreign"}, 403) if objection else self._app
        try:
            await app(scope, receive, send_confined)
        except asyncio.CancelledError:  # by Ctrl-C, which uvicorn would report with a traceback
            if not answering:
                stopped = JSONResponse({"error": "The server was stopped. Start it again.", "code": "stopped"}, 503)
                await stopped(scope, receive, send_confined)

    def _objection(self, headers: Headers, path: str) -> str | None:
        host = headers.get("host", "").lower()
        origin = headers.get("origin")
        if not self._is_ours(host):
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
        if not found:
            return False
        name = found["ipv6"] or found["name"]
        # A bare address is safe: unlike a name, nobody else can point it here.
        return name in self._names or (self._everywhere and _address(name) is not None)

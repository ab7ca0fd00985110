"""Listen on a port and run the application there."""

import ipaddress
import socket

import uvicorn

from gops_solver.support.errors import InputError, quoted
from gops_solver.support.remedies import Option, Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.web.app import create_app


def listen(host: str, port: int) -> socket.socket:
    """Opened here and not by uvicorn, to fail with one clear message and to learn the port when 0 is asked for."""
    try:
        # A name may have both kinds of address; IPv4 is the one that every client reaches.
        candidates = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(candidates, key=lambda candidate: candidate[0])
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {quoted(host)}, port {port}: {cause}.",
            Phrase("Choose another {} or {}.", Option("port"), Option("host")),
        ) from error
    # Asyncio sets this only on sockets that it made. Without it, each answer's body waits some 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def is_private(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def page_address(listener: socket.socket, host: str) -> str:
    address, port = listener.getsockname()[:2]
    name = "localhost" if ipaddress.ip_address(address).is_unspecified else host
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


def run(listener: socket.socket, host: str, cache: CachePath) -> None:
    """Serve until Ctrl-C."""
    config = uvicorn.Config(
        create_app(cache, host),
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])

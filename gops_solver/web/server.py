"""Listen on a port and run the application there."""

import ipaddress
import secrets
import socket

import psutil
import uvicorn

from gops_solver import InputError
from gops_solver.frontend import CachePath, Option, Phrase, quoted
from gops_solver.web.app import create_app

_SECRET_BYTES = 16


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


def secret_for(listener: socket.socket) -> str | None:
    """Only a server that other machines can reach needs one."""
    is_private = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
    return None if is_private else secrets.token_urlsafe(_SECRET_BYTES)


def page_addresses(listener: socket.socket, host: str, secret: str | None) -> list[str]:
    """Where the page is to be opened, the likeliest first."""
    address, port = listener.getsockname()[:2]
    names = _own_addresses(listener.family) if ipaddress.ip_address(address).is_unspecified else [host]
    query = f"?secret={secret}" if secret else ""
    return [f"http://{f'[{name}]' if ':' in name else name}:{port}/{query}" for name in names]


def _own_addresses(family: socket.AddressFamily) -> list[str]:
    """Those that a phone may reach. Home networks come before the ranges of offices, tunnels and containers."""
    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    entries = [entry for name, entries in psutil.net_if_addrs().items() if name in is_up for entry in entries]
    addresses = [ipaddress.ip_address(entry.address) for entry in entries if entry.family == family]
    reachable = [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
    reachable.sort(key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))
    return reachable or ["localhost"]


def run(listener: socket.socket, host: str, cache: CachePath, secret: str | None) -> None:
    """Serve until Ctrl-C."""
    config = uvicorn.Config(
        create_app(cache, host, secret),
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])

"""`gops serve`."""

import io
from typing import Annotated

import typer
from rich.text import Text

from gops_solver.cli.options import CacheOption, JsonOption
from gops_solver.cli.output import show, show_json


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8013,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets in a phone, by a secret link.")
    ] = "127.0.0.1",
    cache: CacheOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play, explore positions and review games in your browser."""
    from gops_solver.frontend import cache_folder
    from gops_solver.web import server

    folder = cache_folder(cache)
    with server.listen(host, port) as listener:
        secret = server.secret_for(listener)
        address, *others = server.page_addresses(listener, host, secret)
        if as_json:
            show_json({"url": address})
        else:
            show(f"Open {address} in your browser. Ctrl-C stops the server.")
        if secret and not as_json:
            _show_qr_code(address)
            show("Scan this with a phone on the same network. Whoever has the link can play, and start solves.")
            for other in others:
                show(f"On another of this machine's networks, open {other}")
        server.run(listener, host, folder, secret)


def _show_qr_code(address: str) -> None:
    import segno

    code = io.StringIO()
    segno.make_qr(address).terminal(code, compact=True)
    # The blocks stand for the light squares, so the colours must not be left to the terminal's theme.
    show(Text(code.getvalue().rstrip("\n"), style="bright_white on black", no_wrap=True))

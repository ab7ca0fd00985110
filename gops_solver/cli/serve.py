"""`gops serve`."""

from typing import Annotated

import typer

from gops_solver.cli.options import CacheOption, JsonOption
from gops_solver.cli.output import note, show, show_json


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8013,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. The default keeps the page to this machine.")
    ] = "127.0.0.1",
    cache: CacheOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play, explore positions and review games in your browser."""
    from gops_solver.tablebase.cache import cache_folder
    from gops_solver.web import server

    folder = cache_folder(cache)
    with server.listen(host, port) as listener:
        if not server.is_private(listener):
            note("Warning: there is no login. Whoever reaches this port can play, and start solves on this machine.")
        address = server.page_address(listener, host)
        if as_json:
            show_json({"url": address})
        else:
            show(f"Open {address} in your browser. Ctrl-C stops the server.")
        server.run(listener, host, folder)

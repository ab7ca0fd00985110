"""`gops cache`."""

from dataclasses import asdict
from typing import Annotated

import typer

import gops_solver as gops
from gops_solver import Rules, written_rules
from gops_solver.cli.options import CacheOption, JsonOption
from gops_solver.cli.output import grid, note, show, show_json
from gops_solver.frontend import WHOLE, Command, Phrase, cache_folder, size_text


def cache(
    remove: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Delete this table. May be given several times.")
    ] = None,
    cache: CacheOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the stored tables, or remove some."""
    for name in remove or ():
        gops.remove_table(name, cache)
        note(f"Removed {name}.")
    folder = cache_folder(cache)
    tables = gops.list_tables(cache)
    if as_json:
        show_json(
            {
                "folder": str(folder),
                "tables": [asdict(table) | {"rules": table.rules and written_rules(table.rules)} for table in tables],
            }
        )
    elif tables:
        show(f"{folder}\n")
        _show_tables(tables)
    else:
        show(Phrase("{} holds no table. {} makes one.", folder, Command("solve", Rules())))


def _show_tables(tables: "list[gops.CachedTable]") -> None:
    listing = grid("name", " size", " state", " holds")
    for table in tables:
        holds = str(table.rules or "positions solved on demand")
        if table.keep != WHOLE:
            holds += f"; only hands of {table.keep} or more (--keep {table.keep})"
        listing.add_row(table.name, f" {size_text(table.disk_bytes)}", f" {table.state}", f" {holds}")
    show(listing)

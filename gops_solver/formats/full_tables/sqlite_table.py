"""Full tables as SQLite, played straight from the file: `positions` has the mixes, and `about` the rules as JSON."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from gops_solver.formats.full_tables.mixes import EXPORT_COMMAND, Mixes, check_fits, create_positions
from gops_solver.formats.full_tables.table import FORMAT, POSITION_COLUMNS, Entry, FullTable, position_key
from gops_solver.formats.json_text import VERSION, check_version, parse_json
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase


def write(path: Path, rules: Rules, entries: Iterable[Entry], facts: dict[str, Any]) -> None:
    about = {"format": FORMAT, "version": VERSION, **facts}
    try:
        with closing(sqlite3.connect(path)) as database:
            insert = create_positions(database, POSITION_COLUMNS, rules)
            database.execute("CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT)")
            database.executemany("INSERT INTO about VALUES (?, ?)", [(key, json.dumps(about[key])) for key in about])
            database.executemany(insert, (position_key(entry) + entry.weights for entry in entries))
            database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(f"Cannot write the database: {error}") from None


def read(path: Path, rules: Rules) -> FullTable:
    path.open("rb").close()  # the system names the cause where SQLite does not: a folder, or no permission
    try:
        database = sqlite3.connect(read_only_uri(path.resolve().as_uri()), uri=True, check_same_thread=False)
    except sqlite3.Error as error:
        raise InputError(f"it cannot be opened as SQLite ({error}). Copy it to another folder.") from None
    try:
        solved_for = _stated_rules(database)
        check_fits(solved_for, rules)
    except BaseException:
        database.close()
        raise
    return FullTable(Mixes(database, POSITION_COLUMNS, solved_for))


def read_only_uri(file_uri: str) -> str:
    """SQLite refuses a host in the URI. A Windows share has to be a path that begins with two slashes."""
    parts = urlsplit(file_uri)
    share = f"//{parts.netloc}" if parts.netloc else ""
    return f"file://{share}{parts.path}?mode=ro"


def _stated_rules(database: sqlite3.Connection) -> Rules:
    from gops_solver.formats.full_tables.models import rules_in_header

    try:
        database.execute("PRAGMA trusted_schema = OFF")
        # A view of the same name could compute for ever.
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        version = _about(database, "version") if "about" in tables else None
        if version is not None:
            check_version(version)  # first, since a later version may have other tables
            if "positions" in tables:
                return rules_in_header(version, _about(database, "rules"))
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise InputError(f"it cannot be read as SQLite ({error}). Export the table again.") from None
    raise InputError("it is not a full table.", Phrase("Make one with {}.", EXPORT_COMMAND))


def _about(database: sqlite3.Connection, key: str) -> Any:
    row = database.execute("SELECT value FROM about WHERE key = ?", [key]).fetchone()
    return parse_json(str(row[0])) if row else None

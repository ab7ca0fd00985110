"""A table file as a player."""

from pathlib import Path, PurePath

from gops_solver.errors import InputError, quoted
from gops_solver.files import decode_text, read_text
from gops_solver.game.rules import Rules
from gops_solver.players.player import Player
from gops_solver.players.tables.formats import PRIZE_FORMATS
from gops_solver.players.tables.grid import located
from gops_solver.players.tables.prize_table import checked_table
from gops_solver.resources import size_text

MAX_TABLE_BYTES = 1_000_000


def load_table(path: str | Path, rules: Rules) -> Player:
    return parse_table(read_text(Path(path), MAX_TABLE_BYTES).encode(), Path(path).name, rules)


def parse_table(data: bytes, filename: str, rules: Rules) -> Player:
    """The player of an uploaded per-prize table. `filename` gives its format and name, and is never opened."""
    if not (form := PRIZE_FORMATS.get(PurePath(filename).suffix.lower())):
        raise InputError(f"{quoted(filename)} is no per-prize table. Use one of: {', '.join(PRIZE_FORMATS)}.")
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"{filename} is larger than the limit of {size_text(MAX_TABLE_BYTES)}.")
    text = decode_text(data, filename)
    with located(filename):
        table = checked_table(form.read(text, rules), rules)
    return Player(filename, lambda: table)

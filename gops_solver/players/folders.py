"""The bots and tables in a folder, as a class hands them in."""

import logging
import os
import re
from pathlib import Path

from gops_solver.formats.table_files import read_table
from gops_solver.formats.table_formats import TABLE_SUFFIXES
from gops_solver.game.rules import Rules
from gops_solver.players.user.programs import MAX_FILE_BYTES
from gops_solver.support.errors import InputError, printable
from gops_solver.support.inputs import read_text, unreadable

_PASSED_OVER = ".", "_", "~$"  # hidden files, private modules, and the locks of spreadsheets
_PROSE_SUFFIXES = ".md", ".txt"
_DEFINES_BOT = re.compile(r"^[ \t]*(def bot\b|class bot\b|bot\s*[=:]|from .* import .*\bbot\b)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*(?:from (\w+)|import ([\w., ]+))", re.MULTILINE)

_log = logging.getLogger(__name__)


class HandedIn(os.PathLike[str]):
    """The `bot.py` of a folder that someone has handed in. Only the folder says whose it is."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def __fspath__(self) -> str:
        return str(self.file)


def files_in(folder: Path) -> list[Path]:
    """In the order of their names: what may be a player, and the `bot.py` of each folder inside. Nothing is opened."""
    return [file for entry in _entries(folder) if (file := _file_for(entry))]


def _entries(folder: Path) -> list[Path]:
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    except OSError as error:
        raise unreadable(folder, error) from error
    return [entry for entry in entries if not entry.name.startswith(_PASSED_OVER)]


def _file_for(entry: Path) -> Path | None:
    file = entry / "bot.py" if os.path.isdir(entry) else entry  # noqa: PTH112 (Path's may raise)
    is_playable = file.suffix.lower() in (".py", *TABLE_SUFFIXES) and os.path.isfile(file)  # noqa: PTH113
    return file if is_playable else None


def players_in(folder: Path, rules: Rules) -> list[Path | HandedIn]:
    """A file that may be a broken player stays in, and what is left out is named, so that no work goes missing."""
    if others := [printable(entry.name) for entry in _entries(folder) if not _file_for(entry)]:
        _log.warning(
            "Left out of %s: %s. A player there is a .py file, a table, or a folder with a bot.py. "
            "Name any other program as run:COMMAND.",
            folder,
            ", ".join(others),
        )
    files = files_in(folder)
    sources = {file: _source(file) for file in files if file.suffix.lower() == ".py"}
    imported = {name for source in sources.values() for name in _imports(source)}
    players: list[Path | HandedIn] = []
    for file in files:
        if file in sources and file.stem in imported and not _DEFINES_BOT.search(sources[file]):
            _log.warning("Left out %s: it has no `bot`, and another file imports it.", file)
        elif file.suffix.lower() in _PROSE_SUFFIXES and (fault := _fault_as_table(file, rules)):
            _log.warning("Left out %s, which is no table: %s", file, fault)
        else:
            players.append(file if file.parent == folder else HandedIn(file))
    if not players:
        raise InputError(f"The folder {folder} holds no bot and no table. Put files such as ann.py or bo.csv in it.")
    return players


def _source(file: Path) -> str:
    try:
        return read_text(file, MAX_FILE_BYTES)
    except InputError:
        return ""  # loading it will say what is wrong


def _imports(source: str) -> list[str]:
    return [name for statement in _IMPORT.findall(source) for name in re.findall(r"\w+", " ".join(statement))]


def _fault_as_table(file: Path, rules: Rules) -> str | None:
    try:
        read_table(file, rules)
    except InputError as error:
        return error.message.removeprefix(f"{file}: ")
    return None

"""The equilibrium as a probability table in a file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from gops_solver.analysis.export import hidden
from gops_solver.analysis.export.average import average_table
from gops_solver.analysis.export.full import FULL_NOTE, full_facts, write_full_table
from gops_solver.analysis.export.full_size import full_size
from gops_solver.analysis.export.opening import opening_table
from gops_solver.errors import InputError, quoted
from gops_solver.files import check_not_input, check_suffix, check_writable, replacing
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_formats import FULL_FORMATS, PRIZE_FORMATS, PRIZE_SUFFIXES
from gops_solver.game.chance import chosen_seed
from gops_solver.game.rules import Rules, check_rules
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.integers import whole_number
from gops_solver.players.hidden_equilibrium import solved_strategy
from gops_solver.progress import Progress, silent
from gops_solver.remedies import Option, Phrase
from gops_solver.tablebase.cache import MEMO, CachePath, cache_folder, tables_in
from gops_solver.tablebase.manifest import MANIFEST
from gops_solver.tablebase.probe import Tablebase

Kind = Literal["opening", "average", "full"]

MAX_SAMPLED_GAMES = 10_000_000


@dataclass(frozen=True)
class Export:
    """What was written: a row for each prize or position, and what a reader of it should know."""

    path: Path
    rows: int
    notes: tuple[str, ...]
    facts: dict[str, Any]
    """The table's kind, rules, origin and error, as a JSON export states them."""


def export(
    path: str | Path,
    table: Kind = "opening",
    rules: Rules = Rules(),
    cache: CachePath = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Export:
    """Write a table in the format that the file's ending names. An older file is replaced only by a finished one.

    `games` and `seed` are for `average`, which is exact where that is cheap unless `games` asks for a sample.
    `jobs` is for solving a missing table.
    """
    path = Path(path)
    check_request(path, table, games)
    check_rules(rules)
    check_not_input(path, _solved_files(cache))
    seed = chosen_seed(seed)
    if rules.hidden_bids:
        hidden.check_request(path, table, rules)
        return _export_hidden(path, table, solved_strategy(rules, cache, jobs, progress), rules, progress)
    tablebase = Tablebase(rules, cache, jobs=jobs, progress=progress)
    if table == "full":
        most_rows, _ = full_size(path, rules)
        rows = write_full_table(path, tablebase, lambda rows_done: progress(rows_done, most_rows))
        return Export(path, rows, (FULL_NOTE,), full_facts(tablebase))
    if table == "opening":
        prize_table = opening_table(tablebase.opening())
    else:
        prize_table = average_table(tablebase, games, seed, progress)
    return _write_prize_table(path, prize_table)


def _export_hidden(path: Path, table: Kind, strategy: HiddenStrategy, rules: Rules, progress: Progress) -> Export:
    if table == "opening":
        return _write_prize_table(path, hidden.opening_table(strategy, rules))
    rows = hidden.write_full_table(path, strategy, rules, progress)
    return Export(path, rows, (FULL_NOTE, hidden.certificate_note(strategy)), hidden.facts(table, strategy, rules))


def _write_prize_table(path: Path, prize_table: PrizeTable) -> Export:
    with replacing(path) as scratch:
        scratch.write_bytes(table_bytes(prize_table, path.suffix))
    return Export(path, len(prize_table.rows), _notes_in(prize_table, path.suffix), dict(prize_table.facts))


def check_request(path: Path, table: Kind, games: int | None) -> None:
    """Refuse what would otherwise fail only after the work is done."""
    if table not in get_args(Kind):
        raise InputError(f"{quoted(table)} is no kind of table. Use one of: {', '.join(get_args(Kind))}.")
    check_suffix(path.suffix, FULL_FORMATS if table == "full" else PRIZE_SUFFIXES, f"The {table} table")
    check_writable(path)
    if games is not None and table != "average":
        remedy = Phrase("Leave {} out, or use {}.", Option("games"), Option("table", "average"))
        raise InputError("Only the average table is sampled.", remedy)
    if games is not None and not 2 <= whole_number(games, "The number of games") <= MAX_SAMPLED_GAMES:
        raise InputError(f"Cannot sample {games} games. Choose from 2 to {MAX_SAMPLED_GAMES:,}.")


def _solved_files(cache: CachePath) -> Iterator[Path]:
    """What an export reads. A manifest and the memo even have the endings of table formats."""
    folder = cache_folder(cache)
    yield folder / MEMO / "cache.db"
    for name in tables_in(folder):
        yield folder / name / MANIFEST
        yield from (folder / name).glob("*.shard")


def table_bytes(table: PrizeTable, suffix: str) -> bytes:
    """The content of a per-prize table's file, for any ending in `PRIZE_SUFFIXES`."""
    suffix = suffix.lower()
    check_suffix(suffix, PRIZE_SUFFIXES, "A per-prize table")
    file_format = PRIZE_FORMATS.get(suffix)
    if file_format and file_format.write:
        return file_format.write(replace(table, notes=_notes_in(table, suffix)))
    from gops_solver.analysis.export.heatmap import heat_map  # matplotlib is slow to import

    return heat_map(table, suffix)


def _notes_in(table: PrizeTable, suffix: str) -> tuple[str, ...]:
    """The table's notes, and the caveat of a format that cannot hold it exactly."""
    file_format = PRIZE_FORMATS.get(suffix.lower())
    if file_format and file_format.caveat:
        return (*table.notes, file_format.caveat(table))
    return table.notes

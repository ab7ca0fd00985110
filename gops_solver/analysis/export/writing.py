"""Writing a per-prize table, such as the opening, and what every export shares."""

from collections.abc import Iterator, Sized
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_formats import PRIZE_FORMATS, PRIZE_SUFFIXES
from gops_solver.game.rules import Rules, written_rules
from gops_solver.support.outputs import check_suffix, replacing
from gops_solver.support.quantities import bound_text
from gops_solver.tablebase.answers import Opening
from gops_solver.tablebase.cache import MEMO, CachePath, cache_folder, tables_in
from gops_solver.tablebase.manifest import MANIFEST


@dataclass(frozen=True)
class Export:
    """What was written: a row for each prize or position, and what a reader of it should know."""

    path: Path
    rows: int
    notes: tuple[str, ...]
    facts: dict[str, Any]
    """The table's kind, rules, origin and error, as a JSON export states them."""


def write_prize_table(path: Path, table: PrizeTable) -> Export:
    with replacing(path) as scratch:
        scratch.write_bytes(table_bytes(table, path.suffix))
    return Export(path, len(table.rows), _notes_in(table, path.suffix), dict(table.facts))


def solved_files(cache: CachePath) -> Iterator[Path]:
    """What is read from the cache. A manifest and the memo even have the endings of table formats."""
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


def opening_table(opening: Opening) -> PrizeTable:
    rules = opening.rules
    notes = opening_caveats(opening.prizes, rules)
    notes.append(f"Error bound of the values behind it: {bound_text(opening.error_bound)}.")
    if opening.source == "precomputed":
        notes.append("Precomputed: it was solved in advance and ships with the package.")
    facts = {
        "table": "opening",
        "rules": written_rules(rules),
        "source": opening.source,
        "error_bound": opening.error_bound,
    }
    rows = {prize: tuple(mix) for prize, mix in zip(opening.prizes, opening.mixes.tolist(), strict=True)}
    return PrizeTable(rows, f"Goofspiel, the first move: {rules}", tuple(notes), facts)


def opening_caveats(prizes: Sized, rules: Rules) -> list[str]:
    caveats = ["Used after the first move, this table does not play as the equilibrium does."]
    if len(prizes) < rules.cards:
        caveats.append(
            f"In {rules.order} order only one prize shows first; for the others a player of it bids at random."
        )
    return caveats

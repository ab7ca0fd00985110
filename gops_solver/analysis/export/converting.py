"""A table that exists already, in another format."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gops_solver.analysis.export.writing import Export, write_prize_table
from gops_solver.formats.full_tables.table import Entry, FullTable, HiddenTable
from gops_solver.formats.table_formats import FULL_FORMATS, PRIZE_SUFFIXES
from gops_solver.game.rules import Rules, written_rules
from gops_solver.players.registry import named_table
from gops_solver.support.errors import InputError
from gops_solver.support.outputs import check_not_input, check_suffix, replacing
from gops_solver.support.progress import Progress

_ROWS_PER_REPORT = 10_000


def convert(source: str | Path, path: Path, rules: Rules, progress: Progress) -> Export:
    """`source` is read as it would be played under these rules."""
    check_not_input(path, [source])
    table = named_table(source, rules)
    if isinstance(table, HiddenTable):
        raise InputError("A full table for hidden bids has no format but CSV. Play the file as it is.")
    if isinstance(table, FullTable):
        return _convert_full(table, path, progress)
    check_suffix(path.suffix, PRIZE_SUFFIXES, "A per-prize table")
    # The formats show chances. Nothing says which rules the table was made for, but for its deck.
    converted = replace(
        table.as_chances(),
        title=f"Goofspiel, a per-prize table: {rules.cards} cards",
        notes=("Converted from another table, with each row scaled to sum to 1.",),
        facts={"table": "converted", "cards": rules.cards},
    )
    return write_prize_table(path, converted)


def _convert_full(table: FullTable, path: Path, progress: Progress) -> Export:
    check_suffix(path.suffix, FULL_FORMATS, "A full table")
    facts = {"table": "converted", "rules": written_rules(table.rules)}
    rows = table.row_count()

    def entries() -> Iterator[Entry]:
        for done, entry in enumerate(table.entries()):
            if done % _ROWS_PER_REPORT == 0:
                progress(done, rows)
            yield entry

    with replacing(path) as scratch:
        FULL_FORMATS[path.suffix.lower()].write(scratch, table.rules, entries(), facts)
    return Export(path, rows, ("Converted from another full table.",), facts)

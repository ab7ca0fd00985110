"""The stored strategy for hidden bids as a table to export: its opening, or all of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gops_solver.analysis.export.writing import opening_caveats
from gops_solver.formats.full_tables import csv_table
from gops_solver.formats.full_tables.mixes import MAX_POSITIONS
from gops_solver.formats.full_tables.table import HiddenEntry
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.game.rules import Rules, written_rules
from gops_solver.game.view import seen_rounds
from gops_solver.hidden.size import tree_size
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.support.errors import InputError
from gops_solver.support.outputs import check_suffix, replacing
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import bound_text
from gops_solver.support.remedies import Option, Phrase


def check_request(path: Path, table: str, rules: Rules) -> None:
    """Refuse what would otherwise fail only after the solve."""
    if table == "average":
        remedy = Phrase("Use {} or {}.", Option("table", "opening"), Option("table", "full"))
        raise InputError("The average table is for open bids only, and here they are hidden.", remedy)
    if table != "full":
        return
    check_suffix(path.suffix, [".csv"], "The full table for hidden bids")
    if tree_size(rules).information_sets > MAX_POSITIONS:
        raise InputError(
            f"A full table of {rules} would pass the limit of {MAX_POSITIONS:,} rows.",
            Phrase("Use fewer cards, or {}.", Option("table", "opening")),
        )


def facts(table: str, strategy: HiddenStrategy, rules: Rules) -> dict[str, Any]:
    return {"table": table, "rules": written_rules(rules), "exploitability": strategy.exploitability}


def certificate_note(strategy: HiddenStrategy) -> str:
    assert strategy.exploitability is not None  # a stored strategy has its certificate
    return f"The whole strategy is exploitable by at most {bound_text(strategy.exploitability)}."


def opening_table(strategy: HiddenStrategy, rules: Rules) -> PrizeTable:
    prizes, mixes = strategy.opening()
    rows = dict(zip(prizes, map(tuple, mixes.tolist()), strict=True))
    notes = (*opening_caveats(prizes, rules), certificate_note(strategy))
    return PrizeTable(rows, f"Goofspiel, the first move: {rules}", notes, facts("opening", strategy, rules))


def write_full_table(path: Path, strategy: HiddenStrategy, rules: Rules, progress: Progress) -> int:
    """Write a row for every history in which there is a choice that matters, and return their number."""
    rows = 0

    def entries() -> Iterator[HiddenEntry]:
        nonlocal rows
        for views, mixes in strategy.information_sets(reached_only=False):
            progress(rows, strategy.information_set_count)
            for view, mix in zip(views, mixes.tolist(), strict=True):
                yield HiddenEntry(seen_rounds(view), view.showing, mix)
            rows += len(views)

    with replacing(path) as scratch:
        csv_table.write_hidden(scratch, rules, entries())
    return rows

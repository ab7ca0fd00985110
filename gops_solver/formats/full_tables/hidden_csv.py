"""Full tables for hidden bids as CSV: a row for each history, which lists the prize, my bid and the outcome by round.

objective,ties,order,history,showing,1,2,3,4
win,split,descending,4:1:lost 3:4:won,2,0,0.25,0.75,0
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from gops_solver.formats.full_tables.csv_columns import RULE_COLUMNS, Columns, Readers, card_cell
from gops_solver.formats.full_tables.csv_table import data_rows, find_header, holds_positions
from gops_solver.formats.full_tables.hidden_table import HiddenEntry, HiddenRow, HiddenTable
from gops_solver.formats.weights import weight_text
from gops_solver.game.hidden_history import history_text, parse_history
from gops_solver.game.rules import Rules

_READERS: Readers = {"history": parse_history, "showing": card_cell}
_NAMED_COLUMNS = (*RULE_COLUMNS, *_READERS)


def write(path: Path, rules: Rules, entries: Iterable[HiddenEntry]) -> None:
    rule_cells = ",".join(getattr(rules, name) for name in RULE_COLUMNS)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([*_NAMED_COLUMNS, *map(str, rules.deck)]) + "\n")
        for seen, showing, weights in entries:
            file.write(",".join([rule_cells, history_text(seen), str(showing), *map(weight_text, weights)]) + "\n")


def holds_histories(path: Path) -> bool:
    return path.suffix.lower() == ".csv" and _find_header(path) is not None and not holds_positions(path)


def _find_header(path: Path) -> tuple[int, str] | None:
    """One heading may be missing, so that an error can name it."""
    return find_header(path, _NAMED_COLUMNS, at_least=len(_NAMED_COLUMNS) - 1)


def read(path: Path, rules: Rules) -> HiddenTable:
    return HiddenTable(_rows(path), rules)


def _rows(path: Path) -> Iterator[HiddenRow]:
    def columns(header: list[str], where: str) -> Columns:
        return Columns(header, where, _READERS, hidden_bids=True)

    for where, rules, (seen, showing), weights in data_rows(path, _find_header(path), columns):
        yield HiddenRow(where, rules, HiddenEntry(seen, showing, weights))

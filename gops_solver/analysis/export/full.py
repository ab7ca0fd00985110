"""The full table: the equilibrium's mix in every position that it can meet, whatever the opponent bids."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from gops_solver.formats.full_tables.table import Entry
from gops_solver.formats.table_formats import FULL_FORMATS
from gops_solver.game.arrays import Positions
from gops_solver.game.cards import from_mask
from gops_solver.game.rules import written_rules
from gops_solver.support.outputs import replacing
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.batches import MANY_POSITIONS, slices
from gops_solver.walk.forward import Walk
from gops_solver.walk.groups import Floats
from gops_solver.walk.policies import equilibrium_policy
from gops_solver.walk.sides import MINE, AnyCard, equilibrium_side

FULL_NOTE = "It plays exactly as the equilibrium does, against any opponent."

_cards_in = cache(from_mask)


def full_facts(tablebase: Tablebase) -> dict[str, Any]:
    return {"table": "full", "rules": written_rules(tablebase.rules), "error_bound": tablebase.opening().error_bound}


def write_full_table(path: Path, tablebase: Tablebase, report: Callable[[int], None]) -> int:
    """Write the table, report the rows so far as it goes, and return their number."""
    tablebase.require()
    rules = tablebase.rules
    equilibrium = equilibrium_policy(tablebase)
    walk = Walk(rules, equilibrium_side(tablebase, MINE), AnyCard(rules), to_the_end=True)
    rows = 0

    def entries() -> Iterator[Entry]:
        nonlocal rows
        for cards_left in reversed(rules.deck):
            # A file has its rows by hands, and the walk by prizes. Probing again spares holding a whole round's mixes.
            for positions in _next_positions_by_hands(walk):
                report(rows)
                yield from _entries(positions, equilibrium(positions))
                rows += positions.size
            if cards_left > 1:
                for _ in walk.next_round():
                    report(rows)

    with replacing(path) as scratch:
        FULL_FORMATS[path.suffix.lower()].write(scratch, rules, entries(), full_facts(tablebase))
    return rows


def _next_positions_by_hands(walk: Walk) -> Iterator[Positions]:
    """The positions of the walk's next round, with their prizes turned up, sorted and a part at a time."""
    between_rounds, _ = walk.positions().distinct()
    for part in slices(between_rounds.size, MANY_POSITIONS // walk.rules.cards):
        yield between_rounds.take(part).turned_up(walk.rules)[0]


def _entries(positions: Positions, mixes: Floats) -> Iterator[Entry]:
    return map(
        Entry,
        map(_cards_in, positions.mine.tolist()),
        map(_cards_in, positions.theirs.tolist()),
        map(_cards_in, positions.prizes.tolist()),
        positions.showing.tolist(),
        positions.lead.tolist(),
        positions.pot.tolist(),
        map(tuple, mixes.tolist()),
    )

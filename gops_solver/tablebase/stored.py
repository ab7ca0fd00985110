"""The stored tables that can answer under one set of rules."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.support.errors import GopsError
from gops_solver.tablebase.answers import PayoffMatrix
from gops_solver.tablebase.cache import has_foreign_manifest, tables_in
from gops_solver.tablebase.lookup import SolvedValues, read_matrix
from gops_solver.tablebase.manifest import read_manifest
from gops_solver.tablebase.table import Table


def values_of(table: Table) -> SolvedValues:
    return SolvedValues(table.block, table.rules.cards)


class StoredTables:
    """The tables whose rules differ from these in the deck at most. A copy in another process opens them anew."""

    def __init__(self, cache: Path, rules: Rules) -> None:
        self._cache = cache
        self._rules = rules
        self._by_cards: dict[int, Table] = {}

    def __reduce__(self) -> tuple[type["StoredTables"], tuple[Path, Rules]]:
        return StoredTables, (self._cache, self._rules)

    def find(self) -> list[Table]:
        """Look in the cache. This deck's table comes first, then the largest."""
        tables = {}
        for name, rules in tables_in(self._cache).items():
            if rules == replace(self._rules, cards=rules.cards) and (table := self._open(self._cache / name, rules)):
                tables[rules.cards] = table
        order = sorted(tables, key=lambda cards: (cards != self._rules.cards, -cards))
        self._by_cards = {cards: tables[cards] for cards in order}
        return [tables[cards] for cards in order]

    def matrix(self, position: Position) -> PayoffMatrix | None:
        """Look in the cache again on a miss, since a solve may have ended meanwhile."""
        return self._first_matrix(self._by_cards.values(), position) or self._first_matrix(self.find(), position)

    def close(self) -> None:
        self._by_cards = {}

    def _first_matrix(self, tables: Iterable[Table], position: Position) -> PayoffMatrix | None:
        for table in tables:
            if payoffs := read_matrix(values_of(table), self._rules, position):
                return payoffs
        return None

    def _open(self, folder: Path, rules: Rules) -> Table | None:
        try:
            manifest = read_manifest(folder, rules)
        except GopsError:
            if rules == self._rules and not has_foreign_manifest(folder):
                raise
            return None  # another deck's table is only a shortcut
        if manifest is None:
            return None
        known = self._by_cards.get(rules.cards)
        if known and (known.cuts, known.keep) == (manifest.cuts, manifest.keep):
            return known
        return Table(folder, manifest)

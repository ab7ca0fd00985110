"""A full table: a mix for each position. Whatever file it comes from, it is played from an SQLite index on disk."""

import math
import sqlite3
import weakref
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Any, NamedTuple, cast

from gops_solver.errors import InputError
from gops_solver.formats.prize_tables.table import Weights
from gops_solver.formats.versions import check_version
from gops_solver.game.cards import Cards
from gops_solver.game.position import Position, check_position, first_position
from gops_solver.game.rules import Rules, as_options, can_show, solved_as

FORMAT = "gops-full-table"
MAX_POSITIONS = 12_000_000
POSITION_COLUMNS = "mine", "theirs", "prizes", "showing", "lead", "pot"


class Entry(NamedTuple):
    """A position and its mix. In a table for points the lead is 0, and the mix holds for any lead."""

    mine: Cards
    theirs: Cards
    prizes: Cards
    showing: int
    lead: int
    pot: int
    weights: Weights


@cache
def hand_text(cards: Cards) -> str:
    return " ".join(map(str, cards))


def position_key(at: Entry | Position) -> tuple[str, str, str, int | None, int, int]:
    return hand_text(at.mine), hand_text(at.theirs), hand_text(at.prizes), at.showing, at.lead, at.pot


def _bid_columns(rules: Rules) -> list[str]:
    return [f"bid_{card}" for card in rules.deck]


def create_positions(database: sqlite3.Connection, rules: Rules) -> str:
    """Create the table of positions, and return the statement that inserts a row."""
    columns = [f"{name} {'TEXT' if at < 3 else 'INTEGER'}" for at, name in enumerate(POSITION_COLUMNS)]
    columns += [f"{name} REAL" for name in _bid_columns(rules)]
    key = ", ".join(POSITION_COLUMNS)
    database.execute("PRAGMA journal_mode = OFF")  # a database that is not finished is thrown away
    database.execute(f"CREATE TABLE positions ({', '.join(columns)}, PRIMARY KEY ({key})) WITHOUT ROWID")
    return f"INSERT OR IGNORE INTO positions VALUES ({', '.join('?' * len(columns))})"


def stated_rules(version: object, fields: Mapping[str, Any]) -> Rules:
    """The rules in a file's header, read from JSON."""
    cards = fields.get("cards")
    if version is None or not isinstance(cards, float) or not cards.is_integer():
        raise InputError("the header with the format's version and the rules is missing. Export the table again.")
    check_version(version)
    objective, ties, order = (cast(Any, fields.get(name)) for name in ("objective", "ties", "order"))
    return Rules(int(cards), objective, ties, order)


def check_fits(solved_for: Rules, rules: Rules) -> None:
    """Refuse a table for another game. Its objective may differ: that changes how one plays, not what can happen."""
    ours, its = solved_as(rules), solved_as(solved_for)
    if (ours.cards, ours.ties, ours.order) != (its.cards, its.ties, its.order):
        options = as_options(solved_for).strip() or "the default rules"
        raise InputError(f"it is a table for {solved_for}, but the game is {rules}. Play with {options}.")


class FullTable:
    """The mixes in a database. It owns the database, and closes it when it is no longer used."""

    def __init__(self, database: sqlite3.Connection, rules: Rules) -> None:
        weakref.finalize(self, database.close)
        self._database, self.rules = database, rules
        match = " AND ".join(f"{name} = ?" for name in POSITION_COLUMNS)
        self._select = f"SELECT {', '.join(_bid_columns(rules))} FROM positions WHERE {match}"

    def weights(self, at: Entry | Position) -> Weights | None:
        try:
            row: Weights | None = self._database.execute(self._select, position_key(at)).fetchone()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise InputError(f"The table is damaged ({error}). Export it again.") from None
        return row

    def checked_weights(self, at: Position) -> Weights:
        if at.lead and self.rules.objective == "points":
            at = Position(at.mine, at.theirs, at.prizes, at.showing, 0, at.pot)
        if (weights := self.weights(at)) is None:
            raise InputError(f"The table has no row for {at}. If it was cut short or edited, export it again.")
        _check_weights(at.mine, weights, f"The row for {at}")
        return weights

    def check_opening(self) -> None:
        for prize in can_show(self.rules, self.rules.deck):
            self.checked_weights(first_position(self.rules, prize))


def _check_weights(mine: Cards, weights: Weights, where: str) -> None:
    for bid, weight in enumerate(weights, 1):
        if weight == 0:
            continue
        if not isinstance(weight, int | float) or not 0 < weight < math.inf:
            raise InputError(f"{where}, column for bid {bid}: give a finite weight of zero or more.")
        if bid not in mine:
            raise InputError(f"{where}, column for bid {bid}: that card is not in the hand. Give it weight 0.")
    if not any(weights):
        raise InputError(f"{where} has no weight on any bid. Give one to a card in the hand.")


def indexed(rows: Iterator[tuple[str, Rules, Entry]], rules: Rules) -> FullTable:
    """A table for a game of `rules` from the rows of a text file, each with its place and the rules that it states."""
    if not (first := next(rows, None)):
        raise InputError("it has no positions. Make a table with `gops export --table full`.")
    check_fits(solved_for := first[1], rules)
    database = sqlite3.connect("", check_same_thread=False)  # no name: a temporary file that goes when it is closed
    table, insert = FullTable(database, solved_for), create_positions(database, solved_for)
    try:
        for count, (where, stated, entry) in enumerate(chain([first], rows), 1):
            if count > MAX_POSITIONS:
                raise InputError(f"it is past the limit of {MAX_POSITIONS:,} rows. Use a table for fewer cards.")
            if stated != solved_for:
                raise InputError(f"{where} is for {stated}, but {first[0]} for {solved_for}. Keep one table a file.")
            _check_entry(entry, solved_for, where)
            added = database.execute(insert, position_key(entry) + entry.weights).rowcount
            if not added and table.weights(entry) != entry.weights:
                raise InputError(f"{where} gives an earlier row's position another mix. Keep one of them.")
        database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(f"Cannot index the table in the temporary folder: {error}") from None
    return table


def _check_entry(entry: Entry, rules: Rules, where: str) -> None:
    try:
        check_position(Position(*entry[:-1]), rules)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    if entry.lead and rules.objective == "points":
        raise InputError(f"{where} has a lead, which a table for points does not use. Set it to 0.")
    if len(entry.weights) != rules.cards:
        raise InputError(f"{where} has {len(entry.weights)} weights. Give one for each of the {rules.cards} bids.")
    _check_weights(entry.mine, entry.weights, where)

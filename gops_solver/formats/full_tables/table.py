"""A full table: a mix for each position. Whatever file it comes from, it is looked up in an SQLite database."""

import math
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from gops_solver.formats.weights import Weights
from gops_solver.game.cards import Cards
from gops_solver.game.position import Position, check_position, first_position, with_counted_lead
from gops_solver.game.rules import Rules, can_show, check_open_bids, solved_as
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Command, Phrase

FORMAT = "gops-full-table"
MAX_POSITIONS = 12_000_000

_COLUMN_TYPES = {
    "mine": "TEXT",
    "theirs": "TEXT",
    "prizes": "TEXT",
    "showing": "INTEGER",
    "lead": "INTEGER",
    "pot": "INTEGER",
}
POSITION_COLUMNS = tuple(_COLUMN_TYPES)

EXPORT_COMMAND = Command("export", table="full")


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
def _hand_text(cards: Cards) -> str:
    return " ".join(map(str, cards))


@cache
def _hand(text: object) -> Cards:
    return tuple(map(int, str(text).split()))


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, ValueError) as error:  # `InputError` is a `ValueError`
        raise InputError(f"The table is damaged ({error}). Export it again.") from None


def position_key(position: Entry | Position) -> tuple[str, str, str, int | None, int, int]:
    """The values of the `POSITION_COLUMNS`."""
    return (
        _hand_text(position.mine),
        _hand_text(position.theirs),
        _hand_text(position.prizes),
        position.showing,
        position.lead,
        position.pot,
    )


def _bid_columns(rules: Rules) -> list[str]:
    return [f"bid_{card}" for card in rules.deck]


def create_positions(database: sqlite3.Connection, rules: Rules) -> str:
    """Create the table of positions, and return the statement that inserts a row."""
    columns = [f"{name} {kind}" for name, kind in _COLUMN_TYPES.items()]
    columns += [f"{name} REAL" for name in _bid_columns(rules)]
    key = ", ".join(POSITION_COLUMNS)
    database.execute("PRAGMA journal_mode = OFF")  # a database that is not finished is thrown away
    database.execute(f"CREATE TABLE positions ({', '.join(columns)}, PRIMARY KEY ({key})) WITHOUT ROWID")
    return f"INSERT OR IGNORE INTO positions VALUES ({', '.join('?' * len(columns))})"


def check_fits(solved_for: Rules, rules: Rules) -> None:
    """Refuse a table for another game. Its objective may differ: that changes how one plays, not what can happen."""
    if solved_as(replace(solved_for, objective=rules.objective)) == solved_as(rules):
        return
    if not solved_for.hidden_bids:
        check_open_bids(rules, "a table of positions", "Play a per-prize table, or one exported for hidden bids.")
    options = Command("match", solved_for).rule_options
    listed = " ".join("{}" for _ in options) or "the default rules"
    in_words = "Play under the table's rules."
    remedy = Phrase(f"Play with {listed}.", *options, python=in_words, page=in_words)
    raise InputError(f"it is a table for {solved_for}, but the game is {rules}.", remedy)


class FullTable:
    """It owns its database, and closes it when it is no longer used."""

    def __init__(self, database: sqlite3.Connection, rules: Rules) -> None:
        weakref.finalize(self, database.close)
        self.rules = rules
        self._database = database
        condition = " AND ".join(f"{name} = ?" for name in POSITION_COLUMNS)
        self._select = f"SELECT {', '.join(_bid_columns(rules))} FROM positions WHERE {condition}"

    def stored_weights(self, position: Entry | Position) -> Weights | None:
        try:
            row: Weights | None = self._database.execute(self._select, position_key(position)).fetchone()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise InputError(f"The table is damaged ({error}). Export it again.") from None
        return row

    def checked_weights(self, position: Position) -> Weights:
        """A database is played without being read through, so each row is checked when it is used."""
        position = with_counted_lead(position, self.rules)
        weights = self.stored_weights(position)
        if weights is None:
            raise InputError(f"The table has no row for {position}. If it was cut short or edited, export it again.")
        check_weights(position.mine, weights, f"The row for {position}")
        return weights

    def row_count(self) -> int:
        with _as_damage():
            return int(self._database.execute("SELECT count(*) FROM positions").fetchone()[0])

    def entries(self) -> Iterator[Entry]:
        """Every row, checked, with the largest hands first."""
        columns = ", ".join([*POSITION_COLUMNS, *_bid_columns(self.rules)])
        cards_held = "length(mine) - length(replace(mine, ' ', ''))"
        with _as_damage():
            for row in self._database.execute(f"SELECT {columns} FROM positions ORDER BY {cards_held} DESC"):
                mine, theirs, prizes, showing, lead, pot, *weights = row
                entry = Entry(_hand(mine), _hand(theirs), _hand(prizes), showing, lead, pot, tuple(weights))
                position = Position(entry.mine, entry.theirs, entry.prizes, showing, lead, pot)
                check_position(position, self.rules)
                check_weights(entry.mine, entry.weights, f"the row for {position}")
                yield entry

    def check_opening(self) -> None:
        for prize in can_show(self.rules, self.rules.deck):
            self.checked_weights(first_position(self.rules, prize))


def check_weights(mine: Cards, weights: Weights, where: str) -> None:
    for bid, weight in enumerate(weights, 1):
        if weight == 0:
            continue
        if not isinstance(weight, int | float) or not 0 < weight < math.inf:
            raise InputError(f"{where}, column for bid {bid}: give a finite weight of zero or more.")
        if bid not in mine:
            raise InputError(f"{where}, column for bid {bid}: that card is not in the hand. Give it weight 0.")
    if not any(weights):
        raise InputError(f"{where} has no weight on any bid. Give one to a card in the hand.")

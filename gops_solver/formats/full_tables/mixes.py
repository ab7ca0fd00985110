"""The mixes of a full table. Whatever file they come from, they are looked up in an SQLite database."""

import math
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from gops_solver.formats.weights import Weights
from gops_solver.game.cards import Cards
from gops_solver.game.rules import Rules, check_open_bids, solved_as
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Command, Phrase

MAX_POSITIONS = 12_000_000
EXPORT_COMMAND = Command("export", table="full")

KeyColumns = Mapping[str, str]
"""The columns that say when a mix is played, each with its type in SQL."""

Key = tuple[Any, ...]


class StatedRow(NamedTuple):
    """A row as read, with its place in the file and the rules that the file states for it."""

    where: str
    rules: Rules
    moment: Sequence[Any]
    """A value for each of the key's columns."""
    weights: Weights


class Mixes:
    """It owns its database, and closes it when it is no longer used. Several threads may ask it at once."""

    def __init__(self, database: sqlite3.Connection, key_columns: KeyColumns, rules: Rules) -> None:
        weakref.finalize(self, database.close)
        self.rules = rules
        self._database = database
        # From Python 3.12 on, threads that start one query on one connection get each other's rows (cpython#118172).
        self._lock = threading.Lock()
        condition = " AND ".join(f"{name} = ?" for name in key_columns)
        self._select = f"SELECT {', '.join(bid_columns(rules))} FROM positions WHERE {condition}"

    def weights(self, key: Key) -> Weights | None:
        try:
            with self._lock:
                row: Weights | None = self._database.execute(self._select, key).fetchone()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise damaged(error) from None
        return row

    def query(self, statement: str) -> Iterator[Any]:
        with self._lock:
            return self._database.execute(statement)


def damaged(error: Exception) -> InputError:
    return InputError(f"The table is damaged ({error}). Export it again.")


def bid_columns(rules: Rules) -> list[str]:
    return [f"bid_{card}" for card in rules.deck]


def create_positions(database: sqlite3.Connection, key_columns: KeyColumns, rules: Rules) -> str:
    """Create the table of positions, and return the statement that inserts a row."""
    columns = [f"{name} {kind}" for name, kind in key_columns.items()]
    columns += [f"{name} REAL" for name in bid_columns(rules)]
    key = ", ".join(key_columns)
    database.execute("PRAGMA journal_mode = OFF")  # a database that is not finished is thrown away
    database.execute(f"CREATE TABLE positions ({', '.join(columns)}, PRIMARY KEY ({key})) WITHOUT ROWID")
    return f"INSERT OR IGNORE INTO positions VALUES ({', '.join('?' * len(columns))})"


def indexed(
    rows: Iterator[StatedRow], key_columns: KeyColumns, checked_key: Callable[[StatedRow], Key], rules: Rules
) -> Mixes:
    """The rows of a text file, for a game of `rules`. A row may stand twice if it says the same."""
    first = next(rows, None)
    if first is None:
        moments = "histories" if rules.hidden_bids else "positions"
        raise InputError(f"it has no {moments}.", Phrase("Make a table with {}.", EXPORT_COMMAND))
    check_fits(first.rules, rules)
    database = sqlite3.connect("", check_same_thread=False)  # no name: a temporary file that goes when it is closed
    mixes = Mixes(database, key_columns, first.rules)
    try:
        insert = create_positions(database, key_columns, first.rules)
        for count, row in enumerate(chain([first], rows), 1):
            if count > MAX_POSITIONS:
                raise InputError(f"it is past the limit of {MAX_POSITIONS:,} rows. Use a table for fewer cards.")
            if row.rules != first.rules:
                cause = f"{row.where} is for {row.rules}, but {first.where} for {first.rules}."
                raise InputError(cause, "Keep one table a file.")
            key = checked_key(row)
            added = database.execute(insert, key + row.weights).rowcount
            if not added and mixes.weights(key) != row.weights:
                raise InputError(f"{row.where} repeats an earlier row with another mix. Keep one of them.")
        database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(f"Cannot index the table in the temporary folder: {error}") from None
    return mixes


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

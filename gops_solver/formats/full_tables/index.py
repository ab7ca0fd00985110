"""Checking the rows of a text file, and putting them into a temporary database from which they can be played."""

import sqlite3
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from gops_solver.formats.full_tables.table import (
    EXPORT_COMMAND,
    MAX_POSITIONS,
    Entry,
    FullTable,
    check_fits,
    check_weights,
    create_positions,
    position_key,
)
from gops_solver.game.position import Position, check_position
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase


class StatedRow(NamedTuple):
    """A row as read, with its place in the file and the rules that the file states for it."""

    where: str
    rules: Rules
    entry: Entry


def indexed(rows: Iterator[StatedRow], rules: Rules) -> FullTable:
    """The table that these rows make, for a game of `rules`. A row may stand twice if it says the same."""
    first = next(rows, None)
    if first is None:
        raise InputError("it has no positions.", Phrase("Make a table with {}.", EXPORT_COMMAND))
    check_fits(first.rules, rules)
    database = sqlite3.connect("", check_same_thread=False)  # no name: a temporary file that goes when it is closed
    table = FullTable(database, first.rules)
    insert = create_positions(database, first.rules)
    try:
        for count, row in enumerate(chain([first], rows), 1):
            if count > MAX_POSITIONS:
                raise InputError(f"it is past the limit of {MAX_POSITIONS:,} rows. Use a table for fewer cards.")
            _check_row(row, first)
            added = database.execute(insert, position_key(row.entry) + row.entry.weights).rowcount
            if not added and table.stored_weights(row.entry) != row.entry.weights:
                raise InputError(f"{row.where} gives an earlier row's position another mix. Keep one of them.")
        database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(f"Cannot index the table in the temporary folder: {error}") from None
    return table


def _check_row(row: StatedRow, first: StatedRow) -> None:
    where, rules, entry = row
    if rules != first.rules:
        raise InputError(f"{where} is for {rules}, but {first.where} for {first.rules}. Keep one table a file.")
    try:  # `located` is too slow for millions of rows
        position = Position(entry.mine, entry.theirs, entry.prizes, entry.showing, entry.lead, entry.pot)
        check_position(position, rules)
    except InputError as error:
        raise error.within(f"{where}: ") from None
    if entry.lead and not lead_counts(rules):
        raise InputError(f"{where} has a lead, which a table for points does not use. Set it to 0.")
    if len(entry.weights) != rules.cards:
        raise InputError(f"{where} has {len(entry.weights)} weights. Give one for each of the {rules.cards} bids.")
    check_weights(entry.mine, entry.weights, where)

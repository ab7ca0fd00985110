"""A full table for hidden bids: a mix for each history. It is looked up in a temporary SQLite database."""

import sqlite3
import weakref
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from gops_solver.formats.full_tables.table import EXPORT_COMMAND, MAX_POSITIONS, check_fits, check_weights
from gops_solver.game.hidden_history import history_text, moment_text
from gops_solver.game.hidden_view import seen_rounds
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import is_decided, points_in
from gops_solver.game.view import View
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase


class HiddenEntry(NamedTuple):
    """The rounds so far, each a prize, my bid and the outcome; the prize showing; and a weight for each card."""

    seen: Sequence[Sequence[int]]
    showing: int
    weights: Sequence[float]


class HiddenRow(NamedTuple):
    """A row as read, with its place in the file and the rules that the file states for it."""

    where: str
    rules: Rules
    entry: HiddenEntry


class HiddenTable:
    """The table that these rows make, for a game of `rules`. A row may stand twice if it says the same."""

    def __init__(self, rows: Iterator[HiddenRow], rules: Rules) -> None:
        first = next(rows, None)
        if first is None:
            raise InputError("it has no histories.", Phrase("Make a table with {}.", EXPORT_COMMAND))
        check_fits(first.rules, rules)
        self.rules = first.rules
        self._database = sqlite3.connect("", check_same_thread=False)  # no name: a file that goes when it is closed
        weakref.finalize(self, self._database.close)
        try:
            self._database.execute("CREATE TABLE mixes (history, showing, weights, PRIMARY KEY (history, showing))")
            for count, row in enumerate(chain([first], rows), 1):
                if count > MAX_POSITIONS:
                    raise InputError(f"it is past the limit of {MAX_POSITIONS:,} rows. Use a table for fewer cards.")
                self._add(row)
            self._database.commit()
        except sqlite3.OperationalError as error:
            raise OSError(f"Cannot index the table in the temporary folder: {error}") from None

    def mix(self, view: View) -> dict[int, float]:
        """Weights for the cards in hand. No row is needed for the last card, or once the game is decided."""
        seen = seen_rounds(view)
        if weights := self._stored_weights(history_text(seen), view.showing):
            return {card: weights[card - 1] for card in view.mine}
        points_left = points_in(self.rules, view.prizes)
        if len(view.mine) == 1 or is_decided(self.rules, points_left, view.lead, view.pot):
            return dict.fromkeys(view.mine, 1.0)
        raise InputError(
            f"The table has no row for the {moment_text(seen, view.showing)}. "
            "If it was cut short or edited, export it again."
        )

    def _add(self, row: HiddenRow) -> None:
        where, rules, (seen, showing, weights) = row
        if rules != self.rules:
            raise InputError(f"{where} is for {rules}, but the first row for {self.rules}. Keep one table a file.")
        bids = {bid for _, bid, _ in seen}
        check_weights(tuple(card for card in rules.deck if card not in bids), tuple(weights), where)
        history = history_text(seen)
        packed = array("d", weights)
        added = self._database.execute("INSERT OR IGNORE INTO mixes VALUES (?, ?, ?)", (history, showing, packed))
        if not added.rowcount and self._stored_weights(history, showing) != packed:
            raise InputError(f"{where} gives an earlier row's history another mix. Keep one of them.")

    def _stored_weights(self, history: str, showing: int) -> Sequence[float] | None:
        query = "SELECT weights FROM mixes WHERE history = ? AND showing = ?"
        row = self._database.execute(query, (history, showing)).fetchone()
        return array("d", row[0]) if row else None

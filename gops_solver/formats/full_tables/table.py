"""Full tables: a mix for each position or, where bids are hidden, for each history."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple, Self

from gops_solver.formats.full_tables.mixes import Key, Mixes, StatedRow, bid_columns, check_weights, damaged, indexed
from gops_solver.formats.weights import Weights
from gops_solver.game.cards import Cards
from gops_solver.game.hidden_history import history_text, moment_text
from gops_solver.game.position import Position, check_position, first_position, with_counted_lead
from gops_solver.game.rules import Rules, can_show
from gops_solver.game.scoring import is_decided, lead_counts, points_in_play
from gops_solver.game.view import View, seen_rounds
from gops_solver.support.errors import InputError

FORMAT = "gops-full-table"

POSITION_COLUMNS = {
    "mine": "TEXT",
    "theirs": "TEXT",
    "prizes": "TEXT",
    "showing": "INTEGER",
    "lead": "INTEGER",
    "pot": "INTEGER",
}
HISTORY_COLUMNS = {"history": "TEXT", "showing": "INTEGER"}


class Entry(NamedTuple):
    """A position and its mix. In a table for points the lead is 0, and the mix holds for any lead."""

    mine: Cards
    theirs: Cards
    prizes: Cards
    showing: int
    lead: int
    pot: int
    weights: Weights


class HiddenEntry(NamedTuple):
    """The rounds so far, each a prize, my bid and the outcome; the prize showing; and a weight for each card."""

    seen: Sequence[Sequence[int]]
    showing: int
    weights: Sequence[float]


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
        raise damaged(error) from None


def position_key(position: Entry | Position) -> Key:
    """The values of the `POSITION_COLUMNS`."""
    return (
        _hand_text(position.mine),
        _hand_text(position.theirs),
        _hand_text(position.prizes),
        position.showing,
        position.lead,
        position.pot,
    )


class FullTable:
    def __init__(self, mixes: Mixes) -> None:
        self.rules = mixes.rules
        self._mixes = mixes

    @classmethod
    def of_rows(cls, rows: Iterator[StatedRow], rules: Rules) -> Self:
        return cls(indexed(rows, POSITION_COLUMNS, _checked_position_key, rules))

    def checked_weights(self, position: Position) -> Weights:
        """A database is played without being read through, so each row is checked when it is used."""
        position = with_counted_lead(position, self.rules)
        weights = self._mixes.weights(position_key(position))
        if weights is None:
            raise InputError(f"The table has no row for {position}. If it was cut short or edited, export it again.")
        check_weights(position.mine, weights, f"The row for {position}")
        return weights

    def row_count(self) -> int:
        with _as_damage():
            return int(next(self._mixes.query("SELECT count(*) FROM positions"))[0])

    def entries(self) -> Iterator[Entry]:
        """Every row, checked, with the largest hands first."""
        columns = ", ".join([*POSITION_COLUMNS, *bid_columns(self.rules)])
        cards_held = "length(mine) - length(replace(mine, ' ', ''))"
        with _as_damage():
            for row in self._mixes.query(f"SELECT {columns} FROM positions ORDER BY {cards_held} DESC"):
                mine, theirs, prizes, showing, lead, pot, *weights = row
                entry = Entry(_hand(mine), _hand(theirs), _hand(prizes), showing, lead, pot, tuple(weights))
                position = Position(entry.mine, entry.theirs, entry.prizes, showing, lead, pot)
                check_position(position, self.rules)
                check_weights(entry.mine, entry.weights, f"the row for {position}")
                yield entry

    def check_opening(self) -> None:
        for prize in can_show(self.rules, self.rules.prizes):
            self.checked_weights(first_position(self.rules, prize))


def _checked_position_key(row: StatedRow) -> Key:
    where, rules, moment, weights = row
    try:  # `located` is too slow for millions of rows
        position = Position(*moment)
        check_position(position, rules)
    except InputError as error:
        raise error.within(f"{where}: ") from None
    if position.lead and not lead_counts(rules):
        raise InputError(f"{where} has a lead, which a table for points does not use. Set it to 0.")
    if len(weights) != rules.cards:
        raise InputError(f"{where} has {len(weights)} weights. Give one for each of the {rules.cards} bids.")
    check_weights(position.mine, weights, where)
    return position_key(position)


class HiddenTable:
    def __init__(self, rows: Iterator[StatedRow], rules: Rules) -> None:
        self._mixes = indexed(rows, HISTORY_COLUMNS, _checked_history_key, rules)
        self.rules = self._mixes.rules

    def mix(self, view: View) -> dict[int, float]:
        """Weights for the cards in hand. No row is needed for the last card, or once the game is decided."""
        seen = seen_rounds(view)
        if weights := self._mixes.weights((history_text(seen), view.showing)):
            return {card: weights[card - 1] for card in view.mine}
        if len(view.mine) == 1 or is_decided(self.rules, points_in_play(view.prizes, view.pot), view.lead):
            return dict.fromkeys(view.mine, 1.0)
        raise InputError(
            f"The table has no row for the {moment_text(seen, view.showing, self.rules)}. "
            "If it was cut short or edited, export it again."
        )


def _checked_history_key(row: StatedRow) -> Key:
    where, rules, (seen, showing), weights = row
    bids = {bid for _, bid, _ in seen}
    check_weights(tuple(card for card in rules.deck if card not in bids), weights, where)
    return history_text(seen), showing

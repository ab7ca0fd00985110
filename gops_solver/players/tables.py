"""Players that follow a probability table, and the two tables that are built in."""

from pathlib import Path, PurePath

import numpy as np

from gops_solver.formats.full_tables.table import FullTable, HiddenTable
from gops_solver.formats.prize_tables.lisp import weights_of
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_files import parse_prize_table
from gops_solver.game.arrays import Floats, held
from gops_solver.game.rules import Rules
from gops_solver.game.view import Mix, View
from gops_solver.game.views import Views
from gops_solver.players.player import SINGLE_GAME, Bot, Player, ViewBot, failed
from gops_solver.players.reads import Reads, equilibrium_reads
from gops_solver.players.user.code import checked_mix
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase, RuleOption

Table = PrizeTable | FullTable | HiddenTable

BUILT_IN_DECK = 13

_TUNED_FILE = Path(__file__).with_name("tuned-13.csv")
_HUNNEYMAN_THRESHOLDS = {
    (1,): (0, 20, 30, 40, 50, 60, 70, 75, 80, 85, 90, 95, 100),
    (2, 3, 4, 5, 6, 7, 8): (5, 10, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80, 100),
    (9,): (2, 4, 6, 8, 20, 45, 55, 65, 80, 85, 115, 120, 125),
    (10, 11): (2, 4, 6, 8, 10, 12, 20, 30, 50, 65, 80, 100, 120),  # the report has no row for the jack
    (12,): (2, 4, 6, 8, 10, 12, 20, 30, 50, 65, 80, 95, 120),
    (13,): (2, 4, 6, 8, 10, 12, 20, 30, 50, 65, 80, 95, 110),
}


class PrizeTableBot(Bot):
    """Draws among its cards in proportion to the prize's weights, and evenly when they are all zero."""

    reads = Reads.HAND

    def __init__(self, weights: Floats, rules: Rules) -> None:
        """`weights` has a row for each of `rules.prizes`, alike for equal ones, and a column for each card."""
        largest = weights.max(axis=1, keepdims=True)
        self._weights = weights / np.where(largest > 0, largest, 1)  # so that no sum of them overflows
        self._rows = dict(zip(rules.prizes, self._weights.tolist(), strict=True))

    def mixes(self, views: Views) -> Floats:
        hands = held(views.mine, views.rules)
        weights = self._weights.take(views.showing - 1, axis=0) * hands
        totals = np.einsum("gc->g", weights)
        has_none = totals == 0
        weights[has_none] = hands[has_none]
        totals[has_none] = views.hand_size
        return weights / totals[:, None]  # type: ignore[no-any-return]

    def __call__(self, view: View) -> Mix:
        row = self._rows[view.showing]
        weights = {card: row[card - 1] for card in view.mine if row[card - 1]} or dict.fromkeys(view.mine, 1.0)
        total = sum(weights.values())
        return {card: weight / total for card, weight in weights.items()}


class _FullTableBot(ViewBot):
    """Looks up the mix of each position, or with hidden bids of each history."""

    def __init__(self, table: FullTable | HiddenTable, name: str) -> None:
        self.reads = equilibrium_reads(table.rules) if isinstance(table, FullTable) else Reads.HISTORY
        self._table = table
        self._name = name

    def __call__(self, view: View) -> Mix:
        try:
            return checked_mix(self._weights(view), view.mine)
        except InputError as error:
            raise failed(self._name, view, error) from error

    def _weights(self, view: View) -> dict[int, float]:
        if isinstance(self._table, HiddenTable):
            return self._table.mix(view)
        if len(view.hands) != 2:
            raise InputError("A full table is for two players. With three, use a per-prize table.")
        weights = self._table.checked_weights(view.position)
        return {card: weights[card - 1] for card in view.mine}


def weights_in(table: PrizeTable, rules: Rules) -> Floats:
    """A row for each prize of the deck. One that the table lacks has no weight."""
    return np.array([table.rows.get(prize, (0,) * rules.cards) for prize in rules.prizes], float)


def table_player(name: str, table: Table, rules: Rules, path: Path | None = None) -> Player:
    if isinstance(table, PrizeTable):
        bot = PrizeTableBot(weights_in(table, rules), rules)
        return Player(name, lambda name, seed: bot, is_users=path is not None, path=path)
    return Player(
        name, lambda name, seed: _FullTableBot(table, name), is_users=True, path=path, seconds_a_game=SINGLE_GAME
    )


def uploaded_table(data: bytes, filename: str, rules: Rules) -> Player:
    """The player of a per-prize table that is given as its file's bytes."""
    return table_player(PurePath(filename).name, parse_prize_table(data, filename, rules), rules)


def hunneyman_table(rules: Rules) -> PrizeTable:
    """The thresholds printed in the report on Shawn Hunneyman's Lisp heuristic player."""
    _check_deck("hunneyman", rules)
    return PrizeTable({prize: weights_of(row) for prizes, row in _HUNNEYMAN_THRESHOLDS.items() for prize in prizes})


def tuned_table(rules: Rules) -> PrizeTable:
    """`gops tune` made it to be hard to exploit. `results/README.md` says how to remake it."""
    _check_deck("tuned", rules)
    return parse_prize_table(_TUNED_FILE.read_bytes(), _TUNED_FILE.name, rules)


def _check_deck(name: str, rules: Rules) -> None:
    if rules.prize_deck:
        raise InputError(f"{name} is a table for the ordinary prizes, ace to king. Choose another player.")
    if rules.cards != BUILT_IN_DECK:
        remedy = Phrase("Use {}, or another player.", RuleOption("cards", BUILT_IN_DECK))
        raise InputError(f"{name} is a table for {BUILT_IN_DECK} cards, not {rules.cards}.", remedy)

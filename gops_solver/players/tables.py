"""Players that follow a probability table."""

from dataclasses import dataclass
from pathlib import Path, PurePath

from gops_solver.formats.full_tables.table import FullTable, HiddenTable
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_files import parse_prize_table, read_table
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.players.player import Player
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase, RuleOption


@dataclass(frozen=True)
class PrizeTableBot:
    """Draws among its cards in proportion to the prize's weights, and evenly when they are all zero."""

    table: PrizeTable

    def __call__(self, view: View) -> dict[int, float]:
        row = self.table.rows.get(view.showing)
        weights = {card: row[card - 1] for card in view.mine if row[card - 1]} if row else {}
        if not weights:
            return dict.fromkeys(view.mine, 1.0)
        largest = max(weights.values())  # scaled so that no sum of them overflows
        return {card: weight / largest for card, weight in weights.items()}


@dataclass(frozen=True)
class FullTableBot:
    """Looks up the mix of each position."""

    table: FullTable

    def __call__(self, view: View) -> dict[int, float]:
        if len(view.hands) != 2:
            raise InputError("A full table is for two players. With three, use a per-prize table.")
        weights = self.table.checked_weights(view.position)
        return {card: weights[card - 1] for card in view.mine}


def table_player(name: str, table: PrizeTable | FullTable | HiddenTable) -> Player:
    if isinstance(table, HiddenTable):
        return Player(name, lambda: table.mix)
    bot = PrizeTableBot(table) if isinstance(table, PrizeTable) else FullTableBot(table)
    return Player(name, lambda: bot)


def check_deck(name: str, cards: int, rules: Rules) -> None:
    """For a built-in table."""
    if rules.cards != cards:
        remedy = Phrase("Use {}, or another player.", RuleOption("cards", cards))
        raise InputError(f"{name} is a table for {cards} cards, not {rules.cards}.", remedy)


def load_table(path: str | Path, rules: Rules) -> Player:
    """The player that follows a table file."""
    path = Path(path)
    return table_player(path.name, read_table(path, rules))


def parse_table(data: bytes, filename: str, rules: Rules) -> Player:
    """The player of an uploaded per-prize table."""
    return table_player(PurePath(filename).name, parse_prize_table(data, filename, rules))

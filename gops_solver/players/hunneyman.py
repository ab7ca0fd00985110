"""The table of Shawn Hunneyman's Lisp heuristic player, with the thresholds printed in his report."""

from gops_solver.formats.prize_tables.lisp import weights_of
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.game.rules import Rules
from gops_solver.players.tables import check_deck

_CARDS = 13
_THRESHOLDS = {
    (1,): (0, 20, 30, 40, 50, 60, 70, 75, 80, 85, 90, 95, 100),
    (2, 3, 4, 5, 6, 7, 8): (5, 10, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80, 100),
    (9,): (2, 4, 6, 8, 20, 45, 55, 65, 80, 85, 115, 120, 125),
    (10, 11): (2, 4, 6, 8, 10, 12, 20, 30, 50, 65, 80, 100, 120),  # the report has no row for the jack
    (12,): (2, 4, 6, 8, 10, 12, 20, 30, 50, 65, 80, 95, 120),
    (13,): (2, 4, 6, 8, 10, 12, 20, 30, 50, 65, 80, 95, 110),
}


def hunneyman_table(rules: Rules) -> PrizeTable:
    """Shawn Hunneyman's table for 13 cards, with his row for the ten standing in for the missing jack."""
    check_deck("hunneyman", _CARDS, rules)
    return PrizeTable({prize: weights_of(row) for prizes, row in _THRESHOLDS.items() for prize in prizes})

"""The 13-card table that `gops tune` made to be hard to exploit. `results/README.md` says how to remake it."""

from pathlib import Path

from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_files import parse_prize_table
from gops_solver.game.rules import Rules
from gops_solver.players.tables import check_deck

_CARDS = 13
_FILE = Path(__file__).with_name("tuned-13.csv")


def tuned_table(rules: Rules) -> PrizeTable:
    check_deck("tuned", _CARDS, rules)
    return parse_prize_table(_FILE.read_bytes(), _FILE.name, rules)

"""A solved table as the players of a game consult it."""

from functools import lru_cache

from gops_solver.game.cards import Cards
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.tablebase.answers import Strategy
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase

_REMEMBERED = 2048


class Oracle:
    """Remembers its latest answers: a bid and the luck adjustment ask the same thing, and openings recur."""

    def __init__(self, rules: Rules, cache: CachePath) -> None:
        self.rules = rules
        self.cache = cache
        self.tablebase = Tablebase(rules, cache)
        self._remembered = lru_cache(_REMEMBERED)(self._look_up)

    def strategy(self, view: View) -> Strategy:
        lead = round(view.lead) if self.rules.objective == "win" else 0  # for points a lead changes nothing
        return self._remembered(view.hands, view.prizes, view.showing, lead, view.pot)

    def _look_up(self, hands: tuple[Cards, Cards], prizes: Cards, showing: int, lead: int, pot: int) -> Strategy:
        return self.tablebase.strategy(Position(*hands, prizes, showing, lead, pot))

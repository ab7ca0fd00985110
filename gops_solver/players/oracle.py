"""A solved table as the players of a game consult it."""

from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import counted_lead
from gops_solver.game.view import View
from gops_solver.tablebase.answers import Strategy
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.in_play import TablebaseInPlay

_REMEMBERED = 2048


class Oracle:
    """Remembers its latest answers: a bid and the luck adjustment ask the same thing, and openings recur."""

    def __init__(self, rules: Rules, cache: CachePath) -> None:
        self.rules = rules
        self.cache = cache
        self.tablebase = TablebaseInPlay(rules, cache)
        self._remembered: dict[object, Strategy] = {}

    def strategy(self, view: View) -> Strategy:
        lead = counted_lead(self.rules, round(view.lead))
        question = (view.hands, view.prizes, view.showing, lead, view.pot)
        self.tablebase.note_hand(len(view.prizes))
        if answer := self._remembered.get(question):
            return answer
        position = Position(view.mine, view.theirs, view.prizes, view.showing, lead, view.pot)
        answer = self.tablebase.next_strategy(position)
        if answer.source != "solved":  # such an answer is for its own game alone
            if len(self._remembered) >= _REMEMBERED:
                self._remembered.clear()
            self._remembered[question] = answer
        return answer

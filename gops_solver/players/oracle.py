"""A solved table as the players of a game consult it."""

from gops_solver.game.arrays import Positions
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import counted_lead
from gops_solver.game.view import View
from gops_solver.tablebase.answers import PayoffMatrix, Strategy
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.equilibria import solved_strategy
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS

_REMEMBERED = 2048


class Oracle:
    """Remembers its latest answers: a bid and the luck adjustment ask the same thing, and openings recur."""

    def __init__(self, rules: Rules, cache: CachePath) -> None:
        self.rules = rules
        self.cache = cache
        self.tablebase = Tablebase(rules, cache)
        self._remembered: dict[object, Strategy] = {}

    def strategy(self, view: View) -> Strategy:
        lead = counted_lead(self.rules, round(view.lead))
        question = (view.hands, view.prizes, view.showing, lead, view.pot)
        if answer := self._remembered.get(question):
            return answer
        position = Position(view.mine, view.theirs, view.prizes, view.showing, lead, view.pot)
        [found] = self.tablebase.sources.look_up([Positions.of(position)], UNASKED_SECONDS, use_memo=False)
        payoffs = PayoffMatrix(found.matrices[0], found.errors.item())
        answer = solved_strategy(position, self.rules, payoffs, found.sources[0])
        if answer.source != "solved":  # such an answer is for its own game alone
            if len(self._remembered) >= _REMEMBERED:
                self._remembered.clear()
            self._remembered[question] = answer
        return answer

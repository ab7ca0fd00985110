"""How a game stands at any moment: with a prize showing, between rounds, or at its end."""

import math
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

from gops_solver.approximate.asking import Answer, approximate_strategy
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, can_show, written_rules
from gops_solver.game.scoring import banked
from gops_solver.support.errors import NotSolved
from gops_solver.tablebase.approximated import is_modelled, why_unreal
from gops_solver.tablebase.probe import Tablebase
from gops_solver.tablebase.solve import UNASKED_SECONDS

_ACCURACY_FIELDS = "error_bound", "source", "typical_error", "error_is_estimated"


class UnrealPosition(NotSolved):
    """No game comes to this lead and pot, so neither a table nor the approximation holds the position."""


@dataclass(frozen=True, eq=False)
class Outlook:
    position: Position
    rules: Rules
    value: float
    strategies: dict[int, Answer]
    """For the prize that is showing, or else for each that can show next."""

    @property
    def value_with_lead(self) -> float:
        """What the whole game is worth. For points, `value` leaves out those that are already scored."""
        lead: int = banked(self.rules, self.position.lead)
        return lead + self.value

    def as_dict(self) -> dict[str, Any]:
        """The strategy's fields while a prize shows. Otherwise `prize_values` stands in place of the mixes."""
        showing = self.position.showing
        fields = self._between_rounds() if showing is None else self.strategies[showing].as_dict()
        return fields | {
            "value": self.value,
            "value_with_lead": self.value_with_lead,
            "rules": written_rules(self.rules),
            "position": vars(self.position),
            "can_show": can_show(self.rules, self.position.prizes),
        }

    def _between_rounds(self) -> dict[str, Any]:
        if not self.strategies:
            return {"error_bound": 0, "source": "solved", "prize_values": {}}
        least_sure = max(self.strategies.values(), key=_doubt)
        return {
            **{name: field for name, field in least_sure.as_dict().items() if name in _ACCURACY_FIELDS},
            "decided": least_sure.decided,
            "verdict": least_sure.verdict if least_sure.decided else None,
            "prize_values": {prize: answer.value for prize, answer in self.strategies.items()},
        }


def _doubt(answer: Answer) -> float:
    return math.inf if answer.error_bound is None else answer.error_bound


def outlook(
    position: Position, tablebase: Tablebase, *, approximate: bool = False, max_seconds: float = UNASKED_SECONDS
) -> Outlook:
    """With `approximate`, the shipped approximation takes the place of a missing table."""
    try:
        return _outlook(position, tablebase, approximate, max_seconds)
    except NotSolved as refusal:
        if approximate and (reason := why_unreal(position, tablebase.rules)):
            raise UnrealPosition(reason) from refusal
        raise


def _outlook(position: Position, tablebase: Tablebase, approximate: bool, max_seconds: float) -> Outlook:
    rules = tablebase.rules
    prizes = can_show(rules, position.prizes) if position.showing is None else (position.showing,)
    if approximate and is_modelled(position, rules) and not tablebase.stored:
        sources = tablebase.sources
        ask = partial(
            approximate_strategy, rules=rules, cache=sources.cache, max_seconds=max_seconds, progress=sources.progress
        )
        strategies = {prize: ask(position.turn_up(prize)) for prize in prizes}
        return Outlook(position, rules, fmean(strategies[prize].value for prize in prizes), strategies)
    if position.showing is not None:
        strategy = tablebase.strategy(position, max_seconds=max_seconds)
        return Outlook(position, rules, strategy.value, {position.showing: strategy})
    value = tablebase.value(position, max_seconds=max_seconds)  # one solve for all the prizes that can show
    strategies = {prize: tablebase.strategy(position.turn_up(prize), max_seconds=max_seconds) for prize in prizes}
    return Outlook(position, rules, value, strategies)

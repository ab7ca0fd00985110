"""What to bid when bids are hidden, after the rounds that a player has seen."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gops_solver.game.hidden_history import view_after
from gops_solver.game.rules import Rules, check_rules, written_rules
from gops_solver.game.scoring import is_decided, points_in_play
from gops_solver.game.view import seen_rounds
from gops_solver.hidden.completing import reply_to_itself
from gops_solver.players.solved import solved_strategy
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress, silent
from gops_solver.support.remedies import Phrase, RuleOption
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.solve import UNASKED_SECONDS

_RARE = 1e-3  # at the usual tolerance, a stored mix that is reached less often may lose a tenth of a game or of a point


@dataclass(frozen=True)
class HiddenMix:
    """The stored strategy's mix at one moment of a game with hidden bids."""

    rules: Rules
    history: tuple[tuple[int, int, int], ...]
    showing: int
    lead: int
    pot: int
    mine: dict[int, float]
    """Each card in my hand, with its probability."""
    decided: bool
    """Whether no bid can change the payoff any more."""
    reach: float
    """The chance that the strategy makes my earlier bids."""
    best_reply: bool
    """Whether the strategy as good as never makes my earlier bids. `mine` is then the best reply to it."""
    exploitability: float
    """Of the whole strategy, played from the first round."""

    def as_dict(self) -> dict[str, Any]:
        """The answer as `gops strategy --hidden-bids --json` prints it."""
        return vars(self) | {"rules": written_rules(self.rules)}


def hidden_strategy(
    history: Iterable[Iterable[int]],
    showing: int | None,
    rules: Rules,
    cache: CachePath = None,
    *,
    max_seconds: float = UNASKED_SECONDS,
    jobs: int | None = None,
    progress: Progress = silent,
) -> HiddenMix:
    """The mix after these rounds, each a prize, my bid and the outcome: 1 for won, 0 for tied and -1 for lost.

    `showing` may be None if only one prize can show. A missing strategy is solved first on `jobs` cores, if that is
    estimated at no more than `max_seconds`.
    """
    check_rules(rules)
    if not rules.hidden_bids:
        remedy = Phrase("Use {}, or ask about a position.", RuleOption("hidden_bids", True))
        raise InputError("With open bids the mix goes by the position, not by a history.", remedy)
    view = view_after(history, showing, rules)
    seen = seen_rounds(view)
    strategy = solved_strategy(rules, cache, jobs, progress, max_seconds)
    assert strategy.exploitability is not None  # a stored strategy has its certificate
    own_chances = [strategy.mix(seen[:number], played.prize)[played.bid] for number, played in enumerate(seen)]
    reach = math.prod(own_chances, start=1.0)
    lead = round(view.lead)
    decided = bool(is_decided(rules, points_in_play(view.prizes, view.pot), lead))
    best_reply = reach < _RARE and not decided
    return HiddenMix(
        rules=rules,
        history=tuple(seen),
        showing=view.showing,
        lead=lead,
        pot=view.pot,
        mine=(reply_to_itself(strategy) if best_reply else strategy).mix(seen, view.showing),
        decided=decided,
        reach=reach,
        best_reply=best_reply,
        exploitability=strategy.exploitability,
    )

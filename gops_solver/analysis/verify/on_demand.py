"""Second opinions on a trimmed table's lowest layer, from solves that read nothing stored or remembered."""

from collections.abc import Sequence

from gops_solver.game.arrays import Positions
from gops_solver.game.position import Position
from gops_solver.game.rules import Rules
from gops_solver.matrix.fallback import solve_carefully
from gops_solver.solver.plan import plan_for
from gops_solver.support.errors import NotSolved
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import duration_text
from gops_solver.support.remedies import Phrase
from gops_solver.tablebase.lookup import Lookup
from gops_solver.tablebase.sources import ample_limit
from gops_solver.tablebase.subgame import seconds_to_solve, solve_subgame

_SETUP_SECONDS = 0.05  # for each position, with HiGHS


def affordable(positions: Sequence[Position], rules: Rules, max_seconds: float) -> list[Position]:
    """Each position in turn that still fits in the time. It goes by one core, so that a seed means one audit."""
    chosen = []
    left = max_seconds
    cheapest = float("inf")
    for position in positions:
        seconds = _SETUP_SECONDS + seconds_to_solve(plan_for(rules, position), jobs=1)
        cheapest = min(cheapest, seconds)
        if seconds <= left:
            chosen.append(position)
            left -= seconds
        if chosen and left < cheapest:
            break
    if positions and max_seconds and not chosen:
        raise NotSolved(
            f"The lowest layer of this trimmed table is checked by solving positions of {len(positions[0].prizes)} "
            f"cards a hand, and the quickest takes about {duration_text(cheapest)} on one core.",
            Phrase("Give {} or more, or 0 to leave that check out.", ample_limit(cheapest)),
        )
    return chosen


def value_on_demand(position: Position, rules: Rules, progress: Progress) -> tuple[float, float]:
    """The value of a position between rounds, and the error bound of the matrices behind it."""
    with_each_prize, _ = Positions.of(position).turned_up(rules)
    lookup = Lookup(with_each_prize, rules)
    solve_subgame(position, rules, jobs=None, progress=progress).read(lookup)
    values = [solve_carefully(matrix)[0] for matrix in lookup.matrices]
    return sum(values) / len(values), float(lookup.errors.max())

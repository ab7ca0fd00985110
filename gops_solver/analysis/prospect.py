"""What stands between a game and its whole table, for a front end that offers to solve it."""

from dataclasses import dataclass
from tempfile import TemporaryDirectory

from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.estimate import Estimate, estimate, how_to_fill, lack_of_disk, stored_keep, what_it_lacks
from gops_solver.tablebase.manifest import WHOLE


@dataclass(frozen=True)
class Prospect:
    estimate: Estimate | None = None
    """Of the work that is left. There is none for a trimmed table, or if the memory is too small."""
    share_finished: float = 0.0
    """Of the whole solve's time, what earlier solves have left in the cache."""
    obstacle: str | None = None
    """Why a plain `solve` would be refused, with the remedy."""


def prospect(rules: Rules = Rules(), cache: CachePath = None) -> Prospect:
    """Like `estimate`, but it tells of an obstacle in place of raising it, and looks at the free disk too."""
    keep = stored_keep(rules, cache)
    if keep != WHOLE:
        return Prospect(obstacle=Phrase("{} {}", what_it_lacks(rules, keep), how_to_fill(rules, cache)))
    try:
        needs = estimate(rules, cache)
    except InputError as error:
        return Prospect(obstacle=error.message)
    return Prospect(needs, _share_finished(rules, needs), lack_of_disk(needs.disk_bytes, cache))


def _share_finished(rules: Rules, needs: Estimate) -> float:
    if needs.disk_bytes == needs.peak_disk_bytes:  # nothing is stored
        return 0.0
    with TemporaryDirectory(prefix="gops-") as empty_cache:
        from_nothing = estimate(rules, empty_cache, jobs=needs.jobs)
    return 1 - needs.seconds / from_nothing.seconds

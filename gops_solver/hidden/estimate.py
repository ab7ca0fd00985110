"""What a solve with hidden bids would take."""

from numbers import Real

from gops_solver.game.rules import Objective, Rules
from gops_solver.game.scoring import largest_payoff
from gops_solver.hidden.size import memory_for, tree_size
from gops_solver.hidden.workers import useful_jobs
from gops_solver.support.errors import DamagedTable, InputError, quoted
from gops_solver.tablebase.cache import CachePath, table_folder
from gops_solver.tablebase.estimate import Estimate
from gops_solver.tablebase.strategy_file import Header, read_header

DEFAULT_TOLERANCE = 1e-4
MIN_TOLERANCE = 1e-9

_FILE_BYTES_PER_SEQUENCE = 48  # the six doubles of `iteration.State`

# To win, 8 cards measured 125. The payoffs that are stored grow faster than the tree, and for points there are over
# twice as many.
_BYTES_PER_SEQUENCE: dict[Objective, int] = {"win": 140, "points": 180}

# Fitted to solves of 4 to 7 cards.
_SECONDS_PER_SEQUENCE = 2e-8  # for one iteration on one core, with its share of the checks
_SECONDS_PER_ITERATION = 1.2e-4
_ITERATIONS_FOR_ONE_SEQUENCE = 600  # to the default tolerance
_SIZE_POWER = 0.12  # the iterations grow as this power of the sequences
_ACCURACY_POWER = 0.4  # and as this power of one over the tolerance


def checked_tolerance(tolerance: float | None) -> float:
    if tolerance is None:
        return DEFAULT_TOLERANCE
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not MIN_TOLERANCE <= tolerance < float("inf"):
        raise InputError(
            f"{quoted(tolerance)} is no tolerance. Give a number of at least {MIN_TOLERANCE}, such as 1e-4."
        )
    return float(tolerance)


def _projected(iterations: float, exploitability: float, tolerance: float) -> float:
    return float(iterations * (exploitability / tolerance) ** _ACCURACY_POWER)


def iterations_needed(rules: Rules, tolerance: float, so_far: Header | None) -> float:
    """In all, from the start."""
    to_default = _ITERATIONS_FOR_ONE_SEQUENCE * tree_size(rules).sequences ** _SIZE_POWER
    scale = max(largest_payoff(rules) / largest_payoff(Rules(rules.cards, rules.objective)), 1)  # of large prizes
    usual = _projected(to_default, DEFAULT_TOLERANCE * scale, tolerance)
    if so_far is None:
        return usual
    if so_far.exploitability <= tolerance:
        return so_far.iterations
    # The first iterations gain little, so they alone would promise too quick an end.
    return max(_projected(so_far.iterations, so_far.exploitability, tolerance), usual)


def _sound_header(rules: Rules, cache: CachePath) -> Header | None:
    try:
        return read_header(table_folder(rules, cache), rules)
    except DamagedTable:
        return None


def estimate_hidden(
    rules: Rules, cache: CachePath, tolerance: float | None, jobs: int | None, memory: int | None
) -> Estimate:
    """A game that does not fit in the memory budget is refused."""
    tolerance = checked_tolerance(tolerance)
    size = tree_size(rules)
    jobs = useful_jobs(rules, jobs)
    stored = _sound_header(rules, cache)
    is_done = stored is not None and stored.exploitability <= tolerance
    iterations = iterations_needed(rules, tolerance, stored) - (stored.iterations if stored else 0)
    file_bytes = size.sequences * _FILE_BYTES_PER_SEQUENCE
    peak_bytes = file_bytes if is_done else 2 * file_bytes  # a new file is written before the old one goes
    return Estimate(
        states=size.information_sets,
        matrix_games=0,
        disk_bytes=peak_bytes - (file_bytes if stored else 0),
        memory_bytes=memory_for(rules, _BYTES_PER_SEQUENCE[rules.objective], memory),
        seconds=iterations * (_SECONDS_PER_ITERATION + size.sequences * _SECONDS_PER_SEQUENCE / jobs),
        jobs=jobs,
        shards_to_solve=int(not is_done),
        peak_disk_bytes=peak_bytes,
        final_disk_bytes=file_bytes,
    )

"""What a solve with hidden bids would take."""

from numbers import Real

from gops_solver.errors import DamagedTable, InputError, quoted
from gops_solver.game.rules import Rules
from gops_solver.hidden.size import memory_for, tree_size
from gops_solver.hidden.workers import useful_jobs
from gops_solver.tablebase.cache import CachePath, table_folder
from gops_solver.tablebase.estimate import Estimate
from gops_solver.tablebase.strategy_file import Header, read_header

DEFAULT_TOLERANCE = 1e-4
MIN_TOLERANCE = 1e-9

_FILE_BYTES_PER_SEQUENCE = 48  # the six doubles of `iteration.State`
_BYTES_PER_SEQUENCE = 125  # measured

# Fitted to solves of 5 to 8 cards. The exploitability falls about as one over the iterations.
_SECONDS_PER_SEQUENCE = 2.5e-8  # for one iteration on one core
_SECONDS_PER_ITERATION = 6e-5
_ERROR_AT_FIRST = 0.002  # times the root of the sequences


def checked_tolerance(tolerance: float | None) -> float:
    if tolerance is None:
        return DEFAULT_TOLERANCE
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not MIN_TOLERANCE <= tolerance < float("inf"):
        raise InputError(
            f"{quoted(tolerance)} is no tolerance. Give a number of at least {MIN_TOLERANCE}, such as 1e-4."
        )
    return float(tolerance)


def iterations_needed(rules: Rules, tolerance: float, so_far: Header | None) -> float:
    """In all, from the start."""
    if so_far:
        return so_far.iterations * max(so_far.exploitability / tolerance, 1.0)
    return float(_ERROR_AT_FIRST * tree_size(rules).sequences ** 0.5 / tolerance)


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
        memory_bytes=memory_for(rules, _BYTES_PER_SEQUENCE, memory),
        seconds=iterations * (_SECONDS_PER_ITERATION + size.sequences * _SECONDS_PER_SEQUENCE / jobs),
        jobs=jobs,
        shards_to_solve=int(not is_done),
        peak_disk_bytes=peak_bytes,
        final_disk_bytes=file_bytes,
    )

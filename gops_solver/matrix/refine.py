"""From a final tableau to both sides' weights in double precision.

The tableau holds the inverse of its basis, so one step of iterative refinement, with the residual in double
precision, about doubles the number of right digits. That is what lets the pivots run in single precision.
"""

from gops_solver.matrix.certificate import COLUMNS, ROWS, cell, certify, earnings
from gops_solver.matrix.jit import step
from gops_solver.matrix.lanes import SIDE, Array, Lanes, get, like, put, where
from gops_solver.matrix.simplex import COLUMN_LABEL, ROW_LABEL, SPARE, run_simplex

# Lines of the `notes` board. A place is a row or column of the tableau; its label says which variable is there.
_CHANGE_BY_PLACE, _RESIDUAL_BY_REPLY, _RESIDUAL_BY_PLACE = range(SPARE, SPARE + 3)


@step
def _add_changes(notes: Array, mixes: Array, side: int, count: int, places: int) -> Lanes:
    """Add each place's change to the weight that is there. Returns the sum of the weights."""
    first, labels = (0, COLUMN_LABEL) if side == ROWS else (SIDE, ROW_LABEL)
    total = like(mixes, 0)
    for own in range(count):
        change, label = like(notes, 0), like(notes, first + own)
        for place in range(places):
            change = change + where(get(notes, labels, place) == label, get(notes, _CHANGE_BY_PLACE, place), 0.0)
        weight = get(mixes, side, own) + like(mixes, change)
        put(mixes, side, own, weight)
        total = total + weight
    return total


@step
def _read_weights(
    payoffs: Array, tableau: Array, notes: Array, mixes: Array, side: int, count: int, replies: int, moved: Lanes
) -> None:
    scale, shift = moved
    for own in range(count):
        put(mixes, side, own, 0.0)
    for place in range(replies):
        put(notes, _CHANGE_BY_PLACE, place, cell(tableau, side, count, place))
    total = _add_changes(notes, mixes, side, count, replies)

    # Against each reply in the basis, the weights should earn exactly 1.
    for reply in range(replies):
        earned = earnings(payoffs, mixes, side, count, reply) * scale + total * shift
        put(notes, _RESIDUAL_BY_REPLY, reply, 1.0 - earned)
    first, labels = (SIDE, ROW_LABEL) if side == ROWS else (0, COLUMN_LABEL)
    for place in range(count):
        residual, there = like(notes, 0), get(notes, labels, place) - first
        for reply in range(replies):
            residual = residual + where(there == reply, get(notes, _RESIDUAL_BY_REPLY, reply), 0.0)
        put(notes, _RESIDUAL_BY_PLACE, place, residual)
    for place in range(replies):
        change = like(notes, 0)
        for other in range(count):
            change = change + get(notes, _RESIDUAL_BY_PLACE, other) * cell(tableau, side, other, place)
        put(notes, _CHANGE_BY_PLACE, place, change)
    _add_changes(notes, mixes, side, count, replies)


@step
def solve_lanes(payoffs: Array, m: int, n: int, tableau: Array, notes: Array, mixes: Array) -> tuple[Lanes, Lanes]:
    """Solve the m by n game in each lane. Returns its value and its gap, and leaves the weights on `mixes`."""
    moved = run_simplex(payoffs, m, n, tableau, notes)
    _read_weights(payoffs, tableau, notes, mixes, ROWS, m, n, moved)
    _read_weights(payoffs, tableau, notes, mixes, COLUMNS, n, m, moved)
    return certify(payoffs, m, n, mixes)

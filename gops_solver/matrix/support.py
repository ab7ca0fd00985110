"""A shortcut past the simplex: guess which rows and columns the equilibrium uses, and solve for their weights.

Games that differ only a little mostly share their support, and with one support for all lanes there is nothing to
search for. A wrong guess just fails its certificate.
"""

from gops_solver.matrix.certificate import COLUMNS, ROWS, certify
from gops_solver.matrix.jit import step
from gops_solver.matrix.lanes import LANES, SIDE, Array, Lanes, get, put
from gops_solver.matrix.simplex import COLUMN_LABEL, ROW_LABEL

_SHIFT = 512.0  # more than any payoff, so that the shifted game's value is not 0


@step
def read_support(notes: Array, m: int, n: int, lane: int, support: Array) -> int:
    """Put the rows and the columns of a lane's final basis in `support[ROWS]` and `support[COLUMNS]`; count them."""
    rows = columns = 0
    for j in range(n):
        label = notes[COLUMN_LABEL, j, lane]
        support[ROWS, rows] = label
        rows += 0 <= label < m
    for i in range(m):
        label = notes[ROW_LABEL, i, lane] - SIDE
        support[COLUMNS, columns] = label
        columns += 0 <= label < n
    return min(rows, columns)


@step
def _eliminate(system: Array, size: int, rows: Array) -> None:
    """Factor the system in place, with its border. All lanes take the pivots that suit the middle one."""
    for t in range(size):
        best, largest = t, 0.0
        for i in range(t, size):
            magnitude = abs(system[i, t, LANES // 2])
            best, largest = (i, magnitude) if magnitude > largest else (best, largest)
        if largest > 100 * abs(system[t, t, LANES // 2]):
            rows[t], rows[best] = rows[best], rows[t]
            for j in range(size + 1):
                upper = get(system, t, j)
                put(system, t, j, get(system, best, j))
                put(system, best, j, upper)
        inverse = 1.0 / get(system, t, t)
        put(system, t, t, inverse)
        for i in range(t + 1, size + 1):
            factor = get(system, i, t) * inverse
            for j in range(t + 1, size + 1):
                put(system, i, j, get(system, i, j) - factor * get(system, t, j))


@step
def try_support(
    payoffs: Array, m: int, n: int, support: Array, size: int, system: Array, mixes: Array
) -> tuple[Lanes, Lanes]:
    """Solve x M = 1 and M y = 1 on the support. Returns each lane's value and gap."""
    for i in range(size):
        row = support[ROWS, i]
        for j in range(size):
            put(system, i, j, get(payoffs, row, support[COLUMNS, j]) + _SHIFT)
        put(system, i, size, 1.0)
        put(system, size, i, 1.0)
    put(system, size, size, 0.0)
    _eliminate(system, size, support[ROWS])
    for own in range(max(m, n)):
        put(mixes, ROWS, own, 0.0)
        put(mixes, COLUMNS, own, 0.0)
    for t in range(size - 1, -1, -1):
        x, y = get(system, size, t), get(system, t, size)
        for later in range(t + 1, size):
            x = x - get(system, later, t) * get(system, size, later)
            y = y - get(system, t, later) * get(system, later, size)
        x, y = x * get(system, t, t), y * get(system, t, t)
        put(system, size, t, x)
        put(system, t, size, y)
        put(mixes, ROWS, support[ROWS, t], x)
        put(mixes, COLUMNS, support[COLUMNS, t], y)
    return certify(payoffs, m, n, mixes)

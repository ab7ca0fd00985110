"""A shortcut past the simplex: guess which rows and columns the equilibrium uses, and solve for their weights.

Games that differ only a little mostly share their support, and with one support for all lanes there is nothing to
search for. A wrong guess just fails its certificate, and so does a zero pivot: no rows are swapped to avoid one.
"""

from typing import NamedTuple

from gops_solver.matrix.certificate import PerBid, certify, clear_weights
from gops_solver.matrix.jit import inlined, step
from gops_solver.matrix.lanes import WIDTH, Array, Board, Lanes, board, keep_loops_rolled, line
from gops_solver.matrix.simplex import Simplex


class _Played(NamedTuple):
    """The rows and the columns of a support, listed. There are as many of the one as of the other."""

    rows: Array
    columns: Array


@step
def read_support(simplex: Simplex, n: int, lane: int) -> int:
    """One lane's final support, with a bit for the label of each row and column that is played."""
    support = ((1 << n) - 1) << WIDTH  # the labels that the tableau's columns began with
    for j in range(n):
        support ^= 1 << int(simplex.column_labels[j][lane])
    return support


@inlined
def _list_bits(bits: int, count: int, places: Array) -> int:
    """List which of the lowest so many bits are set, and count those."""
    listed = 0
    for place in range(count):
        places[listed] = place
        listed += bits >> place & 1
    return listed


@inlined
def _set_up(payoffs: Board, played: _Played, last: int, system: Board) -> None:
    """Every bid of the support must earn as much as its last one, whose weight is what the others leave of 1.

    So the system holds the payoffs less those of the last row and column. Its own last column and row are the
    right-hand sides, for the two players.
    """
    rows, columns = played
    corner = payoffs[rows[last], columns[last]]
    for j in range(last):
        system[last, j] = corner - payoffs[rows[last], columns[j]]
    system[last, last] = 0
    for i in range(last):
        edge = payoffs[rows[i], columns[last]]
        system[i, last] = corner - edge
        for j in range(last):
            system[i, j] = payoffs[rows[i], columns[j]] - edge + system[last, j]


@inlined
def _weigh(payoffs: Board, played: _Played, size: int, weights: PerBid) -> None:
    """One Gaussian elimination serves both players, since each one's system is the other's transposed."""
    last = size - 1
    system = board(payoffs)
    _set_up(payoffs, played, last, system)

    inverses = line(payoffs)
    for t in range(last):
        inverses[t] = 1.0 / system[t, t]
        for i in range(t + 1, size):
            factor = system[i, t] * inverses[t]
            for j in range(t + 1, size):
                system[i, j] -= factor * system[t, j]

    x = line(payoffs)
    y = line(payoffs)
    x[last] = 1
    y[last] = 1
    for t in range(last - 1, -1, -1):
        row_rest = system[last, t]
        column_rest = system[t, last]
        for later in range(t + 1, last):
            row_rest -= system[later, t] * x[later]
            column_rest -= system[t, later] * y[later]
        x[t] = row_rest * inverses[t]
        y[t] = column_rest * inverses[t]
        x[last] -= x[t]
        y[last] -= y[t]

    for t in range(size):
        weights.rows[played.rows[t]] = x[t]
        weights.columns[played.columns[t]] = y[t]


@step
def _weigh_any_size(payoffs: Board, played: _Played, size: int, weights: PerBid) -> None:
    keep_loops_rolled()
    if size:  # a simplex that failed at once leaves no support
        _weigh(payoffs, played, size, weights)


@step
def _certify_any_size(payoffs: Board, m: int, n: int, weights: PerBid) -> tuple[Lanes, Lanes]:
    keep_loops_rolled()
    return certify(payoffs, m, n, weights)


@step
def try_support(payoffs: Board, m: int, n: int, support: int, room: Array) -> tuple[Lanes, Lanes]:
    """Each lane's value and gap, if its equilibrium has this support. `room` has two rows of WIDTH integers.

    The common sizes have unrolled code.
    """
    played = _Played(room[0], room[1])
    size = _list_bits(support, m, played.rows)
    _list_bits(support >> WIDTH, n, played.columns)
    weights = PerBid(line(payoffs), line(payoffs))
    clear_weights(weights, m, n)
    if size == 3:
        _weigh(payoffs, played, 3, weights)
    elif size == 4:
        _weigh(payoffs, played, 4, weights)
    elif size == 5:
        _weigh(payoffs, played, 5, weights)
    elif size == 6:
        _weigh(payoffs, played, 6, weights)
    elif size == 7:
        _weigh(payoffs, played, 7, weights)
    else:
        _weigh_any_size(payoffs, played, size, weights)

    if n == 5:
        return certify(payoffs, m, 5, weights)
    if n == 6:
        return certify(payoffs, m, 6, weights)
    if n == 7:
        return certify(payoffs, m, 7, weights)
    if n == 8:
        return certify(payoffs, m, 8, weights)
    if n == 9:
        return certify(payoffs, m, 9, weights)
    return _certify_any_size(payoffs, m, n, weights)

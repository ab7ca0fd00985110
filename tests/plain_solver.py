"""The game's definition as a recursion over real cards, solved by HiGHS. It imports nothing from the package."""

from functools import cache

import numpy as np
from scipy.optimize import linprog


def game_value(matrix):
    matrix = np.asarray(matrix, float)
    if (maximin := matrix.min(axis=1).max()) == matrix.max(axis=0).min():
        return maximin
    rows, columns = matrix.shape
    result = linprog(
        [0] * rows + [-1],
        A_ub=np.c_[-matrix.T, np.ones(columns)],
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    assert result.success
    return -result.fun


def drop(cards, card):
    at = cards.index(card)
    return tuple(cards[:at] + cards[at + 1 :])


def payoff_matrix(variant, mine, theirs, prizes, showing, lead=0, pot=0):
    """`variant` is (objective, ties, order). In listed order, give the prizes in the order in which they will show."""
    objective, ties, _ = variant
    matrix = np.zeros((len(mine), len(theirs)))
    for i, bid in enumerate(mine):
        for j, reply in enumerate(theirs):
            i_take_it = bid > reply if showing + pot > 0 else bid < reply
            gain = 0 if bid == reply else (showing + pot) * (1 if i_take_it else -1)
            carried = showing + pot if bid == reply and ties == "carry" else 0
            rest = variant, drop(mine, bid), drop(theirs, reply), drop(prizes, showing)
            matrix[i, j] = value(*rest, lead + gain, carried) if objective == "win" else gain + value(*rest, 0, carried)
    return matrix


@cache
def value(variant, mine, theirs, prizes, lead, pot):
    """The value before a prize shows."""
    if not prizes:
        return np.sign(lead)
    by_order = {"random": prizes, "ascending": [min(prizes)], "descending": [max(prizes)], "listed": prizes[:1]}
    shown = by_order[variant[2]]
    return np.mean([game_value(payoff_matrix(variant, mine, theirs, prizes, prize, lead, pot)) for prize in shown])

"""When playing to win, pick out the games that are won or lost already, by integer arithmetic alone."""

import numpy as np

from gops_solver.matrix.jit import step
from gops_solver.matrix.lanes import Array
from gops_solver.solver.below import Below
from gops_solver.solver.matchups import SWAPPED
from gops_solver.solver.rounds import Rounds

_FAR = 10_000  # past any lead


@step
def list_open_games(
    cells: Array, m: int, n: int, rounds: Rounds, below: Below, sure: Array, sums: Array, games: Array
) -> int:
    """Add the decided games to `sums`, list the others in `games`, and count those.

    A side is sure to win exactly when it has a bid that is sure to win against every reply.
    """
    count = len(rounds.starts) - 1
    for side in range(2):
        least, worst = sure[side], sure[2]
        least[:] = _FAR
        for own in range(n if side else m):
            worst[:] = -_FAR
            for reply in range(m if side else n):
                cell = cells[reply, own] if side else cells[own, reply]
                move = cell & 7
                swapped = move >= SWAPPED
                outcome = move - SWAPPED if swapped else move
                needs, purses, swings = (
                    below.sure[cell >> 3, side ^ swapped],
                    rounds.purses[outcome],
                    rounds.swings[outcome],
                )
                for at in range(count):
                    worst[at] = max(worst[at], needs[purses[at]] + (swings[at] if side else -swings[at]))
            for at in range(count):
                least[at] = min(least[at], worst[at])
    listed = 0
    for at in range(count):
        for game in range(np.uint64(rounds.starts[at]), np.uint64(rounds.starts[at + 1])):
            decided = np.int64(rounds.leads[game] >= sure[0, at]) - np.int64(-rounds.leads[game] >= sure[1, at])
            sums[np.uint64(rounds.owners[game])] += decided
            games[np.uint64(listed)] = game
            listed += decided == 0
    return listed

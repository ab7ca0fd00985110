"""When playing to win, pick out the games whose winner is certain, by integer arithmetic alone.

A side is sure to win exactly when it has a bid that is sure to win against every reply. The value rises with the lead,
so each round has a lead from which that is so.
"""

import numpy as np

from gops_solver.matrix.jit import inlined, step
from gops_solver.matrix.lanes import LANES, Array, Lanes, gather, least, like, most, read, write
from gops_solver.solver.below import MINE, THEIRS
from gops_solver.solver.matchups import MOVE_BITS, MOVE_MASK, SWAPPED
from gops_solver.solver.payoffs import MatchupGames


@inlined
def _lead_needed(games: MatchupGames, cell: int, side: int, first: int) -> Lanes:
    """For the rounds from `first` on: the lead that one side needs before this cell, to be sure of winning after."""
    rounds = games.rounds
    move = cell & MOVE_MASK
    swapped = move >= SWAPPED
    outcome = move - SWAPPED * swapped
    start = outcome * rounds.swings.shape[1] + first

    sure_leads = games.below.sure_leads
    row = 2 * (cell >> MOVE_BITS) + (side ^ swapped)
    afterwards = gather(sure_leads, row * sure_leads.shape[2], read(rounds.purses, start))
    swing = read(rounds.swings, start)
    return afterwards - swing if side == MINE else afterwards + swing


@inlined
def _sure_lead(games: MatchupGames, cells: Array, side: int, first: int) -> Lanes:
    bids, replies = (games.m, games.n) if side == MINE else (games.n, games.m)
    with_best_bid = like(np.float32, np.inf)
    for bid in range(bids):
        against_any = like(np.float32, -np.inf)
        for reply in range(replies):
            cell = cells[bid, reply] if side == MINE else cells[reply, bid]
            against_any = most(against_any, _lead_needed(games, cell, side, first))
        with_best_bid = least(with_best_bid, against_any)
    return with_best_bid


@step
def list_undecided(games: MatchupGames, cells: Array, sure_leads: Array, sums: Array, undecided: Array) -> int:
    """Add the decided games to `sums`, list the others, and count those.

    `sure_leads[side, round]` is room for the lead from which that side is sure to win.
    """
    rounds = games.rounds
    width = sure_leads.shape[1]
    for side in (MINE, THEIRS):
        for first in range(0, width, LANES):
            write(sure_leads, side * width + first, _sure_lead(games, cells, side, first))

    count = 0
    for at in range(len(rounds.starts) - 1):
        won_from = np.int64(sure_leads[MINE, at])
        lost_from = -np.int64(sure_leads[THEIRS, at])
        for number in range(np.uint64(rounds.starts[at]), np.uint64(rounds.starts[at + 1])):
            lead = rounds.leads[number]
            result = np.int64(lead >= won_from) - np.int64(lead <= lost_from)
            sums[np.uint64(rounds.owners[number])] += result
            undecided[np.uint64(count)] = number
            count += result == 0
    return count

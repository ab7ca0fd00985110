"""A way of bidding as a function of arrays, which is the one form in which the walk asks for mixes."""

from collections.abc import Callable

import numpy as np

from gops_solver.game.arrays import Positions, held
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts
from gops_solver.players.watching import Reads
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.groups import Floats

Policy = Callable[[Positions], Floats]
"""From positions with a prize showing to the mixes of the side that holds `mine`: a row for each position, a column
for each card of the deck."""


def equilibrium_policy(tablebase: Tablebase) -> Policy:
    def mixes(positions: Positions) -> Floats:
        if (np.bitwise_count(positions.mine) == 1).all():  # the last card needs no table
            return held(positions.mine, tablebase.rules).astype(float)
        return tablebase.probe(*positions).mine

    return mixes


def equilibrium_reads(rules: Rules) -> Reads:
    return Reads.LEAD if lead_counts(rules) else Reads.THEIR_HAND

"""The passes over one seat's own tree: down for its reach, and up again from what `find_earnings` has found."""

from gops_solver.game.scoring import OUTCOMES
from gops_solver.hidden.earnings import Records
from gops_solver.hidden.public import ENDGAME, NONE, Floats
from gops_solver.hidden.tree import Tree
from gops_solver.matrix.jit import kernel, lean_kernel


@kernel
def spread(tree: Tree, mixes: Floats, reach: Floats, first_bid: int) -> None:
    """Under one first bid: how likely the prizes and the seat's own bids are to make each sequence that is played."""
    reach[first_bid] = mixes[first_bid] / tree.prize_choices[0]
    waiting = [(first_bid, 1)]
    while waiting:
        parent, played = waiting.pop()
        hand_size = tree.cards - played
        if hand_size < ENDGAME or reach[parent] == 0:
            continue
        prizes = tree.prize_choices[played]
        for outcome in range(len(OUTCOMES)):
            first_node = tree.child[parent, outcome]
            if first_node == NONE:
                continue
            for sequence in range(int(first_node), first_node + prizes * hand_size):
                reach[sequence] = reach[parent] * mixes[sequence] / prizes
                if hand_size > ENDGAME:
                    waiting.append((sequence, played + 1))


@lean_kernel
def back_up_best(visits: Records, values: Floats) -> None:
    """Each node passes on its best bid's value. `values` is left with what each bid loses, once the node is reached."""
    for place in range(len(visits) - 1, -1, -1):
        visit = visits[place]
        bids = range(visit.node, visit.node + visit.hand_size)
        best = values[visit.node]
        for sequence in bids:
            best = max(best, values[sequence])
        values[visit.parent] += best
        for sequence in bids:
            values[sequence] = (best - values[sequence]) / visit.chance if values[sequence] < best else 0.0


@lean_kernel
def back_up_values(visits: Records, values: Floats) -> None:
    """Each node passes on its best bid's value, and `values` keeps what each bid earns."""
    for place in range(len(visits) - 1, -1, -1):
        visit = visits[place]
        best = values[visit.node]
        for sequence in range(visit.node, visit.node + visit.hand_size):
            best = max(best, values[sequence])
        values[visit.parent] += best


@lean_kernel
def back_up_mean(visits: Records, values: Floats, mixes: Floats) -> None:
    """Each node passes on the value of its mix."""
    for place in range(len(visits) - 1, -1, -1):
        visit = visits[place]
        for sequence in range(visit.node, visit.node + visit.hand_size):
            values[visit.parent] += mixes[sequence] * values[sequence]

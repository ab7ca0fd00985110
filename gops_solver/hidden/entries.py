"""The payoffs between the sequences that are active, as a sparse matrix.

An entry holds only how far a pair of bids moves the payoff from par. The moves of a game add up to its payoff, and
when playing to win most of them are 0, since the side that is ahead mostly stays ahead.
"""

import numpy as np
from numpy.typing import NDArray

from gops_solver.hidden.earnings import Records
from gops_solver.hidden.public import ENDGAME, NONE, Floats
from gops_solver.hidden.tree import FIRST_NODE, Tree
from gops_solver.matrix.jit import inlined, kernel, lean_kernel

Places = NDArray[np.uint32]
"""By sequence: its place in the arrays of the smaller game, or `INACTIVE`."""

INACTIVE = 0

_ENTRY = np.dtype([("mine", "u4"), ("theirs", "u4"), ("payoff", "i2")])
"""The payoff is counted once for each order in which the prizes left could have shown, so it is a whole number."""


@inlined
def _other_bid(node: int, sequence: int) -> int:
    """Of a node with two cards."""
    return node + 1 if sequence == node else node


@kernel
def _list_entries(tree: Tree, places: Places, first_bid: int, entries: Records) -> int:
    """Play out every pair of sequences under one first bid of mine. Returns their number, even if they do not fit."""
    card, child, outcome_of, public = tree.card, tree.child, tree.outcome, tree.public
    orders_left = np.array([tree.prize_choices[played + 1 :].prod() for played in range(tree.cards)])
    first_state = (first_bid - FIRST_NODE) // tree.cards
    root = FIRST_NODE + first_state * tree.cards
    waiting = [(root, root, first_state, 0)]
    count = 0
    while waiting:
        my_node, their_node, state, played = waiting.pop()
        hand_size = tree.cards - played
        for theirs in range(their_node, their_node + hand_size):
            if places[theirs] == INACTIVE:
                continue
            for mine in range(my_node, my_node + hand_size):
                if places[mine] == INACTIVE or (played == 0 and mine != first_bid):
                    continue
                outcome = outcome_of[card[mine], card[theirs]]
                following = public.following[state, outcome]
                if hand_size == ENDGAME:
                    my_last = card[_other_bid(my_node, mine)]
                    their_last = card[_other_bid(their_node, theirs)]
                    payoff = public.endgame[state, outcome, outcome_of[my_last, their_last]]
                else:
                    payoff = public.ending[state, outcome] if following == NONE else public.par[following]
                payoff -= public.par[state]
                if payoff and count < len(entries):
                    entries[count].mine = places[mine]
                    entries[count].theirs = places[theirs]
                    entries[count].payoff = payoff * orders_left[played]
                count += payoff != 0
                if following == NONE:
                    continue
                their_outcome = outcome_of[card[theirs], card[mine]]
                for prize in range(tree.prize_choices[played + 1]):
                    my_next = child[mine, outcome] + prize * (hand_size - 1)
                    their_next = child[theirs, their_outcome] + prize * (hand_size - 1)
                    waiting.append((my_next, their_next, following + prize, played + 1))
    return count


def entries_under(tree: Tree, places: Places, first_bid: int) -> Records:
    count = _list_entries(tree, places, first_bid, np.empty(0, _ENTRY))
    entries = np.empty(count, _ENTRY)
    _list_entries(tree, places, first_bid, entries)
    return entries


@lean_kernel
def add_payoffs(entries: Records, their_reach: Floats, values: Floats) -> None:
    for entry in entries:
        values[entry.mine] += entry.payoff * their_reach[entry.theirs]

"""What each of my sequences earns against the other seat's play, without a payoff matrix.

My tree is walked depth first. Each node gathers their sequences that fit what I have seen and that they ever play,
and sorts them by their last bid. Those that a bid of mine beats, ties or loses to are then three ranges of that one
list, so a branch inherits its range and copies nothing. A branch whose range is empty is never entered.
"""

from math import factorial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Ints
from gops_solver.game.scoring import LOST, OUTCOMES, TIED, WON
from gops_solver.hidden.public import ENDGAME, NONE, Floats, column
from gops_solver.hidden.tree import FIRST_NODE, START, Tree
from gops_solver.matrix.jit import inlined, lean_kernel

Records = NDArray[Any]

_LOST, _TIED, _WON = map(column, (LOST, TIED, WON))

VISIT = np.dtype([("node", "u4"), ("parent", "u4"), ("hand_size", "u4"), ("chance", "f8")], align=True)
"""A node that was entered, the sequence before it, and how likely the prizes and their bids are to lead there."""

_BRANCH = np.dtype(
    [
        ("node", "u4"),
        ("parent", "u4"),
        ("played", "u4"),  # rounds
        ("state", "u4"),
        ("prize", "u4"),  # its place among those that can show
        ("their_outcome", "u4"),  # of the round before, as a column
        ("begin", "u4"),  # their sequences, as a range of that round's list
        ("end", "u4"),
    ]
)


class Scratch(NamedTuple):
    """One thread's buffers."""

    visits: Records
    stack: Records
    lists: NDArray[np.uint32]
    """By the rounds played: their sequences, sorted by the last bid."""
    unsorted: NDArray[np.uint32]
    list_end: Ints
    """By card: where the sequences that bid it end in the newest list."""
    chance_up_to: Floats
    """By card: the reach of the sequences in the newest list that bid it or a lower one."""

    @classmethod
    def for_branch(cls, tree: Tree, first_bid: int) -> "Scratch":
        orders_of_bids = factorial(tree.cards)
        return cls(
            visits=np.empty(tree.branch_nodes[first_bid - FIRST_NODE], VISIT),
            stack=np.empty(len(OUTCOMES) * tree.cards**3, _BRANCH),
            lists=np.empty((tree.cards + 1, orders_of_bids), np.uint32),
            unsorted=np.empty(orders_of_bids + 1, np.uint32),
            list_end=np.empty(tree.cards + 1, np.int64),
            chance_up_to=np.empty(tree.cards + 1),
        )


class _Branch(NamedTuple):
    """A record of the stack, taken off it."""

    node: int
    parent: int
    played: int
    state: int
    prize: int
    their_outcome: int
    begin: int
    end: int


@inlined
def _push(stack: Records, place: int, branch: _Branch) -> None:
    record = stack[place]
    record.node = branch.node
    record.parent = branch.parent
    record.played = branch.played
    record.state = branch.state
    record.prize = branch.prize
    record.their_outcome = branch.their_outcome
    record.begin = branch.begin
    record.end = branch.end


@inlined
def _popped(record: Any) -> _Branch:
    return _Branch(
        record.node,
        record.parent,
        record.played,
        record.state,
        record.prize,
        record.their_outcome,
        record.begin,
        record.end,
    )


@inlined
def _their_node(tree: Tree, scratch: Scratch, branch: _Branch, place: int) -> Any:
    first = tree.child[scratch.lists[branch.played, place], branch.their_outcome]
    return np.uint32(first + branch.prize * (tree.cards - branch.played))


@inlined
def _value_endgame(tree: Tree, reach: Floats, values: Floats, scratch: Scratch, branch: _Branch) -> float:
    """Both rounds at once, for a node with two cards. Returns the chance of coming here."""
    payoff = tree.public.endgame[branch.state]
    low_against = tree.outcome[tree.card[branch.node]]
    high_against = tree.outcome[tree.card[branch.node + 1]]
    low_first = 0.0
    high_first = 0.0
    chance = 0.0
    for place in range(branch.begin, branch.end):
        theirs = _their_node(tree, scratch, branch, place)
        their_low, their_high = tree.card[theirs], tree.card[theirs + 1]
        lows, highs = low_against[their_low], high_against[their_high]
        low_on_high, high_on_low = low_against[their_high], high_against[their_low]
        low_first += reach[theirs] * payoff[lows, highs] + reach[theirs + 1] * payoff[low_on_high, high_on_low]
        high_first += reach[theirs] * payoff[high_on_low, low_on_high] + reach[theirs + 1] * payoff[highs, lows]
        chance += reach[theirs] + reach[theirs + 1]
    values[branch.node] = low_first
    values[branch.node + 1] = high_first
    return chance


@inlined
def _gather(tree: Tree, reach: Floats, scratch: Scratch, branch: _Branch) -> float:
    """Make this round's list, with a counting sort. Returns the chance of coming here."""
    found = 0
    for place in range(branch.begin, branch.end):
        theirs = _their_node(tree, scratch, branch, place)
        for sequence in range(theirs, theirs + tree.cards - branch.played):
            scratch.unsorted[found] = sequence
            found += reach[sequence] > 0  # a branch here would be mispredicted half of the time

    list_end = scratch.list_end
    chance_up_to = scratch.chance_up_to
    for card in range(tree.cards + 1):
        list_end[card] = 0
        chance_up_to[card] = 0.0
    for place in range(found):
        sequence = scratch.unsorted[place]
        list_end[tree.card[sequence]] += 1
        chance_up_to[tree.card[sequence]] += reach[sequence]
    lower_bids = 0
    for card in range(1, tree.cards + 1):
        bids = list_end[card]
        list_end[card] = lower_bids  # its start, until the next loop has moved it on
        lower_bids += bids
        chance_up_to[card] += chance_up_to[card - 1]
    for place in range(found):
        sequence = scratch.unsorted[place]
        scratch.lists[branch.played + 1, list_end[tree.card[sequence]]] = sequence
        list_end[tree.card[sequence]] += 1
    return float(chance_up_to[tree.cards])


@inlined
def _value_if_decided(tree: Tree, scratch: Scratch, state: int, card: int) -> float:
    """What a bid earns from the games that it decides at once."""
    ending = tree.public.ending[state]
    lower, up_to, all_bids = (
        scratch.chance_up_to[card - 1],
        scratch.chance_up_to[card],
        scratch.chance_up_to[tree.cards],
    )
    return float(ending[_WON] * lower + ending[_TIED] * (up_to - lower) + ending[_LOST] * (all_bids - up_to))


@inlined
def _push_children(tree: Tree, scratch: Scratch, branch: _Branch, sequence: int, waiting: int) -> int:
    """Returns how many branches wait on the stack then."""
    card = tree.card[sequence]
    played = branch.played + 1
    bounds = (0, scratch.list_end[card - 1], scratch.list_end[card], scratch.list_end[tree.cards])
    for their_outcome in range(len(OUTCOMES)):
        outcome = _WON - their_outcome
        begin, end = bounds[their_outcome], bounds[their_outcome + 1]
        first_state = tree.public.following[branch.state, outcome]
        if begin == end or first_state == NONE:
            continue
        for prize in range(tree.prize_choices[played]):
            node = tree.child[sequence, outcome] + prize * (tree.cards - played)
            child = _Branch(node, sequence, played, first_state + prize, prize, their_outcome, begin, end)
            _push(scratch.stack, waiting, child)
            waiting += 1
    return waiting


@lean_kernel
def find_earnings(tree: Tree, reach: Floats, values: Floats, scratch: Scratch, first_bid: int) -> int:
    """Under one first bid of mine, `values` gets what each sequence earns from the games that end with it.

    Returns the number of `scratch.visits`, which list a node before those under it, and leave out the first round.
    """
    prize = (first_bid - FIRST_NODE) // tree.cards
    scratch.lists[0, 0] = START
    _push(scratch.stack, 0, _Branch(FIRST_NODE + prize * tree.cards, START, 0, prize, prize, _TIED, 0, 1))
    waiting = 1
    visited = 0
    while waiting:
        waiting -= 1
        branch = _popped(scratch.stack[waiting])
        hand_size = tree.cards - branch.played
        if hand_size == ENDGAME:
            chance = _value_endgame(tree, reach, values, scratch, branch)
        else:
            chance = _gather(tree, reach, scratch, branch)
            for sequence in range(branch.node, branch.node + hand_size):
                if branch.played > 0 or sequence == first_bid:
                    values[sequence] = _value_if_decided(tree, scratch, branch.state, tree.card[sequence])
                    waiting = _push_children(tree, scratch, branch, sequence, waiting)
        if branch.played > 0:
            visit = scratch.visits[visited]
            visit.node = branch.node
            visit.parent = branch.parent
            visit.hand_size = hand_size
            visit.chance = chance
            visited += 1
    return visited

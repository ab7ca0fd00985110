"""The smaller game that is left when both seats make only the bids that are active.

It has a few of every hundred sequences, so its payoffs can be stored and its arrays stay in the processor's caches.
A node with one bid active has no choice to make, and that bid shares the place of the sequence before it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Bools, Ints
from gops_solver.hidden.earnings import Records
from gops_solver.hidden.entries import INACTIVE, Places, entries_under
from gops_solver.hidden.public import ENDGAME, NONE
from gops_solver.hidden.tree import FIRST_NODE, START, Tree
from gops_solver.hidden.workers import Workers

CHOICE = np.dtype([("first", "u4"), ("end", "u4"), ("parent", "u4")])
"""A node with a choice: the range of its bids' places, and the place of the sequence before it."""


class Branch(NamedTuple):
    """What lies under one first bid."""

    choices: Records
    """A node comes before those under it."""
    entries: Records


class ActiveGame(NamedTuple):
    places: Places
    sequences: Ints
    """By place: the first sequence that has it. Place 0 is for `START`."""
    first_choices: Records
    branches: list[Branch]


class _Nodes(NamedTuple):
    """The nodes of one round that bids which are active lead to."""

    node: Ints
    parent: NDArray[np.uint32]
    """As a place."""
    first_bid: Ints


class _Numbering:
    """Gives out places round by round."""

    def __init__(self, tree: Tree, active: Bools) -> None:
        self._tree = tree
        self._active = active
        self.places = np.full(len(active), INACTIVE, np.uint32)
        self.sequences = [np.array([START])]

    def number(self, nodes: _Nodes, hand_size: int) -> tuple[Records, Ints]:
        """Returns the round's choices, and the first bid that each lies under."""
        sequences = nodes.node[:, None] + np.arange(hand_size)
        active = self._active[sequences]
        self.places[sequences] = np.where(active, nodes.parent[:, None], INACTIVE)

        widths = np.einsum("ij->i", active.view(np.uint8))
        rows = np.flatnonzero((widths > 1) | (nodes.parent == START))  # so that no two branches share a place
        rows = rows[np.lexsort((widths[rows], nodes.first_bid[rows]))]  # loops of equal length in a row are quicker
        chosen = sequences[rows][active[rows]]
        given = sum(map(len, self.sequences))
        self.places[chosen] = given + np.arange(len(chosen))
        self.sequences.append(chosen)

        choices = np.empty(len(rows), CHOICE)
        choices["end"] = given + np.cumsum(widths[rows])
        choices["first"] = choices["end"] - widths[rows]
        choices["parent"] = nodes.parent[rows]
        return choices, nodes.first_bid[rows]

    def next_round(self, nodes: _Nodes, played: int) -> _Nodes:
        hand_size = self._tree.cards - played
        row, slot = np.nonzero(self._active[nodes.node[:, None] + np.arange(hand_size)])
        sequences = nodes.node[row] + slot
        first_bid = nodes.first_bid[row] if played else sequences
        children = self._tree.child[sequences]
        parent, outcome = np.nonzero(children != NONE)
        prizes = np.arange(self._tree.prize_choices[played + 1])
        return _Nodes(
            node=(children[parent, outcome][:, None] + prizes * (hand_size - 1)).ravel(),
            parent=self.places[sequences[parent]].repeat(len(prizes)),
            first_bid=first_bid[parent].repeat(len(prizes)),
        )


def active_game(tree: Tree, active: Bools, workers: Workers) -> ActiveGame:
    numbering = _Numbering(tree, active)
    roots = np.arange(FIRST_NODE, tree.first_bids.stop, tree.cards)
    nodes = _Nodes(roots, parent=np.full(len(roots), START, np.uint32), first_bid=np.full_like(roots, START))
    rounds = [numbering.number(nodes, tree.cards)]
    for played in range(tree.cards - ENDGAME):
        nodes = numbering.next_round(nodes, played)
        rounds.append(numbering.number(nodes, tree.cards - played - 1))
    choices, lies_under = map(np.concatenate, zip(*rounds, strict=True))

    def branch(first_bid: int) -> Branch:
        return Branch(choices[lies_under == first_bid], entries_under(tree, numbering.places, first_bid))

    return ActiveGame(
        places=numbering.places,
        sequences=np.concatenate(numbering.sequences),
        first_choices=choices[lies_under == START],
        branches=workers.map(branch, [first_bid for first_bid in tree.first_bids if active[first_bid]]),
    )

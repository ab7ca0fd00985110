"""One seat's information sets, as a tree. The game is symmetric, so the same tree serves both seats.

A *node* is an information set, and a *sequence* is a node with one of its bids. Sequences are numbered round by round,
and those of a node are neighbours, lowest card first. A node goes by the number of its first sequence. A branch ends
where the game is decided, and the forced last bid has no node.

Each copy of a repeated prize has a node, so that all nodes of a round are equally likely. The branches of the copies
are alike, and go through the same arithmetic, so they hold the same mixes: a player may read any of them.

Stored strategies rely on this numbering.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game import scoring
from gops_solver.game.arrays import Ints
from gops_solver.game.rules import Rules, can_show, solved_as
from gops_solver.game.scoring import OUTCOMES, TIED
from gops_solver.hidden import knowledge
from gops_solver.hidden.public import ENDGAME, NONE, Floats, PublicStates, column, public_states
from gops_solver.hidden.size import memory_for

START = 0
"""The empty sequence. It counts as a tie, which the nodes of the first round follow."""

FIRST_NODE = 1

_BYTES_PER_SEQUENCE = 70  # measured: the tree, two strategies and a sweep, as a best reply holds them


class Tree(NamedTuple):
    cards: int
    card: NDArray[np.uint8]
    """By sequence: its last bid."""
    child: NDArray[np.uint32]
    """By sequence and outcome: the first of the nodes that follow, one for each prize that can show, or `NONE`.
    The sequences of the endgame have no row."""
    round_start: Ints
    """The first sequence of each round, and then the number of sequences."""
    prize_choices: Ints
    """By round: how many prizes can show."""
    branch_nodes: Ints
    """For each sequence of the first round: how many nodes lie under it."""
    outcome: NDArray[np.uint8]
    """By my bid and theirs: the outcome's column."""
    public: PublicStates

    @property
    def first_bids(self) -> range:
        """The sequences of the first round."""
        return range(FIRST_NODE, int(self.round_start[1]))

    def by_round(self, per_sequence: NDArray[Any]) -> Iterator[NDArray[Any]]:
        """Views of an array, one for each round, with a row for each node and a column for each card in its hand."""
        for played, (start, end) in enumerate(pairwise(self.round_start)):
            yield per_sequence[start:end].reshape(-1, self.cards - played)

    def normalised(self, weights: Floats) -> Floats:
        """Mixes in proportion to the weights. A node with no weight bids evenly."""
        mixes = weights.copy()
        for rows in self.by_round(mixes):
            rows[~rows.any(axis=1)] = 1.0
            rows /= np.einsum("ij->i", rows)[:, None]  # much quicker than `sum` on short rows
        return mixes


class _Nodes(NamedTuple):
    """The nodes of one round, while the tree is built."""

    known: NDArray[np.int32]
    state: NDArray[np.int32]
    branch: NDArray[np.int32]
    """Which sequence of the first round each lies under."""


def _hands(nodes: _Nodes, rules: Rules) -> NDArray[np.uint8]:
    deck = np.array(rules.deck, np.uint8)
    held = np.stack([knowledge.holds(nodes.known, card) for card in rules.deck], axis=1)
    hands: NDArray[np.uint8] = np.broadcast_to(deck, held.shape)[held]
    return hands.reshape(len(held), -1)


def _grow(
    nodes: _Nodes, hands: NDArray[np.uint8], public: PublicStates, cards: int, choices: int
) -> tuple[_Nodes, NDArray[np.bool_]]:
    """The next round's nodes; and by node, bid and outcome, whether any follows."""
    known = knowledge.after(
        nodes.known[:, None, None], hands[:, :, None].astype(np.int32), np.array(OUTCOMES, np.int32)
    )
    following = public.following.astype(np.int32)[nodes.state]
    goes_on = knowledge.possible(cards)[known] & (following != NONE)[:, None, :]
    parent, slot, outcome = np.nonzero(goes_on)
    is_first_round = hands.shape[1] == cards
    branch = (parent * cards + slot).astype(np.int32) if is_first_round else nodes.branch[parent]
    states: NDArray[Any] = following[parent, outcome][:, None] + np.arange(choices, dtype=np.int32)
    return _Nodes(known[goes_on].repeat(choices), states.ravel(), branch.repeat(choices)), goes_on


def _children(goes_on: NDArray[np.bool_], first_child: int, stride: int) -> NDArray[np.uint32]:
    child = np.full(goes_on.shape, NONE, np.uint32)
    child[goes_on] = first_child + stride * np.arange(np.count_nonzero(goes_on))
    return child.reshape(-1, len(OUTCOMES))


def _outcome_columns(rules: Rules) -> NDArray[np.uint8]:
    bids = np.arange(rules.cards + 1)
    return np.array(column(scoring.outcome_of(bids[:, None], bids)), np.uint8)


@lru_cache(maxsize=2)
def _built(rules: Rules) -> Tree:
    public = public_states(rules)
    choices = [len(can_show(rules, rules.prizes[played:])) for played in range(rules.cards)]
    roots = np.arange(choices[0], dtype=np.int32)
    nodes = _Nodes(known=np.full_like(roots, knowledge.NOTHING), state=roots, branch=roots)
    card = [np.zeros(1, np.uint8)]
    child = [np.array([[FIRST_NODE if outcome == TIED else NONE for outcome in OUTCOMES]], np.uint32)]
    round_start = [FIRST_NODE]
    branch_nodes = np.zeros(choices[0] * rules.cards, np.int64)
    for played, hand_size in enumerate(range(rules.cards, 0, -1)):
        hands = _hands(nodes, rules)
        card.append(hands.ravel())
        round_start.append(round_start[-1] + hands.size)
        if hand_size <= ENDGAME:
            break
        nodes, goes_on = _grow(nodes, hands, public, rules.cards, choices[played + 1])
        child.append(_children(goes_on, round_start[-1], stride=choices[played + 1] * (hand_size - 1)))
        branch_nodes += np.bincount(nodes.branch, minlength=len(branch_nodes))
    return Tree(
        cards=rules.cards,
        card=np.concatenate(card),
        child=np.concatenate(child),
        round_start=np.array(round_start, np.int64),
        prize_choices=np.array(choices, np.int64),
        branch_nodes=branch_nodes,
        outcome=_outcome_columns(rules),
        public=public,
    )


def tree_of(rules: Rules) -> Tree:
    """A tree that would not fit in memory is refused."""
    memory_for(rules, _BYTES_PER_SEQUENCE)
    return _built(solved_as(rules))

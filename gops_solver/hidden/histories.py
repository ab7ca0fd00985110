"""Information sets as a player is asked about them, in batches."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.game.arrays import Bools, Ints
from gops_solver.game.rules import Rules
from gops_solver.game.scoring import OUTCOMES
from gops_solver.game.views import Views
from gops_solver.hidden.public import ENDGAME, NONE, Floats
from gops_solver.hidden.tree import FIRST_NODE, Tree

BATCH = 65_536


class _Paths(NamedTuple):
    """Nodes of one round with the way to each, in few bytes."""

    node: Ints
    state: Ints
    prizes: NDArray[np.int8]
    bids: NDArray[np.int8]
    outcomes: NDArray[np.int8]


def _extended(columns: NDArray[np.int8], rows: Ints, last: NDArray[Any]) -> NDArray[np.int8]:
    return np.column_stack([columns[rows], last.astype(np.int8)])


def _onward(tree: Tree, paths: _Paths, sequences: Ints, followed: Bools) -> _Paths:
    """The nodes that come after those of the paths' sequences that are followed."""
    played = paths.bids.shape[1]
    goes_on = (tree.child[sequences] != NONE) & followed[:, :, None]
    each_prize = np.broadcast_to(goes_on[..., None], (*goes_on.shape, tree.prize_choices[played + 1]))
    row, slot, outcome, prize = np.nonzero(each_prize)
    sequence = sequences[row, slot]
    state = tree.public.following[paths.state[row], outcome] + prize
    return _Paths(
        node=tree.child[sequence, outcome] + prize * (tree.cards - played - 1),
        state=state,
        prizes=_extended(paths.prizes, row, tree.public.showing[state]),
        bids=_extended(paths.bids, row, tree.card[sequence]),
        outcomes=_extended(paths.outcomes, row, np.array(OUTCOMES)[outcome]),
    )


def _first_paths(tree: Tree) -> _Paths:
    states = np.arange(tree.prize_choices[0])
    nothing = np.zeros((len(states), 0), np.int8)
    prizes = tree.public.showing[states, None].astype(np.int8)
    return _Paths(FIRST_NODE + states * tree.cards, states, prizes, bids=nothing, outcomes=nothing)


def _first_copies(paths: _Paths) -> _Paths:
    """Where a prize is repeated, its copies are neighbours and show in the same slot."""
    is_first = np.ones(len(paths.node), bool)
    ways = np.hstack([paths.prizes, paths.bids, paths.outcomes])
    is_first[1:] = (ways[1:] != ways[:-1]).any(axis=1)
    return _Paths._make(field[is_first] for field in paths)


def _views(paths: _Paths, rules: Rules) -> Views:
    *prizes, showing = paths.prizes.T.astype(np.int64)
    seen = zip(prizes, paths.bids.T.astype(np.int64), paths.outcomes.T.astype(np.int64), strict=True)
    return Views.after_seeing(rules, seen, showing)


def reached(tree: Tree, rules: Rules, mixes: Floats, each_copy: bool = True) -> Iterator[tuple[Views, Ints]]:
    """The information sets that these mixes lead to, round by round, with a row of sequences for each.

    The mixes of a batch are read only when the next batch is asked for, so the caller may fill them in as it goes.
    Without `each_copy`, the branch of a repeated prize comes only once.
    """
    paths = _first_paths(tree)
    for hand_size in range(tree.cards, 0, -1):
        paths = paths if each_copy else _first_copies(paths)
        onward = []
        for start in range(0, len(paths.node), BATCH):
            batch = _Paths._make(field[start : start + BATCH] for field in paths)
            sequences = batch.node[:, None] + np.arange(hand_size)
            yield _views(batch, rules), sequences
            if hand_size > ENDGAME:
                onward.append(_onward(tree, batch, sequences, followed=mixes[sequences] > 0))
        if not onward:
            return
        paths = _Paths._make(map(np.concatenate, zip(*onward, strict=True)))

"""Sound bids where a solved strategy's own play does not come.

A solve works a mix out only as far as it matters to the exploitability. It leaves an even mix after bids that it never
makes, and it need not punish a blunder that no best reply would make. Either can throw away a sure win.
"""

from dataclasses import replace

import numpy as np

from gops_solver.game.scoring import lead_counts
from gops_solver.hidden.public import Floats
from gops_solver.hidden.response import best_bids
from gops_solver.hidden.strategy import HiddenStrategy
from gops_solver.hidden.sweep import best_against, reach_of, sure_wins
from gops_solver.hidden.workers import Workers

_SLIP = 1e-9  # the share of games in which the other player is taken to bid at random


def completed(solved: HiddenStrategy) -> HiddenStrategy:
    """It plays the best reply to itself after bids that it never makes, and it takes every sure win.

    No opponent gains by either change, so the certificate still holds.
    """
    workers = _workers(solved)
    mixes = solved.probabilities.copy()
    reach = reach_of(solved.tree, mixes, workers)
    by_round = map(solved.tree.by_round, (mixes, reach, _best_reply(solved, workers)))
    for rows, row_reach, replies in zip(*by_round, strict=True):
        never_reached = ~row_reach.any(axis=1)
        rows[never_reached] = replies[never_reached]
    return replace(solved, probabilities=_taking_sure_wins(solved, mixes, workers))


def reply_to_itself(solved: HiddenStrategy) -> HiddenStrategy:
    """The best reply after every history, also one that the solved strategy never lets happen."""
    workers = _workers(solved)
    mixes = _taking_sure_wins(solved, _best_reply(solved, workers), workers)
    return HiddenStrategy(solved.rules, solved.tree, mixes)


def _workers(strategy: HiddenStrategy) -> Workers:
    return Workers(strategy.rules, jobs=1, heartbeat=lambda: None)


def _best_reply(solved: HiddenStrategy, workers: Workers) -> Floats:
    """The rare slip gives every history a chance, and decides among bids that are otherwise as good."""
    tree = solved.tree
    at_random = tree.normalised(np.zeros(len(tree.card)))
    reach = reach_of(tree, solved.probabilities, workers) + _SLIP * reach_of(tree, at_random, workers)
    _, losses = best_against(tree, tree.normalised(reach), workers)
    return best_bids(tree, losses)


def _taking_sure_wins(solved: HiddenStrategy, mixes: Floats, workers: Workers) -> Floats:
    """Change the mixes, so that only bids that are sure to win are made wherever there are any."""
    if not lead_counts(solved.rules):
        return mixes
    tree = solved.tree
    for rows, sure in zip(tree.by_round(mixes), tree.by_round(sure_wins(tree, workers)), strict=True):
        risky = sure.any(axis=1) & (rows * ~sure).any(axis=1)
        weights = rows[risky] * sure[risky]
        weights = np.where(weights.any(axis=1, keepdims=True), weights, sure[risky])
        rows[risky] = weights / weights.sum(axis=1, keepdims=True)
    return mixes

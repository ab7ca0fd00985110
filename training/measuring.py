"""What a model's mixes lose against exact solves."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from gops_solver.approximate.model import ValueModel, read_model
from gops_solver.game.arrays import Floats, by_card, card_masks
from gops_solver.game.rules import Rules
from gops_solver.game.views import Views
from gops_solver.matrix.games import solve_games
from gops_solver.players.player import Bot
from gops_solver.players.playing import Luck
from gops_solver.players.solved import SolvedBot
from gops_solver.tablebase.approximated import MODELS
from gops_solver.tablebase.probe import Tablebase
from training.positions import HELD_OUT_ONE_IN, LARGEST_SOLVED, Habit, is_held_out, luck_of, played_down_to

STYLES = "own", "random", "lopsided"

_LEANING = 10
_TASKS = 48  # for each kind of play and hand size
_SPARE_DEALS = 50 * HELD_OUT_ONE_IN  # for each that is needed


class Errors(NamedTuple):
    """A figure for each position."""

    losses: Floats
    """The exact value, less what the model's mix gets against the best reply on the exact matrix."""
    bid_errors: Floats
    """The mean error of what a bid is worth."""


class _ModelBot(Bot):
    """Where the model has no network for the first move, that is known exactly."""

    def __init__(self, model: ValueModel) -> None:
        self._model = model

    def mixes(self, views: Views) -> Floats:
        if views.hand_size not in self._model.networks:
            return SolvedBot(Tablebase(views.rules)).mixes(views)
        matrices = self._model.matrices(views.positions, views.rules)
        return by_card(solve_games(matrices).row_mixes, views.mine, views.rules)


def measure(path: Path, rules: Rules, size: int, style: str, games: int, chance: np.random.Generator) -> Errors:
    """In that round of so many games, less those that are decided."""
    shares = [len(share) for share in np.array_split(np.arange(games), min(games, _TASKS))]
    tasks = (
        delayed(_errors)(path, rules, size, style, share, its_chance)
        for share, its_chance in zip(shares, chance.spawn(len(shares)), strict=True)
    )
    return Errors(*map(np.concatenate, zip(*Parallel(n_jobs=-1)(tasks), strict=True)))


def _errors(path: Path, rules: Rules, size: int, style: str, games: int, chance: np.random.Generator) -> Errors:
    model = read_model(path)
    bots = {"own": [_ModelBot(model)] * 2, "random": [Habit()] * 2, "lopsided": [Habit(-_LEANING), Habit(_LEANING)]}
    positions = played_down_to(size, bots[style], _unseen_luck(rules, size, games, chance))
    positions = positions.take(~positions.decided(rules))
    if not positions.size:
        return Errors(np.zeros(0), np.zeros(0))

    [exact] = Tablebase(rules, jobs=1).equilibria_by_round([positions], max_seconds=math.inf, use_memo=True)
    matrices = model.matrices(positions, rules)
    solved = solve_games(matrices)
    worst_cases = np.einsum("gi,gij->gj", solved.row_mixes, exact.matrices).min(axis=1)
    bid_values = np.einsum("gij,gj->gi", matrices, solved.column_mixes)
    return Errors(exact.values - worst_cases, abs(bid_values - exact.my_bid_values).mean(axis=1))


def _unseen_luck(rules: Rules, size: int, games: int, chance: np.random.Generator) -> Luck:
    """Deals in which the prizes after that round are a set that training leaves out, where it leaves any out."""
    if size > LARGEST_SOLVED or rules not in MODELS.values():
        return luck_of(rules, games, chance)
    luck = luck_of(rules, _SPARE_DEALS * games, chance)
    still_to_come = card_masks(luck.prizes[1 - size :]).sum(axis=0)
    deals = np.flatnonzero(is_held_out(still_to_come))[:games]
    return Luck(rules, luck.prizes[:, deals], luck.numbers[:, :, deals])

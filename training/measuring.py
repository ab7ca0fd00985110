"""What a model's mixes lose against the exact table, on positions that its training did not draw from."""

from typing import NamedTuple

import numpy as np

from gops_solver.approximate.model import ValueModel
from gops_solver.game.arrays import Positions
from gops_solver.matrix.fallback import Floats
from gops_solver.matrix.games import solve_games
from gops_solver.tablebase.probe import Tablebase
from training.games import SolvedRound, Style, early_rounds, is_held_out, leaning_play, loose_play

_POSITIONS_AT_ONCE = 16  # their signals then stay in the processor's cache
_LOOSE = 0.3
_LEANING = 10
_ERRORS_IN_95_PERCENT = 1.96


class RoundErrors(NamedTuple):
    """A figure for each position."""

    losses: Floats
    """The exact value, less what the model's mix gets against the best reply on the exact matrix."""
    bid_errors: Floats
    """The mean error of what a bid is worth."""


class Measured(NamedTuple):
    """The positions of one style of play, by hand size."""

    rounds: dict[int, RoundErrors]

    @property
    def losses(self) -> Floats:
        return np.concatenate([errors.losses for errors in self.rounds.values()])

    @property
    def loss_in_a_game(self) -> float:
        return float(sum(errors.losses.mean() for errors in self.rounds.values()))

    @property
    def half_interval(self) -> float:
        """Of 95%. The rounds count as independent, since a game seldom has two positions that are held out."""
        variance = sum(errors.losses.var(ddof=1) / len(errors.losses) for errors in self.rounds.values())
        return float(_ERRORS_IN_95_PERCENT * np.sqrt(variance))


def measure(model: ValueModel, table: Tablebase, games: int, chance: np.random.Generator) -> dict[str, Measured]:
    styles = {
        "equilibrium": loose_play(0, 0),
        "loose": loose_play(_LOOSE, _LOOSE),
        "random": loose_play(1, 1),
        "lopsided": leaning_play(-_LEANING, _LEANING),
        "error-seeking": _against_an_error_seeker(model),
    }
    measured = {}
    for name, style in styles.items():
        rounds = early_rounds(table, model.rules, games, style, chance)
        measured[name] = Measured({played.size: _errors(model, played) for played in rounds})
    return measured


def typical_errors(measured: dict[str, Measured]) -> dict[int, float]:
    """By hand size, the mean error of a bid's worth in the style of play where it is largest."""
    by_style = [style.rounds for style in measured.values()]
    return {size: max(float(rounds[size].bid_errors.mean()) for rounds in by_style) for size in by_style[0]}


def _model_matrices(model: ValueModel, positions: Positions) -> Floats:
    starts = range(0, positions.size, _POSITIONS_AT_ONCE)
    return np.concatenate([model.matrices(positions.take(slice(at, at + _POSITIONS_AT_ONCE))) for at in starts])


def _against_each_reply(mixes: Floats, matrices: Floats) -> Floats:
    payoffs: Floats = np.einsum("gi,gij->gj", mixes, matrices)
    return payoffs


def _bid_values(matrices: Floats, their_mixes: Floats) -> Floats:
    values: Floats = np.einsum("gij,gj->gi", matrices, their_mixes)
    return values


def _errors(model: ValueModel, played: SolvedRound) -> RoundErrors:
    held_out = is_held_out(played.positions, model.rules)
    exact = played.matrices[held_out]
    estimated = _model_matrices(model, played.positions.take(held_out))
    solved = solve_games(estimated)

    worst_cases = _against_each_reply(solved.row_mixes, exact).min(axis=1)
    exact_worths = _bid_values(exact, played.equilibria.column_mixes[held_out])
    estimated_worths = _bid_values(estimated, solved.column_mixes)
    return RoundErrors(
        losses=played.equilibria.values[held_out] - worst_cases,
        bid_errors=abs(estimated_worths - exact_worths).mean(axis=1),
    )


def _against_an_error_seeker(model: ValueModel) -> Style:
    """I play as the model does. They know my mix and the exact matrix, and always make the reply that hurts most."""

    def mixes(played: SolvedRound) -> tuple[Floats, Floats]:
        if played.size not in model.networks:
            return played.equilibria.row_mixes, played.equilibria.column_mixes
        my_mixes = solve_games(_model_matrices(model, played.positions)).row_mixes
        best_replies = _against_each_reply(my_mixes, played.matrices).argmin(axis=1)
        return my_mixes, np.eye(played.size)[best_replies]

    return mixes

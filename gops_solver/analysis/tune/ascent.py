"""Climbing a gradient with Adam (Kingma and Ba, 2015), on the logarithms of a table's weights.

There are three ways to a gradient. Their steps and strides come from trials at 6 to 10 cards, judged by the exact best
response, and against the heuristics at 13.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import numpy as np

from gops_solver.analysis.tune.exact import WholeGame
from gops_solver.analysis.tune.practice import PracticeWithPlayer, PracticeWithReply
from gops_solver.game import scoring
from gops_solver.game.arrays import Floats
from gops_solver.game.chance import stream_of
from gops_solver.game.rules import Rules
from gops_solver.players.player import Bot, Player
from gops_solver.support.errors import NotSolved
from gops_solver.support.progress import Progress
from gops_solver.support.quantities import duration_text
from gops_solver.support.remedies import Option, Phrase

Gradient = Callable[[Floats, float], Floats]
"""From the weights and the share of the steps that is left: how the payoff grows with each weight's logarithm."""

_MEAN_KEPT = 0.9
_SQUARE_KEPT = 0.99
_LEAST_DIVISOR = 1e-9
_LEAST_LOGARITHM = -12  # below a row's largest. A weight of 0 could never grow again
_TIMED_STEPS = 4  # the first may wait for the compiler

_GAMES_WITH_REPLY = 1000  # in a step
_GAMES_WITH_PLAYERS = 200  # in a step, shared among them
_FEWEST_GAMES_EACH = 20
_MIXING_REWARD = 4  # in the largest payoff for each cell of the table, so that it suits any deck and objective


class Climb(NamedTuple):
    gradient: Gradient
    steps: int
    stride: float
    """About the most that a logarithm moves in the first step. It falls evenly to 0, so that the noise dies down."""


def climbed(start: Floats, climb: Climb, rules: Rules, max_seconds: float, progress: Progress) -> Floats:
    """The table after the last step. Both tables have a row for each prize, which sums to 1 and has no zeros."""
    is_same_prize = np.equal.outer(rules.prizes, rules.prizes)  # equal prizes share a row of the file
    logarithms = np.log(start)
    mean = np.zeros_like(start)
    square = np.zeros_like(start)
    step_times = []
    for step in range(climb.steps):
        if step <= _TIMED_STEPS:
            step_times.append(time.perf_counter())
        if step == _TIMED_STEPS:
            _check_time(float(np.diff(step_times).min()), climb.steps, max_seconds)
        progress(step, climb.steps)
        share_left = 1 - step / climb.steps
        gradient = is_same_prize @ climb.gradient(np.exp(logarithms), share_left)
        mean += (1 - _MEAN_KEPT) * (gradient - mean)
        square += (1 - _SQUARE_KEPT) * (gradient**2 - square)
        # Both averages began at 0, and are scaled up for the steps that they lack.
        direction = mean / (1 - _MEAN_KEPT ** (step + 1))
        size = np.sqrt(square / (1 - _SQUARE_KEPT ** (step + 1)))
        logarithms += climb.stride * share_left * direction / (size + _LEAST_DIVISOR)
        logarithms = np.maximum(logarithms - logarithms.max(axis=1, keepdims=True), _LEAST_LOGARITHM)
    progress(climb.steps, climb.steps)
    weights = np.exp(logarithms)
    mixes: Floats = weights / weights.sum(axis=1, keepdims=True)
    return mixes


def _check_time(step_seconds: float, steps: int, max_seconds: float) -> None:
    seconds = step_seconds * steps
    if seconds > max_seconds:
        cause = f"{steps:,} steps would take about {duration_text(seconds)}, going by the first few."
        fewer = Option("steps", max(int(max_seconds / step_seconds / 2), 1))
        raise NotSolved(
            cause, Phrase("Use {}, or allow it with {}.", fewer, Option("max_seconds", round(2 * seconds + 1)))
        )


@contextmanager
def climb_against(players: Sequence[Player], rules: Rules, seed: int) -> Iterator[Climb]:
    """The way up against these players, or with none against the best response. Their bots end with the block."""
    # Matches and sampled bounds draw from the seed itself, so they share no game with the practice.
    practice_seed = int(stream_of(f"practice {seed}").integers(2**62))
    if players:
        with ExitStack() as stack:
            bots = [stack.enter_context(player.start(f"{practice_seed} {player.name}")) for player in players]
            yield _against_named(bots, rules, practice_seed)
    elif whole_game := WholeGame.if_small(rules):
        yield Climb(lambda weights, share_left: whole_game.gradient(weights), steps=400, stride=0.2)
    else:
        yield Climb(PracticeWithReply(rules, _GAMES_WITH_REPLY, practice_seed).gradient, steps=3000, stride=0.15)


def _against_named(opponents: Sequence[Bot], rules: Rules, seed: int) -> Climb:
    games = max(_GAMES_WITH_PLAYERS // len(opponents), _FEWEST_GAMES_EACH)
    practices = [PracticeWithPlayer(opponent, rules, games, seed + number) for number, opponent in enumerate(opponents)]
    largest_payoff = scoring.largest_payoff(rules)
    first_reward = _MIXING_REWARD * largest_payoff / rules.cards**2

    def gradient(weights: Floats, share_left: float) -> Floats:
        """With a fading reward for mixing. Without it, two prizes often settle early on one card and stay there."""
        mean: Floats = np.mean([practice.gradient(weights, share_left) for practice in practices], axis=0)
        return mean + first_reward * share_left**3 * _entropy_gradient(weights)

    return Climb(gradient, steps=400, stride=0.7)


def _entropy_gradient(weights: Floats) -> Floats:
    mixes = weights / weights.sum(axis=1, keepdims=True)
    surprises = -np.log(mixes)
    entropies = (mixes * surprises).sum(axis=1, keepdims=True)
    gradient: Floats = mixes * (surprises - entropies)
    return gradient

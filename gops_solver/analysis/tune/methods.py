"""The three ways to a gradient, each with its steps and stride. What a seed gives depends on every number here.

The numbers come from trials at 6 to 8 cards, judged by the exact best response, and against the heuristics at 13.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

import numpy as np

from gops_solver.analysis.tune.ascent import Climb
from gops_solver.analysis.tune.exact import WholeGame
from gops_solver.analysis.tune.opponents import LearningReply, NamedPlayer
from gops_solver.analysis.tune.practice import Practice
from gops_solver.game import scoring
from gops_solver.game.rules import Rules
from gops_solver.players.player import Player
from gops_solver.players.seating import seated
from gops_solver.walk.groups import Floats

_GAMES_WITH_REPLY = 1000  # in a step
_GAMES_WITH_PLAYERS = 200  # in a step, shared among them
_FEWEST_GAMES_EACH = 20
_MIXING_REWARD = 4  # in the largest payoff for each cell of the table, so that it suits any deck and objective


@contextmanager
def climb_against(players: Sequence[Player], rules: Rules, seed: int) -> Iterator[Climb]:
    """The way up against these players, or with none against the best response. Their bots end with the block."""
    # Matches and sampled bounds draw from the seed itself, so they share no game and no bot's dice with the practice.
    practice_seed = int(Random(f"practice {seed}").random() * 2**53)
    chance = np.random.default_rng(practice_seed)
    if players:
        with seated(players, practice_seed) as bots:
            named = [NamedPlayer(player.name, bot, rules) for player, bot in zip(players, bots, strict=True)]
            yield _against_named(named, rules, chance)
    elif whole_game := WholeGame.if_small(rules):
        yield Climb(lambda weights, share_left: whole_game.gradient(weights), steps=400, stride=0.2)
    else:
        practice = Practice(LearningReply(), rules, _GAMES_WITH_REPLY, chance)
        yield Climb(practice.gradient, steps=6000, stride=0.1)


def _against_named(opponents: Sequence[NamedPlayer], rules: Rules, chance: np.random.Generator) -> Climb:
    games = max(_GAMES_WITH_PLAYERS // len(opponents), _FEWEST_GAMES_EACH)
    practices = [Practice(opponent, rules, games, chance) for opponent in opponents]
    largest_payoff = scoring.payoff(rules, scoring.points_in(rules, rules.deck))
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

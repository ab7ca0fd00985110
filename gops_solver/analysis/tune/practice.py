"""A batch of practice games against one opponent: it teaches the critic, and shows which way the table should move.

The critic's matrix prices every bid of a round, not only the one drawn. What the later rounds then show the critic to
have missed is credited to the drawn bid, so that the critic's errors add noise to the gradient rather than bend it.
"""

from typing import NamedTuple

import numpy as np

from gops_solver.analysis.tune.critic import Critic
from gops_solver.game.arrays import Floats, Ints, Positions, by_place, card_masks, cards_in, held
from gops_solver.game.chance import draws_of, stream_of
from gops_solver.game.games import at_places
from gops_solver.game.rules import Rules
from gops_solver.game.views import Views
from gops_solver.players.player import Bot
from gops_solver.players.playing import Luck, PlayedRound, play
from gops_solver.players.tables import PrizeTableBot

_CRITIC_RATE = 0.5  # at first. It falls with the table's stride
_LAST_CRITIC_RATE = 0.025
_TRIAL_BIDS = 0.15  # the share of the bids in a trial game


class _PricedRound(NamedTuple):
    """A round of each game, with the table's payoff as the critic sees it at three moments. Cards go by their place."""

    before: Positions
    mixes: Floats
    places: Ints
    """Of the table's bids."""
    bid_values: Floats
    """After each of the table's cards, against the opponent's mix."""
    value: Floats
    """Before the bids."""
    forecast: Floats
    """After the bids that were made."""


class Practice:
    """Against a named player, which is met as in a match, so it may read the history, keep state or learn."""

    trial_share = 0.0
    """The share of a batch, from its first game on, that only teaches the critic and says nothing of the table."""
    miss_credited = 1.0
    """How much of the critic's miss passes back through each round. Below 1 it trades some bias for less noise."""

    def __init__(self, opponent: Bot, rules: Rules, games: int, seed: int) -> None:
        self._opponent = opponent
        self._rules = rules
        self._games = games
        self._seed = seed
        self._critic = Critic(rules)
        self._played = 0

    def gradient(self, weights: Floats, share_left: float) -> Floats:
        """An estimate of how the table's mean payoff grows with the logarithm of each weight."""
        rounds = self._play(weights)
        counted = slice(int(self.trial_share * self._games), None)
        critic_rate = _LAST_CRITIC_RATE + _CRITIC_RATE * share_left
        gradient = np.zeros_like(weights)
        missed = np.zeros(self._games)
        later = rounds[-1]
        for priced in reversed(rounds[:-1]):  # the last round leaves no choice
            errors = later.value - priced.forecast
            self._critic.learn(later.before, errors, critic_rate)
            missed = self.miss_credited * (missed + errors)
            gradient += self._round_gradient(priced, missed, counted)
            later = priced
        return gradient / len(missed[counted])

    def _play(self, weights: Floats) -> list[_PricedRound]:
        self._table = PrizeTableBot(weights, self._rules)
        numbers = range(self._played, self._played + self._games)
        self._played = numbers.stop
        luck = Luck.of(self._rules, self._seed, draws_of(self._seed, ["table", "opponent"]), numbers)
        rounds: list[_PricedRound] = []
        play([self._table, self._opponent], luck, lambda played: rounds.append(self._priced(played)))
        return rounds

    def _priced(self, played: PlayedRound) -> _PricedRound:
        views = played.games
        matrices, theirs = self._matrices_and_their_mixes(played)
        mine = by_place(played.mixes[0], views.mine, self._rules)
        places, their_places = map(_places, views.hands, played.bids)
        bid_values = np.einsum("gbr,gr->gb", matrices, theirs)
        value = np.einsum("gb,gb->g", mine, bid_values)
        forecast = matrices[np.arange(len(views)), places, their_places]
        return _PricedRound(views.positions, mine, places, bid_values, value, forecast)

    def _matrices_and_their_mixes(self, played: PlayedRound) -> tuple[Floats, Floats]:
        views = played.games
        return self._critic.matrices(views.positions), by_place(played.mixes[1], views.theirs, self._rules)

    def _round_gradient(self, priced: _PricedRound, missed: Floats, counted: slice) -> Floats:
        gains = priced.mixes * (priced.bid_values - (priced.value + missed)[:, None])
        gains[np.arange(self._games), priced.places] += missed
        deck = self._rules.cards
        cells = (priced.before.showing[:, None] - 1) * deck + cards_in(priced.before.mine, self._rules) - 1
        return np.bincount(cells[counted].ravel(), gains[counted].ravel(), deck**2).reshape(deck, deck).astype(float)


class PracticeWithReply(Practice, Bot):
    """It is its own opponent, which knows the table's mix, and bids the card after which the critic expects least.

    In its trial games it now and then bids any card, so that the critic also learns what it has not been playing.
    """

    trial_share = 0.25
    miss_credited = 0.6

    def __init__(self, rules: Rules, games: int, seed: int) -> None:
        super().__init__(self, rules, games, seed)
        self._chance = stream_of(f"trial bids {seed}")

    def mixes(self, views: Views) -> Floats:
        tables_views = views.seen_from(1)
        self._matrices = self._critic.matrices(tables_views.positions)
        table_mixes = by_place(self._table.mixes(tables_views), tables_views.mine, self._rules)
        self._best_places = np.einsum("gb,gbr->gr", table_mixes, self._matrices).argmin(axis=1)
        places = self._best_places.copy()
        tries = np.flatnonzero(self._chance.random(int(self.trial_share * len(views))) < _TRIAL_BIDS)
        places[tries] = self._chance.integers(views.hand_size, size=len(tries))
        cards = at_places(cards_in(views.mine, self._rules), places).astype(np.int64)
        return held(card_masks(cards), self._rules).astype(float)

    def _matrices_and_their_mixes(self, played: PlayedRound) -> tuple[Floats, Floats]:
        """The critic learns what the best card is worth, also where another was tried."""
        return self._matrices, np.eye(played.games.hand_size).take(self._best_places, axis=0)


def _places(hands: Ints, cards: Ints) -> Ints:
    """How many cards of each hand are below that card."""
    places: Ints = np.bitwise_count(hands & card_masks(cards) - 1).astype(np.int64)
    return places

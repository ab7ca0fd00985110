"""A batch of practice games against one opponent: it teaches the critic, and shows which way the table should move.

The critic's matrix prices every bid of a round, not only the one drawn. What the later rounds then show the critic to
have missed is credited to the drawn bid, so that the critic's errors add noise to the gradient rather than bend it.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gops_solver.analysis.tune.critic import Critic
from gops_solver.game.arrays import Floats, Ints, Positions, by_place, cards_in, places_in
from gops_solver.game.chance import draws_of, stream_of
from gops_solver.game.games import at_places, drawn
from gops_solver.game.rules import Rules
from gops_solver.matrix.jit import kernel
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


class Practice(ABC):
    trial_share = 0.0
    """The share of a batch, from its first game on, that only teaches the critic and says nothing of the table."""
    miss_credited = 1.0
    """How much of the critic's miss passes back through each round. Below 1 it trades some bias for less noise."""

    def __init__(self, rules: Rules, games: int, seed: int) -> None:
        self._rules = rules
        self._games = games
        self._seed = seed
        self._critic = Critic(rules)
        self._played = 0

    def gradient(self, weights: Floats, share_left: float) -> Floats:
        """An estimate of how the table's mean payoff grows with the logarithm of each weight."""
        numbers = range(self._played, self._played + self._games)
        self._played = numbers.stop
        luck = Luck.of(self._rules, self._seed, draws_of(self._seed, ["table", "opponent"]), numbers)
        rounds = self._play(weights, luck)
        trials = int(self.trial_share * self._games)
        critic_rate = _LAST_CRITIC_RATE + _CRITIC_RATE * share_left
        gradient = np.zeros_like(weights)
        missed = np.zeros(self._games)
        later = rounds[-1]
        for priced in reversed(rounds[:-1]):  # the last round leaves no choice
            errors = later.value - priced.forecast
            self._critic.learn(later.before, errors, critic_rate)
            missed = self.miss_credited * (missed + errors)
            _add_gains(gradient, priced, cards_in(priced.before.mine, self._rules), missed, trials)
            later = priced
        return gradient / (self._games - trials)

    @abstractmethod
    def _play(self, weights: Floats, luck: Luck) -> list[_PricedRound]: ...


class PracticeWithPlayer(Practice):
    """Against a named player, which is met as in a match, so it may read the history, keep state or learn."""

    def __init__(self, opponent: Bot, rules: Rules, games: int, seed: int) -> None:
        super().__init__(rules, games, seed)
        self._opponent = opponent

    def _play(self, weights: Floats, luck: Luck) -> list[_PricedRound]:
        rounds: list[_PricedRound] = []
        bots = [PrizeTableBot(weights, self._rules), self._opponent]
        play(bots, luck, lambda played: rounds.append(self._priced(played)))
        return rounds

    def _priced(self, played: PlayedRound) -> _PricedRound:
        views = played.games
        matrices = self._critic.matrices(views.positions)
        mine, theirs = (by_place(played.mixes[seat], hand, self._rules) for seat, hand in enumerate(views.hands))
        places, their_places = map(places_in, played.bids, views.hands)
        bid_values = np.einsum("gbr,gr->gb", matrices, theirs)
        value = np.einsum("gb,gb->g", mine, bid_values)
        forecast = matrices[np.arange(len(views)), places, their_places]
        return _PricedRound(views.positions, mine, places, bid_values, value, forecast)


class PracticeWithReply(Practice):
    """Against a reply that knows the table's mix, and bids the card after which the critic expects least.

    In its trial games it now and then bids any card, so that the critic also learns what it has not been playing.
    Neither side needs more than the position, so the games are played on that alone, which is quicker.
    """

    trial_share = 0.25
    miss_credited = 0.6

    def __init__(self, rules: Rules, games: int, seed: int) -> None:
        super().__init__(rules, games, seed)
        self._chance = stream_of(f"trial bids {seed}")

    def _play(self, weights: Floats, luck: Luck) -> list[_PricedRound]:
        rules = self._rules
        positions = Positions.first(rules, self._games)
        rounds = []
        for showing, numbers, chances_of_trial in zip(luck.prizes, *luck.numbers, strict=True):
            positions = positions._replace(showing=showing)
            hands = cards_in(positions.mine, rules)
            matrices = self._critic.matrices(positions)
            mixes, bid_values, value, their_places = _best_replies(weights, showing, hands, matrices)
            places = drawn(mixes, numbers) - 1
            # The critic learns what the best card is worth, also where another is tried.
            tries = np.flatnonzero(chances_of_trial[: int(self.trial_share * self._games)] < _TRIAL_BIDS)
            their_places[tries] = self._chance.integers(hands.shape[1], size=len(tries))
            forecast = matrices[np.arange(self._games), places, their_places]
            rounds.append(_PricedRound(positions, mixes, places, bid_values, value, forecast))
            bids = at_places(hands, places), at_places(cards_in(positions.theirs, rules), their_places)
            positions = positions.after_bids(rules, *[bid.astype(np.int64) for bid in bids])
        return rounds


@kernel
def _best_replies(
    weights: Floats, showing: Ints, hands: NDArray[np.int8], matrices: Floats
) -> tuple[Floats, Floats, Floats, Ints]:
    """The table's mixes, the values of its bids and of the position against the best reply, and that reply's place."""
    games, size = hands.shape
    mixes, bid_values = np.empty((2, games, size))
    values = np.empty(games)
    replies = np.empty(games, np.int64)
    by_reply = np.empty(size)
    for game in range(games):
        total = 0.0
        for bid in range(size):
            mixes[game, bid] = weights[showing[game] - 1, hands[game, bid] - 1]
            total += mixes[game, bid]
        by_reply[:] = 0
        for bid in range(size):
            mixes[game, bid] /= total
            for reply in range(size):
                by_reply[reply] += mixes[game, bid] * matrices[game, bid, reply]
        best = replies[game] = by_reply.argmin()
        values[game] = by_reply[best]
        for bid in range(size):
            bid_values[game, bid] = matrices[game, bid, best]
    return mixes, bid_values, values, replies


@kernel
def _add_gains(gradient: Floats, priced: _PricedRound, hands: NDArray[np.int8], missed: Floats, first: int) -> None:
    """What each bid gains over the mix, in the games from `first` on. The drawn one is also credited with the miss."""
    for game in range(first, len(hands)):
        row = gradient[priced.before.showing[game] - 1]
        expected = priced.value[game] + missed[game]
        for place in range(hands.shape[1]):
            row[hands[game, place] - 1] += priced.mixes[game, place] * (priced.bid_values[game, place] - expected)
        row[hands[game, priced.places[game]] - 1] += missed[game]

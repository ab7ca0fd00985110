"""A player that learns its opponent's habits and punishes them.

Each habit is a guess at what the opponent's bid goes by, with a count of what it has seen. Every round scores the
habits, and the equilibrium beside them, by the probability that they gave to the bid that was made. While no habit
has clearly outscored the equilibrium, the player follows the equilibrium. Once one has, it bids the card that is
worth most against that habit's forecast, valuing the rest of the game by the solved table.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace

from gops_solver.game.rules import Rules
from gops_solver.game.view import Mix, View
from gops_solver.players.heuristics import ranked_view
from gops_solver.players.player import SINGLE_GAME, Player, ViewBot
from gops_solver.players.reads import Change
from gops_solver.players.solved import SolvedBot, equilibrium
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase

_Labels = Callable[[View], list[Hashable]]
"""What a habit counts: a label for each of the opponent's cards. Bids with the same label are the same choice."""


def _any_card(view: View) -> list[Hashable]:
    return [None] * len(view.theirs)


def _card_for_prize(view: View) -> list[Hashable]:
    return [(view.showing, card) for card in view.theirs]


def _steps_above_prize(view: View) -> list[Hashable]:
    return [(card - view.showing) % view.rules.cards for card in view.theirs]


def _ranks_above_prize(view: View) -> list[Hashable]:
    prize_rank = view.prizes.index(view.showing)
    return [rank - prize_rank for rank in range(len(view.theirs))]


def _rank_from_lowest(view: View) -> list[Hashable]:
    return list(range(len(view.theirs)))


def _rank_from_highest(view: View) -> list[Hashable]:
    return list(range(len(view.theirs), 0, -1))


def _card_for_prize_or_lowest(view: View) -> list[Hashable]:
    return [(view.showing, card, card == view.theirs[0]) for card in view.theirs]


_HABITS: tuple[_Labels, ...] = (
    _any_card,
    _card_for_prize,
    _steps_above_prize,
    _ranks_above_prize,
    _rank_from_lowest,
    _rank_from_highest,
    _card_for_prize_or_lowest,
)

_PROOF = 8.0  # the log of the odds by which a habit must lead the equilibrium
_MEMORY = 0.998  # scores fade over some 500 rounds, so that an opponent who changes is noticed
_SURPRISE = 0.01  # the least probability that a bid is scored with, so that one odd bid proves nothing
_PRIOR = 0.25  # sightings granted to a label that has had none


class _Habit:
    def __init__(self, labels: _Labels) -> None:
        self.score = 0.0
        self._labels = labels
        self._chosen: dict[Hashable, float] = defaultdict(lambda: _PRIOR)
        self._expected: dict[Hashable, float] = defaultdict(lambda: _PRIOR)
        self._offered: list[Hashable] = []
        self.forecast: list[float] = []

    def foresee(self, view: View) -> None:
        self._offered = self._labels(view)
        weights = [self._chosen[label] / self._expected[label] for label in self._offered]
        total = sum(weights)
        self.forecast = [weight / total for weight in weights]

    def learn(self, place: int) -> None:
        """Count a bid against how often chance alone would have made it: a card that is gone was not spurned."""
        self.score = _scored(self.score, self.forecast[place])
        self._chosen[self._offered[place]] += 1
        share = 1 / len(self._offered)
        for label in self._offered:
            self._expected[label] += share


def _scored(score: float, probability: float) -> float:
    return score * _MEMORY + math.log(max(probability, _SURPRISE))


class _Learner(ViewBot):
    games_at_once = 1

    def __init__(self, tablebase: Tablebase) -> None:
        self._equilibrium = SolvedBot(tablebase)
        self._habits = [_Habit(labels) for labels in _HABITS]
        self._equilibrium_score = 0.0
        self._last: View | None = None

    def __call__(self, view: View) -> Mix:
        # It learns only from the round that it was last asked about: a caller may also ask out of turn.
        if self._last and view.history and view.history[:-1] == self._last.history:
            self._learn(self._last, view.history[-1].bids[1])
        if len(view.mine) == 1:
            self._last = None
            return {view.mine[0]: 1.0}
        self._last = view
        ranked = ranked_view(view) if view.rules.prize_deck else view
        for habit in self._habits:
            habit.foresee(ranked)
        best = max(self._habits, key=lambda habit: habit.score)
        if best.score < self._equilibrium_score + _PROOF:
            return self._equilibrium(view)
        bid_values = self._equilibrium.solved(view).matrix @ best.forecast
        return {view.mine[int(bid_values.argmax())]: 1.0}

    def change(self) -> Change:
        return Change.UNSEEN

    def _learn(self, view: View, their_bid: int) -> None:
        place = view.theirs.index(their_bid)
        self._equilibrium_score = _scored(self._equilibrium_score, self._equilibrium.solved(view).theirs[place])
        for habit in self._habits:
            habit.learn(place)


def adaptive(rules: Rules, cache: CachePath) -> Player:
    tablebase = Tablebase(rules, cache)
    return replace(
        equilibrium(rules, cache), make=lambda name, seed: _Learner(tablebase), learns=True, seconds_a_game=SINGLE_GAME
    )

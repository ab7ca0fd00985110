"""A player that learns its opponent's habits and punishes them.

Each habit is a guess at what the opponent's bid goes by, with a count of what it has seen. Every round scores the
habits, and the equilibrium beside them, by the probability that they gave to the bid that was made. While no habit
has clearly outscored the equilibrium, the player follows the equilibrium. Once one has, it bids the card that is
worth most against that habit's forecast, valuing the rest of the game by the solved table.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gops_solver.game.arrays import Floats, Ints, by_card, card_masks, cards_in, held, places_in
from gops_solver.game.cards import MAX_CARDS
from gops_solver.game.rules import Rules
from gops_solver.game.view import Mix, View
from gops_solver.game.views import Views
from gops_solver.players.heuristics import ranked_view, ranked_views
from gops_solver.players.player import SOLVED_GAME, Bot, Player
from gops_solver.players.reads import Change
from gops_solver.players.solved import SolvedBot, equilibrium
from gops_solver.tablebase.cache import CachePath
from gops_solver.tablebase.probe import Tablebase

_GAMES_IN_STEP = 64  # against an opponent that cannot learn; few enough to act on what the last ones taught
_PROOF = 8.0  # the log of the odds by which a habit must lead the equilibrium
_MEMORY = 0.998  # scores fade over some 500 rounds, so that an opponent who changes is noticed
_SURPRISE = 0.01  # the least probability that a bid is scored with, so that one odd bid proves nothing
_PRIOR = 0.25  # sightings granted to a label that has had none
_HABITS = 7
_LABELS_OF_A_HABIT = 2 * (MAX_CARDS + 1) ** 2


def _labels(theirs: Ints, showing: Ints, prize_place: Ints, deck_size: int) -> Ints:
    """By habit, game and card of theirs: what the habit counts. Bids with the same label are the same choice."""
    place = np.arange(theirs.shape[1])
    card_for_prize = showing[:, None] * MAX_CARDS + theirs
    by_habit = np.broadcast_arrays(
        0,  # any card
        card_for_prize,
        2 * card_for_prize + (place == 0),  # or its lowest card
        (theirs - showing[:, None]) % deck_size,  # steps above the prize
        MAX_CARDS + place - prize_place[:, None],  # places above the prize's
        place,  # from the lowest
        place[::-1],  # from the highest
    )
    labels: Ints = np.stack(by_habit) + _LABELS_OF_A_HABIT * np.arange(_HABITS)[:, None, None]
    return labels


@lru_cache(maxsize=2**14)
def _labels_of_one(theirs: tuple[int, ...], showing: int, prize_place: int, deck_size: int) -> Ints:
    return _labels(np.array([theirs]), np.array([showing]), np.array([prize_place]), deck_size)


class _Foreseen(NamedTuple):
    labels: Ints
    forecasts: Floats
    """As `labels`, and after the habits the equilibrium."""


class _Habits:
    def __init__(self) -> None:
        self._scores = np.zeros(_HABITS + 1)
        self._chosen = np.full(_HABITS * _LABELS_OF_A_HABIT, _PRIOR)
        self._expected = self._chosen.copy()

    def foresee(self, labels: Ints, their_equilibrium: Floats) -> _Foreseen:
        weights = self._chosen[labels] / self._expected[labels]
        forecasts = weights / weights.sum(axis=2, keepdims=True)
        return _Foreseen(labels, np.concatenate([forecasts, their_equilibrium[None]]))

    def proven(self) -> int | None:
        best = int(self._scores[:_HABITS].argmax())
        return best if self._scores[best] >= self._scores[_HABITS] + _PROOF else None

    def learn(self, foreseen: _Foreseen, places: Ints) -> None:
        """Count each bid against how often chance alone would have made it: a card that is gone was not spurned."""
        labels, forecasts = foreseen
        games = np.arange(len(places))
        given = np.maximum(forecasts[:, games, places], _SURPRISE)
        self._scores = self._scores * _MEMORY ** len(places) + np.log(given).sum(axis=1)
        np.add.at(self._chosen, labels[:, games, places].ravel(), 1.0)
        np.add.at(self._expected, labels.ravel(), 1 / labels.shape[2])


class _Learner(Bot):
    """It learns only from the round that it was last asked about: a caller may also ask out of turn."""

    def __init__(self, tablebase: Tablebase) -> None:
        self._equilibrium = SolvedBot(tablebase)
        self._habits = _Habits()
        self._last_views: tuple[Views, _Foreseen] | None = None
        self._last_view: tuple[View, _Foreseen] | None = None
        self.games_at_once = min(_GAMES_IN_STEP, self._equilibrium.games_at_once)

    def mixes(self, views: Views) -> Floats:
        if self._last_views and _follow(views, self._last_views[0]):
            before, foreseen = self._last_views
            self._habits.learn(foreseen, places_in(views.history[-1].bids[1], before.theirs))
        self._last_views = None
        if views.hand_size == 1:
            return held(views.mine, views.rules).astype(float)

        solved = self._equilibrium.equilibria(views)
        ranked = ranked_views(views)
        theirs = cards_in(views.theirs, views.rules).astype(np.int64)
        labels = _labels(theirs, ranked.showing, places_in(ranked.showing, ranked.prizes), views.rules.cards)
        self._last_views = views, (foreseen := self._habits.foresee(labels, solved.theirs))
        if (habit := self._habits.proven()) is None:
            return by_card(solved.mine, views.mine, views.rules)
        bid_values = np.einsum("gbr,gr->gb", solved.matrices, foreseen.forecasts[habit])
        return by_card(np.eye(views.hand_size)[bid_values.argmax(axis=1)], views.mine, views.rules)

    def __call__(self, view: View) -> Mix:
        if self._last_view and view.history and view.history[:-1] == self._last_view[0].history:
            before, foreseen = self._last_view
            self._habits.learn(foreseen, np.array([before.theirs.index(view.history[-1].bids[1])]))
        self._last_view = None
        if len(view.mine) == 1:
            return {view.mine[0]: 1.0}

        solved = self._equilibrium.solved(view)
        ranked = ranked_view(view)
        labels = _labels_of_one(view.theirs, ranked.showing, ranked.prizes.index(ranked.showing), view.rules.cards)
        self._last_view = view, (foreseen := self._habits.foresee(labels, np.array([solved.theirs])))
        if (habit := self._habits.proven()) is None:
            return self._equilibrium(view)
        return {view.mine[int((solved.matrix @ foreseen.forecasts[habit, 0]).argmax())]: 1.0}

    def change(self) -> Change:
        return Change.UNSEEN


def _follow(views: Views, before: Views) -> bool:
    """Whether these are the same games, a round later."""
    if not views.history or len(views) != len(before):
        return False
    return np.array_equal(views.theirs | card_masks(views.history[-1].bids[1]), before.theirs)


def adaptive(rules: Rules, cache: CachePath) -> Player:
    tablebase = Tablebase(rules, cache)
    return replace(
        equilibrium(rules, cache), make=lambda name, seed: _Learner(tablebase), learns=True, seconds_a_game=SOLVED_GAME
    )

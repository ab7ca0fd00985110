"""Where positions come from: games of players with every kind of habit, and the prize sets that training leaves out."""

from collections.abc import Sequence

import numpy as np

from gops_solver.game.arrays import Bools, Floats, Ints, Positions, by_card, cards_in, prizes_at
from gops_solver.game.rules import Rules
from gops_solver.game.views import Views
from gops_solver.players.player import Bot
from gops_solver.players.playing import Luck, play

LARGEST_SOLVED = 10
"""In cards a hand, with no table. Such a position takes some seconds, and each card more about ten times as long."""

HELD_OUT_ONE_IN = 16

_SCRAMBLER = 0x9E3779B9  # the golden ratio's digits, as in Fibonacci hashing
_WORD = 2**32
_LEANINGS = (0.0,) * 12 + (-2.0, 2.0, -4.0, 4.0, -10.0, 10.0, -30.0, 30.0)
_FOCUSES = (0.0, 2.0, 4.0, 6.0, 12.0)
_LOOSENESS_OF_THE_LAST_BID = 0.6  # a matrix has a cell for every pair of bids, however odd


def is_held_out(prizes: Ints) -> Bools:
    """The sets of prizes still to come that only measurements may use. They are of the sizes that can be measured."""
    is_drawn = prizes * _SCRAMBLER % _WORD < _WORD // HELD_OUT_ONE_IN
    held_out: Bools = is_drawn & (np.bitwise_count(prizes) < LARGEST_SOLVED)
    return held_out


class Habit(Bot):
    """Bids its highest card e ** `leaning` times as often as its lowest, and with `focus` by the size of the stake.

    Either may be a column, with a row for each game. With `loose_with` cards in hand, it mostly bids at random.
    """

    def __init__(self, leaning: float | Floats = 0, focus: float | Floats = 0, loose_with: int = 0) -> None:
        self._leaning = leaning
        self._focus = focus
        self._loose_with = loose_with

    def mixes(self, views: Views) -> Floats:
        heights = np.linspace(0, 1, views.hand_size)
        sizes = abs(prizes_at(views.rules, cards_in(views.prizes, views.rules)))
        height_of_stake = (sizes < abs(views.stake)[:, None]).sum(axis=1, keepdims=True) / (views.hand_size - 1)
        weights = np.exp(self._leaning * heights - self._focus * abs(heights - height_of_stake))
        mixes = weights / weights.sum(axis=1, keepdims=True)
        if views.hand_size == self._loose_with:
            mixes += _LOOSENESS_OF_THE_LAST_BID * (1 / views.hand_size - mixes)
        return by_card(mixes, views.mine, views.rules)


def luck_of(rules: Rules, games: int, chance: np.random.Generator) -> Luck:
    return Luck.of(rules, int(chance.integers(_WORD)), ("first", "second"), range(games))


def played_down_to(hand_size: int, bots: Sequence[Bot], luck: Luck) -> Positions:
    """With the next prize showing."""
    rounds = luck.rules.cards - hand_size
    games = play(bots, luck._replace(prizes=luck.prizes[:rounds]))
    return games.turn_up(luck.prizes[rounds]).positions.with_counted_lead(luck.rules)


def varied_positions(rules: Rules, hand_size: int, games: int, chance: np.random.Generator) -> Positions:
    """From games in which each side has habits of its own. None is decided."""
    bots = [
        Habit(chance.choice(_LEANINGS, (games, 1)), chance.choice(_FOCUSES, (games, 1)), loose_with=hand_size + 1)
        for _seat in range(2)
    ]
    positions = played_down_to(hand_size, bots, luck_of(rules, games, chance))
    return positions.take(~positions.decided(rules))

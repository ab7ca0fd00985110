"""Whom the table practises against: a reply that learns to exploit it, or a named player."""

from collections.abc import Callable
from random import Random
from typing import Protocol

import numpy as np

from gops_solver.analysis.tune.draws import Bids, TableRound
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.view import Bot
from gops_solver.players.player import draw, mix_of
from gops_solver.walk.groups import Floats

_TRIAL_BIDS = 0.15  # the share of the bids in a trial game

Answer = Callable[[int, Floats], Bids]
"""An opponent's bids in a round, from the round's index and the table's forecast payoff against each of its cards."""


class Opponent(Protocol):
    trial_share: float
    """The share of a batch, from its first game on, that only teaches the critic and says nothing of the table."""
    miss_credited: float
    """How much of the critic's miss passes back through each round. Below 1 it trades some bias for less noise."""

    def meet(self, rounds: list[TableRound], chance: np.random.Generator) -> Answer:
        """Begin a batch of games. No bid of its own may depend on the table's bid in that round or a later one."""


class LearningReply:
    """Knows the table's mix, and bids the card after which the critic expects least for the table.

    In its trial games it now and then bids any card, so that the critic also learns what it has not been playing.
    """

    trial_share = 0.25
    miss_credited = 0.6

    def meet(self, rounds: list[TableRound], chance: np.random.Generator) -> Answer:
        def answer(played: int, payoffs: Floats) -> Bids:
            games, size = payoffs.shape
            places = payoffs.argmin(axis=1)
            mixes = np.eye(size).take(places, axis=0)
            tries = np.flatnonzero(chance.random(int(self.trial_share * games)) < _TRIAL_BIDS)
            places[tries] = chance.integers(size, size=len(tries))
            return Bids(mixes, places)

        return answer


class NamedPlayer:
    """Plays whole games, one after another as in a match, so it may read the history, keep state or learn."""

    trial_share = 0.0
    miss_credited = 1.0  # its games are too slow, and so too few, to teach the critic well

    def __init__(self, name: str, bot: Bot, rules: Rules) -> None:
        self._name = name
        self._bot = bot
        self._rules = rules

    def meet(self, rounds: list[TableRound], chance: np.random.Generator) -> Answer:
        deals = np.column_stack([played.showing for played in rounds]).tolist()
        table_bids = np.column_stack([played.cards_bid for played in rounds]).tolist()
        draws = Random(chance.random())
        games = [self._play(deal, bids, draws) for deal, bids in zip(deals, table_bids, strict=True)]

        def answer(played: int, payoffs: Floats) -> Bids:
            mixes, places = zip(*[game[played] for game in games], strict=True)
            return Bids(np.array(mixes), np.array(places))

        return answer

    def _play(self, deal: list[int], table_bids: list[int], draws: Random) -> list[tuple[list[float], int]]:
        """For each round, its mix over its hand and the place of its bid."""
        game = Game(self._rules, deal)
        rounds = []
        for table_bid in table_bids:
            view = game.view(1)
            mix = mix_of(self._bot, view, self._name)
            bid = draw(mix, draws)
            rounds.append(([mix.get(card, 0.0) for card in view.mine], view.mine.index(bid)))
            game.play((table_bid, bid))
        return rounds

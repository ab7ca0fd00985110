"""A player under study: asked for its mix in positions of our choosing, and watched for what it looks at.

A bot that has read only its hand and the prize would have answered alike whatever else the view held, so one
answer serves all those positions. A bot that reads the history has no one answer for a position.
"""

import math
from enum import IntEnum
from random import Random
from typing import Any

from gops_solver.errors import InputError
from gops_solver.game.referee import Game, deal
from gops_solver.game.rules import Rules, has_pot
from gops_solver.game.view import Bid, View
from gops_solver.players.player import Mix, Player, draw, mix_of
from gops_solver.players.tables.full_table import FullTable

_TRIAL_GAMES = 30


class Reads(IntEnum):
    """The most that a bot has looked at so far. Each level includes those before it."""

    HAND = 0  # and the prize showing
    PRIZES = 1
    TABLE = 2  # the other hand and the pot
    LEAD = 3
    HISTORY = 4


class Subject:
    def __init__(self, player: Player, rules: Rules) -> None:
        if not (player.positional or player.foreign):
            raise InputError(
                f"{player.name} learns as it plays, so it has no fixed strategy to analyse. "
                "Measure it by playing games: use `gops match` without --exact."
            )
        self.player, self.rules = player, rules
        self.bot = player.start()
        self.tablebase = player.oracle.tablebase if player.oracle and not player.foreign else None
        """The table that gives its mixes in bulk, if it is the equilibrium."""
        self.reads = Reads.HAND
        exported_for = self.bot.rules if isinstance(self.bot, FullTable) else None
        self.solved_for = self.tablebase.rules if self.tablebase else exported_for
        """The rules of its table, if it has one with a mix for each position. Such a bot needs no watching."""
        if self.solved_for:
            self.reads = Reads.LEAD if self.solved_for.objective == "win" else Reads.TABLE
        self._watched = View if self.solved_for else _watched_view(self)
        self._trial = self._play_trial_games() if player.foreign else []
        self.check_steady()

    @property
    def positional(self) -> bool:
        return self.player.positional and self.reads < Reads.HISTORY

    def mix(self, view: View) -> Mix:
        return mix_of(self._bid, view, self.player.name)

    def check_steady(self) -> None:
        """Ask again, out of turn, what it answered in the trial games. State or dice of its own change the answers."""
        for view, mix in Random(0).sample(self._trial, len(self._trial)):
            again = self.mix(view)
            if not all(math.isclose(mix.get(card, 0), again.get(card, 0), abs_tol=1e-12) for card in view.mine):
                raise InputError(
                    f"{self.player.name} gave two answers to one view ({view.position}), so it keeps state or draws "
                    "its own random numbers. Have it return a dict of cards and weights that depends on the view "
                    "alone, or measure it by playing games: use `gops match` without --exact."
                )

    def _bid(self, view: View) -> Bid:
        fields = view.rules, view.hands, view.prizes, view.showing, view.scores, view.pot, view.history
        return self.bot(self._watched(*fields))

    def _play_trial_games(self) -> list[tuple[View, Mix]]:
        chance, answers = Random(0), []
        for number in range(_TRIAL_GAMES):
            game = Game(self.rules, deal(self.rules, chance))
            while not game.over:
                view = game.view(0)
                answers.append((view, mix := self.mix(view)))
                # A plain habit in the later games draws out a bot that learns.
                reply = chance.choice(view.theirs) if number < _TRIAL_GAMES // 2 else view.theirs[0]
                game.play((draw(mix, chance), reply))
        return answers


def _watched_view(subject: Subject) -> type[View]:
    """A kind of view that raises `subject.reads` as its fields are read."""
    reveals = {
        "prizes": Reads.PRIZES,
        "hands": Reads.TABLE,
        "pot": Reads.TABLE if has_pot(subject.rules) else Reads.HAND,
        "lead": Reads.LEAD,
        # The scores tell how much was discarded, which the position does not.
        "scores": Reads.HISTORY if subject.rules.ties == "discard" else Reads.LEAD,
        "history": Reads.HISTORY,
    }
    unseen = object.__getattribute__

    class WatchedView(View):
        __slots__ = ()

        def __getattribute__(self, name: str) -> Any:
            if name in reveals and reveals[name] > subject.reads:
                subject.reads = reveals[name]
            if name == "mine":
                return unseen(self, "hands")[0]
            if name == "lead":
                mine, theirs = unseen(self, "scores")
                return int(mine - theirs)
            return unseen(self, name)

    return WatchedView

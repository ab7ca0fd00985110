"""A player under study: a copy of it is asked about positions of our choosing, and watched for what it reads and keeps.

Its answers are its true mixes only while nothing in it changes. After that they are a forecast, which still guides a
reply, but gives no exact figure.
"""

import time
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from gops_solver.game.arrays import Floats, held
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.game.views import Views
from gops_solver.players.player import GAMES_IN_STEP, Bot, Player, ViewBot, as_rows
from gops_solver.players.reads import Change, Reads, reads_of
from gops_solver.players.user.functions import FunctionMaker
from gops_solver.players.user.programs import FileBot, ProgramBot
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Option, Phrase
from gops_solver.walk.fitted import FittedTable

_SINGLE_VIEWS_AT_ONCE = 256
_ASKED_TWICE = 15  # of the views at each look: odd, so that a state which flips does not flip back
_SAME_PROBABILITY = 1e-9
_SAME_IN_A_BATCH = 1e-4  # a network in single precision rounds a row differently in another batch
_REMEMBERED = 2**18

# A bot that draws is asked several times for one forecast: this many, shared among the forecasts so far. So a small
# game gets close ones, and in a large game the first rounds do, whose forecasts are used most.
_ASKS_TO_SHARE = 60_000
_FEWEST_ASKS = 32
_MOST_ASKS = 256
_ASKS_WITH_NOTES = 8  # each leads it through the whole game so far


class NotExact(InputError):
    """There is no exact answer. The message is the reason, as a clause; callers add what to do instead."""


class Study(Bot):
    """As a bot, it plays as the player does for as long as it `is_steady`."""

    def __init__(self, player: Player, rules: Rules) -> None:
        self.player = player
        self.rules = rules
        self.seconds = 0.0
        """The time spent in asking it."""
        # A function in our process is asked itself. Should it keep notes, only copies from before that are untouched.
        self._make_copy = player.make.copier() if isinstance(player.make, FunctionMaker) else player.make
        self._change = Change.NOTHING
        self._known: dict[tuple[int, ...], Floats] = {}
        self._fitted = FittedTable(rules)
        self._asked = 0
        self._forecasts = 0
        self._next_look = 0
        self._hand_sizes_seen: set[int] = set()
        self._bot = self._watched(player.start("study"))
        self.reads = self._bot.reads
        self.games_at_once = GAMES_IN_STEP if self._takes_single_views else self._bot.games_at_once
        self._note_change()

    @property
    def findings(self) -> tuple[Reads, Change]:
        return self.reads, self._change

    @property
    def is_steady(self) -> bool:
        """Whether its answers have been its true mixes so far."""
        return not self._change

    @property
    def is_positional(self) -> bool:
        return self.is_steady and self.reads < Reads.HISTORY

    @property
    def only_draws(self) -> bool:
        """Whether it is positional, but for drawing its card itself."""
        return self._change == Change.DRAWS and self.reads < Reads.HISTORY

    @property
    def can_be_copied(self) -> bool:
        return self._make_copy is not None

    def change(self) -> Change:
        self._note_change()
        return self._change

    def close(self) -> None:
        self._bot.close()

    def reopen(self) -> None:
        """Start it again after `close`. What is known of it still holds."""
        self._bot = self._watched(self.untouched_copy("study") if self._change else self.player.start("study"))

    def untouched_copy(self, seed: str) -> Bot:
        """A bot that no question of ours has reached. Unless it `can_be_copied`, that holds only if none was put."""
        return (self._make_copy or self.player.make)(self.player.name, seed)

    def check_steady(self) -> None:
        """Raise `NotExact` if anything in it has changed so far."""
        name = self.player.name
        if Change.NOTES in self._change:
            raise NotExact(f"{name} keeps something from one bid to the next, so its mix is not fixed")
        if Change.DRAWS in self._change:
            raise NotExact(f"{name} draws its own random numbers (have it return weights instead)")
        if self._change and not self.player.is_users:
            raise NotExact(f"{name} learns as it plays")
        if self._change and isinstance(self._bot, ProgramBot) and not isinstance(self._bot, FileBot):
            template = "nobody can see what {} reads or keeps (if it goes by the position alone, say so with {})"
            raise NotExact(Phrase(template, name, Option("positional", True)))
        if self._change:
            raise NotExact(f"the state of {name} cannot be looked at (if it keeps none, set `positional = True` on it)")

    def check_positional(self) -> None:
        self.check_steady()
        if self.reads == Reads.HISTORY:
            also = " or the scores (use the lead)" if reads_of(["scores"], self.rules) == Reads.HISTORY else ""
            raise NotExact(f"{self.player.name} reads the history{also}, so its mix depends on more than the position")

    def guesses(self, views: Views) -> Floats:
        """`mixes` for a look ahead. It would take too many questions to a bot that draws, so a table stands in."""
        return self._fitted.mixes(views) if Change.DRAWS in self._change else self.mixes(views)

    def mixes(self, views: Views) -> Floats:
        started = time.perf_counter()
        while True:
            assumed = self.findings
            mixes = (self._with_memory if self._takes_single_views else self._in_parts)(views)
            if assumed == self.findings:
                self.seconds += time.perf_counter() - started
                return mixes
            self._known.clear()

    @property
    def _takes_single_views(self) -> bool:
        return self._bot.games_at_once == 1 or (isinstance(self._bot, ViewBot) and not isinstance(self._bot, FileBot))

    @property
    def _views_at_once(self) -> int:
        return _SINGLE_VIEWS_AT_ONCE if self._takes_single_views else self.games_at_once

    @property
    def _may_keep_notes(self) -> bool:
        return bool(self._change & ~Change.DRAWS)

    def _with_memory(self, views: Views) -> Floats:
        """Of the views that are alike in all that it reads, it is asked about one."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        keys = _what_it_reads(views, Reads.HISTORY if self._may_keep_notes else self.reads)
        if unknown := {key: row for row, key in enumerate(keys) if key not in self._known}:
            self._forecasts += len(unknown)
            answers = self._in_parts(views.take(np.array(list(unknown.values()))))
            self._known.update(zip(unknown, answers, strict=True))
        return np.array([self._known[key] for key in keys])

    def _in_parts(self, views: Views) -> Floats:
        at_once = self._views_at_once
        if len(views) <= at_once:
            return self._forecast(views)
        return np.concatenate([self._forecast(views.take(part)) for part in slices(len(views), at_once)])

    def _forecast(self, views: Views) -> Floats:
        mixes = self._ask(views)
        self._look_if_due(views, mixes)
        if Change.DRAWS not in self._change or views.hand_size == 1:
            return mixes
        asks = min(max(_ASKS_TO_SHARE // max(self._forecasts, len(views)), _FEWEST_ASKS), _MOST_ASKS)
        if Change.NOTES in self._change:
            asks = _ASKS_WITH_NOTES
        rows = np.tile(np.arange(len(views)), asks - 1)
        again = [self._ask(views.take(rows[part])) for part in slices(len(rows), self._views_at_once)]
        means: Floats = np.concatenate([mixes, *again]).reshape(asks, *mixes.shape).mean(axis=0)
        self._fitted.learn(views.showing, views.mine, means)
        return means

    def _ask(self, views: Views) -> Floats:
        try:
            if Change.NOTES in self._change and self._takes_single_views:
                return as_rows([self._after_earlier_rounds(view) for view in views], self.rules)
            return self._bot.mixes(views)
        except InputError:
            with suppress(InputError):  # its process may have ended
                self._note_change()
            if not self._may_keep_notes or not self.player.is_users:
                raise
            return held(views.mine, self.rules) / views.hand_size  # asking out of turn may be the cause
        finally:
            self.reads = max(self.reads, self._bot.reads)

    def _after_earlier_rounds(self, view: View) -> dict[int, float]:
        """It is led through the game so far, since its notes may be of that."""
        if not self.rules.hidden_bids:
            game = Game(self.rules, [played.prize for played in view.history])
            for played in view.history:
                self._bot(game.view(0))
                game.play(played.bids)
        return self._bot(view)

    def _look_if_due(self, views: Views, mixes: Floats) -> None:
        """Look in each round, and ever more seldom in between. The caller looks once more at the end."""
        self._asked += len(views)
        if not self.player.is_users or (self._asked < self._next_look and views.hand_size in self._hand_sizes_seen):
            return
        self._next_look = 2 * self._asked
        self._hand_sizes_seen.add(views.hand_size)
        change_before = self._change
        self._note_change()
        if self._change == change_before and self._answers_differ(views, mixes):
            self._change |= Change.DRAWS

    def _answers_differ(self, views: Views, mixes: Floats) -> bool:
        """This finds random numbers that leave no trace in its state, such as the system's.

        A learner that our questions sway is taken to draw too: the mean of its answers is a better forecast than one.
        """
        rows = np.arange(_ASKED_TWICE)[::-1] * len(views) // _ASKED_TWICE
        tolerance = _SAME_PROBABILITY if self._takes_single_views else _SAME_IN_A_BATCH
        return bool(abs(self._ask(views.take(rows)) - mixes[rows]).max() > tolerance)

    def _note_change(self) -> None:
        before = self._change
        self._change |= self._bot.change()
        is_touched = self._change & ~before & (Change.NOTES | Change.UNSEEN)
        if is_touched and isinstance(self.player.make, FunctionMaker) and self._make_copy:
            self.reopen()  # the function itself may be playing elsewhere

    @staticmethod
    def _watched(bot: Bot) -> Bot:
        try:
            bot.watch()
        except BaseException:
            bot.close()
            raise
        return bot


def _what_it_reads(views: Views, reads: Reads) -> list[tuple[int, ...]]:
    columns = [views.mine, views.showing]
    if reads >= Reads.PRIZES:
        columns.append(views.prizes)
    if reads >= Reads.THEIR_HAND:
        columns += [*views.hands[1:], views.pot]
    if reads >= Reads.LEAD:
        columns.append(views.lead)
    if reads >= Reads.HISTORY:
        columns += [column for played in views.history for column in (played.prize, *played.bids, played.outcome)]
    return list(zip(*[column.tolist() for column in columns], strict=True))


def slices(length: int, at_once: int) -> Iterator[slice]:
    return (slice(start, start + at_once) for start in range(0, length, at_once))

"""A player under study: asked for its mix in positions of our choosing, and watched for what it looks at."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Self

from gops_solver.errors import InputError
from gops_solver.game.arrays import Ints, Positions
from gops_solver.game.hidden_history import moment_text
from gops_solver.game.hidden_view import hidden_view, seen_rounds
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.view import Bid, Bot, View, view_of
from gops_solver.players.apart.bot_apart import BotApart
from gops_solver.players.apart.dice import BotWithDice, Dice
from gops_solver.players.apart.file_bot import FileBot
from gops_solver.players.apart.program_bot import ProgramBot
from gops_solver.players.array_bot import ArrayBot
from gops_solver.players.batch import Batch, batch_of_positions
from gops_solver.players.player import Mix, Player, mix_of
from gops_solver.players.seating import seated
from gops_solver.players.tables import FullTableBot
from gops_solver.players.watching import Reads, Watcher
from gops_solver.remedies import Command, Option, Phrase
from gops_solver.walk.groups import Floats
from gops_solver.walk.policies import equilibrium_reads
from gops_solver.walk.trial import Trial, play_batched_trial, play_trial, unsteady_batched_view, unsteady_view

_SEED = 0  # any would do: a bot whose answers depend on it is refused
_SAMPLED_MATCH = Phrase("use {0} without {1}", Command("match"), Option("exact"), python="use {0}")

_log = logging.getLogger(__name__)


class StudiedPlayer:
    """Use it in a `with` block, or `close` it, to end the process of a bot's file."""

    def __init__(self, player: Player, rules: Rules) -> None:
        if not (player.positional or player.is_user_code):
            raise InputError(
                f"{player.name} learns as it plays, so it has no fixed strategy to analyse.",
                Phrase("Measure it by playing games: {}.", _SAMPLED_MATCH),
            )
        self.player = player
        self.rules = rules
        self.tablebase = player.oracle.tablebase if player.oracle and not player.is_user_code else None
        """The table that gives its mixes in bulk, if it is the equilibrium."""
        self.remembers = False
        """Whether it keeps state within a game, and so is led through the earlier rounds before each question."""
        self._seat = ExitStack()
        self._watcher: Watcher | BotApart | None = None
        self._dice: Dice | None = None
        self._array_bot: ArrayBot | None = None
        self._bot = self._start()
        self._trial: Trial = []
        try:
            if player.is_user_code:
                self._try_out()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._seat.close()

    def reopen(self) -> None:
        """Start the bot again after `close`. What is known of it still holds."""
        reads = self.reads
        self._bot = self._start()
        if self._watcher:
            self._watcher.reads = reads

    @property
    def solved_for(self) -> Rules | None:
        """The rules of its table, if it has one with a mix for each position. Such a bot needs no watching."""
        if self.tablebase:
            return self.tablebase.rules
        return self._bot.table.rules if isinstance(self._bot, FullTableBot) else None

    @property
    def reads(self) -> Reads:
        """The most that it has looked at so far."""
        if self._watcher:
            return self._watcher.reads
        return equilibrium_reads(self.solved_for) if self.solved_for else Reads.THEIR_HAND

    @property
    def positional(self) -> bool:
        """Whether its mix has depended on the position alone so far."""
        return self.player.positional and not self.remembers and self.reads < Reads.HISTORY

    @property
    def takes_arrays(self) -> bool:
        """Whether `mixes_in_arrays` can ask it: it is batched, and in our own process."""
        return self._array_bot is not None

    @property
    def _is_batched(self) -> bool:
        return self.takes_arrays or (isinstance(self._bot, FileBot) and self._bot.batched)

    def clock(self) -> float:
        """Processor time so far, in this thread and in the bot's own process."""
        return time.thread_time() + (self._bot.seconds if isinstance(self._bot, BotApart) else 0)

    def mix(self, view: View) -> Mix:
        return self.mixes([view])[0]

    def mixes(self, views: Sequence[View]) -> list[Mix]:
        try:
            if self.remembers:
                return [self._answers(_views_up_to(view))[-1] for view in views]
            return self._answers(views)
        except InputError as error:
            is_bots_fault = self.player.is_user_code and type(error) is InputError
            if not is_bots_fault or self._is_batched:
                raise
            hint = "It was asked out of turn, so if it keeps state, that may be the cause"
            remedy = Phrase("{}: then measure it by playing games: {}.", hint, _SAMPLED_MATCH)
            raise InputError(error.message, remedy) from error

    def mixes_in_arrays(self, positions: Positions) -> Floats:
        assert isinstance(self._watcher, Watcher)
        batch = batch_of_positions(positions, self.rules, partial(self._watcher.note, self.rules))
        return self.mixes_of_batch(batch, positions.mine, lambda row: view_of(positions.at(row), self.rules))

    def mixes_of_batch(self, batch: Batch, hands: Ints, view_at: Callable[[int], View]) -> Floats:
        assert self._array_bot
        ask = partial(self._array_bot.mixes, batch, hands, view_at, self.player.name)
        return self._dice.call(ask) if self._dice else ask()

    def check_steady(self) -> None:
        """Refuse a bot whose answers have changed since its trial games, through state or dice of its own."""
        if self._is_batched:
            view = unsteady_batched_view(self._answers, self._trial)
            answer = "weights that depend on each row alone"
        else:
            view = unsteady_view(self.mix, self._trial)
            answer = "a dict of cards and weights that depends on the view alone"
        if view is not None:
            raise InputError(
                f"{self.player.name} gave two answers to one view ({_described(view)}), so it keeps state or draws "
                "its own random numbers.",
                Phrase("Have it return {}, or measure it by playing games: {}.", answer, _SAMPLED_MATCH),
            )

    def _start(self) -> Bot:
        (bot,) = self._seat.enter_context(seated([self.player], _SEED))
        if self.tablebase or isinstance(bot, FullTableBot):
            return bot
        if isinstance(bot, BotWithDice):
            self._dice = bot.dice
            bot = bot.bot
        if isinstance(bot, ArrayBot):
            self._array_bot = bot
        if isinstance(bot, BotApart):
            bot.watch()
            self._watcher = bot
        else:
            self._watcher = Watcher(bot)
        return self._watcher

    def _answers(self, views: Sequence[View]) -> list[Mix]:
        """A question to another process, or a change of dice, costs more than most bids. So many bids share one."""
        bot = _taking_from(self._watcher.bids, views) if self._watcher else self._bot
        mixes = (mix_of(bot, view, self.player.name) for view in views)
        return self._dice.call(lambda: list(mixes)) if self._dice else list(mixes)

    def _try_out(self) -> None:
        if self._is_batched:
            self._trial = play_batched_trial(self._answers, self.rules)
            self.check_steady()
            return
        self._trial = play_trial(lambda view: self._answers([view])[0], self.rules)
        if unsteady_view(self.mix, self._trial) is not None:
            self.remembers = True  # it may be steady when it is shown each game from its start
            self.check_steady()
        elif isinstance(self._bot, ProgramBot) and self._ignores_history():
            self._bot.reads = Reads.LEAD
            _log.warning(
                f"{self.player.name} gave the same answers without the history in {len(self._trial)} trial positions, "
                "so it is taken to go by the position alone."
            )

    def _ignores_history(self) -> bool:
        """A program cannot be watched. A copy is asked, since one that needs the history may crash without it."""
        with seated([self.player], _SEED) as (copy,):

            def ask(view: View) -> Mix:
                return mix_of(copy, replace(view, history=()), self.player.name)

            return unsteady_view(ask, self._trial) is None


def _taking_from(ask: Callable[[Sequence[View]], Iterator[Bid]], views: Sequence[View]) -> Bot:
    """A bot that is to be called once for each of these views, in turn. The first call asks about them all."""
    bids = None

    def bot(view: View) -> Bid:
        nonlocal bids
        bids = bids or ask(views)
        return next(bids)

    return bot


def _described(view: View) -> str:
    return moment_text(seen_rounds(view), view.showing) if view.rules.hidden_bids else str(view.position)


def _views_up_to(view: View) -> list[View]:
    """What that seat was shown in each round of the game so far, the view itself last."""
    if view.rules.hidden_bids:
        seen = seen_rounds(view)
        return [*(hidden_view(view.rules, seen[:number], played.prize) for number, played in enumerate(seen)), view]
    game = Game(view.rules, tuple(played.prize for played in view.history))
    earlier = []
    for played in view.history:
        earlier.append(game.view(0))
        game.play(played.bids)
    return [*earlier, view]

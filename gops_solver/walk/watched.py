"""A running bot of any kind, asked about many views or arrays at once and watched for what it looks at."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Self

from gops_solver.game.arrays import Ints, Positions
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
from gops_solver.walk.groups import Floats
from gops_solver.walk.policies import equilibrium_reads

_SEED = 0  # any would do: a bot whose answers depend on it is refused


class WatchedPlayer:
    """Use it in a `with` block, or `close` it, to end the process of a bot's file."""

    def __init__(self, player: Player, rules: Rules) -> None:
        self.player = player
        self.rules = rules
        self.tablebase = player.oracle.tablebase if player.oracle and not player.is_user_code else None
        """The table that gives its mixes in bulk, if it is the equilibrium."""
        self._seat = ExitStack()
        self._watcher: Watcher | BotApart | None = None
        self._dice: Dice | None = None
        self._array_bot: ArrayBot | None = None
        self._bot = self._start()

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
        self.take_to_read(reads)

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

    def take_to_read(self, reads: Reads) -> None:
        if self._watcher:
            self._watcher.reads = reads

    @property
    def is_program(self) -> bool:
        """A program is sent the whole view, so what it reads can only be inferred from its answers."""
        return isinstance(self._bot, ProgramBot)

    @property
    def is_batched(self) -> bool:
        return self.takes_arrays or (isinstance(self._bot, FileBot) and self._bot.batched)

    @property
    def takes_arrays(self) -> bool:
        """Whether `mixes_in_arrays` can ask it: it is batched, and in our own process."""
        return self._array_bot is not None

    def clock(self) -> float:
        """Processor time so far, in this thread and in the bot's own process."""
        return time.thread_time() + (self._bot.seconds if isinstance(self._bot, BotApart) else 0)

    def answer(self, view: View) -> Mix:
        return self.answers([view])[0]

    def answers(self, views: Sequence[View]) -> list[Mix]:
        """A question to another process, or a change of dice, costs more than most bids. So many bids share one."""
        bot = _taking_from(self._watcher.bids, views) if self._watcher else self._bot
        mixes = (mix_of(bot, view, self.player.name) for view in views)
        return self._dice.call(lambda: list(mixes)) if self._dice else list(mixes)

    def mixes_in_arrays(self, positions: Positions) -> Floats:
        assert isinstance(self._watcher, Watcher)
        batch = batch_of_positions(positions, self.rules, partial(self._watcher.note, self.rules))
        return self.mixes_of_batch(batch, positions.mine, lambda row: view_of(positions.at(row), self.rules))

    def mixes_of_batch(self, batch: Batch, hands: Ints, view_at: Callable[[int], View]) -> Floats:
        assert self._array_bot
        ask = partial(self._array_bot.mixes, batch, hands, view_at, self.player.name)
        return self._dice.call(ask) if self._dice else ask()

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


def _taking_from(ask: Callable[[Sequence[View]], Iterator[Bid]], views: Sequence[View]) -> Bot:
    """A bot that is to be called once for each of these views, in turn. The first call asks about them all."""
    bids = None

    def bot(view: View) -> Bid:
        nonlocal bids
        bids = bids or ask(views)
        return next(bids)

    return bot

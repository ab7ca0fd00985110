"""A player under study: asked for its mix in positions of our choosing, and watched for what it looks at."""

import math
import time
from collections.abc import Sequence
from contextlib import ExitStack
from random import Random

from gops_solver.errors import InputError
from gops_solver.game.chance import deal
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.view import Bot, View
from gops_solver.players.apart.dice import BotWithDice, Dice
from gops_solver.players.apart.file_bot import FileBot
from gops_solver.players.player import Mix, Player, draw, mix_of
from gops_solver.players.seating import seated
from gops_solver.players.tables import FullTableBot
from gops_solver.players.watching import Reads, Watcher

_TRIAL_GAMES = 30
_SEED = 0  # a bot whose answers depend on it is refused
_PLAY_INSTEAD = "measure it by playing games: use `gops match` without --exact."


class Subject:
    """Use it in a `with` block, or `close` it, to end the process of a bot's file."""

    def __init__(self, player: Player, rules: Rules) -> None:
        if not (player.positional or player.foreign):
            raise InputError(
                f"{player.name} learns as it plays, so it has no fixed strategy to analyse. "
                "Measure it by playing games: use `gops match` without --exact."
            )
        self.player, self.rules = player, rules
        self.tablebase = player.oracle.tablebase if player.oracle and not player.foreign else None
        """The table that gives its mixes in bulk, if it is the equilibrium."""
        self.remembers = False
        """Whether it keeps state within a game, and so is led through the earlier rounds before each question."""
        self._seat = ExitStack()
        self._watcher: Watcher | FileBot | None = None
        self._dice: Dice | None = None
        self._bot = self._start()
        exported_for = self._bot.table.rules if isinstance(self._bot, FullTableBot) else None
        self.solved_for = self.tablebase.rules if self.tablebase else exported_for
        """The rules of its table, if it has one with a mix for each position. Such a bot needs no watching."""
        self._trial: list[tuple[View, Mix]] = []
        try:
            if player.foreign:
                self._try_out()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Subject":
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
    def reads(self) -> Reads:
        if self._watcher:
            return self._watcher.reads
        return Reads.LEAD if self.solved_for and self.solved_for.objective == "win" else Reads.TABLE

    @property
    def positional(self) -> bool:
        return self.player.positional and not self.remembers and self.reads < Reads.HISTORY

    def clock(self) -> float:
        """Processor time so far, in this thread and in the bot's own process."""
        return time.thread_time() + (self._bot.seconds if isinstance(self._bot, FileBot) else 0)

    def mix(self, view: View) -> Mix:
        return self.mixes([view])[0]

    def mixes(self, views: Sequence[View]) -> list[Mix]:
        try:
            if self.remembers:
                return [self._answers(_lead_up_to(view))[-1] for view in views]
            return self._answers(views)
        except InputError as error:
            if not self.player.foreign or type(error) is not InputError:
                raise
            raise InputError(
                f"{error} It was asked out of turn, so if it keeps state, that may be the cause: then {_PLAY_INSTEAD}"
            ) from error

    def check_steady(self) -> None:
        """State or dice of its own change a bot's answers."""
        if (view := self._unsteady_view()) is not None:
            raise InputError(
                f"{self.player.name} gave two answers to one view ({view.position}), so it keeps state or draws "
                "its own random numbers. Have it return a dict of cards and weights that depends on the view "
                f"alone, or {_PLAY_INSTEAD}"
            )

    def _start(self) -> Bot:
        (bot,) = self._seat.enter_context(seated([self.player], _SEED))
        if self.tablebase or isinstance(bot, FullTableBot):
            return bot
        if isinstance(bot, BotWithDice):
            self._dice = bot.dice
            bot = bot.bot
        if isinstance(bot, FileBot):
            bot.watch()
        self._watcher = bot if isinstance(bot, FileBot) else Watcher(bot)
        return self._watcher

    def _answers(self, views: Sequence[View]) -> list[Mix]:
        """A question to another process, or a change of dice, costs more than most bids. So many bids share one."""
        name = self.player.name
        if isinstance(self._bot, FileBot):
            bids = self._bot.bids(views)
            return [mix_of(lambda _: next(bids), view, name) for view in views]
        mixes = (mix_of(self._bot, view, name) for view in views)
        return self._dice.call(lambda: list(mixes)) if self._dice else list(mixes)

    def _try_out(self) -> None:
        self._trial = self._play_trial_games()
        if self._unsteady_view() is not None:
            self.remembers = True
            self.check_steady()

    def _play_trial_games(self) -> list[tuple[View, Mix]]:
        """These are real games, so a fault in them is the bot's own."""
        chance, answers = Random(0), []
        for number in range(_TRIAL_GAMES):
            game = Game(self.rules, deal(self.rules, chance))
            while not game.over:
                view = game.view(0)
                answers.append((view, mix := self._answers([view])[0]))
                # A plain habit in the later games draws out a bot that learns.
                reply = chance.choice(view.theirs) if number < _TRIAL_GAMES // 2 else view.theirs[0]
                game.play((draw(mix, chance), reply))
        return answers

    def _unsteady_view(self) -> View | None:
        """Ask again, out of turn, what it answered in the trial games. To fail now is to answer otherwise."""
        for view, mix in Random(0).sample(self._trial, len(self._trial)):
            try:
                again = self.mix(view)
            except InputError as error:
                if type(error) is not InputError:
                    raise  # about a table, not about the bot
                return view
            if not all(math.isclose(mix.get(card, 0), again.get(card, 0), abs_tol=1e-12) for card in view.mine):
                return view
        return None


def _lead_up_to(view: View) -> list[View]:
    """What that seat was shown in each round of the game so far, the view itself last."""
    game = Game(view.rules, tuple(played.prize for played in view.history))
    views = []
    for played in view.history:
        views.append(game.view(0))
        game.play(played.bids)
    return [*views, view]

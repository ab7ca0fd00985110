"""A player under study: asked for its mix in positions of our choosing, once trial games show that it has one."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from gops_solver.game.hidden_history import moment_text
from gops_solver.game.hidden_view import hidden_view, seen_rounds
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.players.player import Mix, Player
from gops_solver.players.watching import Reads
from gops_solver.support.errors import InputError, printable
from gops_solver.support.remedies import Command, Option, Phrase
from gops_solver.walk.trial import Trial, play_batched_trial, play_trial, unsteady_batched_view, unsteady_view
from gops_solver.walk.watched import WatchedPlayer

_SAMPLED_MATCH = Phrase("use {0} without {1}", Command("match"), Option("exact"), python="use {0}")
_CONFIRMING_GAMES = 2000

_log = logging.getLogger(__name__)


class StudiedPlayer(WatchedPlayer):
    def __init__(self, player: Player, rules: Rules) -> None:
        if not (player.positional or player.is_user_code):
            raise InputError(
                f"{player.name} learns as it plays, so it has no fixed strategy to analyse.",
                Phrase("Measure it by playing games: {}.", _SAMPLED_MATCH),
            )
        super().__init__(player, rules)
        self.remembers = False
        """Whether it keeps state within a game, and so is led through the earlier rounds before each question."""
        self.assumes_no_history = False
        """Whether an exact result was given for it, although it is a program, which may read the history unseen."""
        self._trial: Trial = []
        try:
            if player.is_user_code:
                self._try_out()
        except BaseException:
            self.close()
            raise

    @property
    def positional(self) -> bool:
        """Whether its mix has depended on the position alone so far."""
        return self.player.positional and not self.remembers and self.reads < Reads.HISTORY

    def mix(self, view: View) -> Mix:
        return self.mixes([view])[0]

    def mixes(self, views: Sequence[View]) -> list[Mix]:
        try:
            if self.remembers:
                return [self.answers(_views_up_to(view))[-1] for view in views]
            return self.answers(views)
        except InputError as error:
            is_bots_fault = self.player.is_user_code and type(error) is InputError
            if not is_bots_fault or self.is_batched:
                raise
            hint = "It was asked out of turn, so if it keeps state, that may be the cause"
            remedy = Phrase("{}: then measure it by playing games: {}.", hint, _SAMPLED_MATCH)
            raise InputError(error.message, remedy) from error

    def check_steady(self) -> None:
        """Refuse a bot whose answers have changed since its trial games, through state or dice of its own."""
        if self.is_batched:
            view = unsteady_batched_view(self.answers, self._trial)
            answer = "weights that depend on each row alone"
        elif self.is_program:
            view = unsteady_view(self.mix, self._trial)
            answer = "its whole mix, such as 2:0.25 4:0.75, and not a card drawn from it"
        else:
            view = unsteady_view(self.mix, self._trial)
            answer = "a dict of cards and weights that depends on the view alone"
        if view is not None:
            raise InputError(
                f"{self.player.name} gave two answers to one view ({_described(view)}), so it keeps state or draws "
                "its own random numbers.",
                Phrase("Have it return {}, or measure it by playing games: {}.", answer, _SAMPLED_MATCH),
            )

    def confirm_positional(self) -> None:
        """Before an exact result is given for a program, many more games must show no sign of the history.

        They come after the walk, since a program that is too slow for the walk is too slow for them.
        """
        if not self.is_program or self.assumes_no_history:
            return
        trial = play_trial(cache(self.mix), self.rules, _CONFIRMING_GAMES)
        if not self._ignores_history(trial):
            self.take_to_read(Reads.HISTORY)
            return
        self.assumes_no_history = True
        _log.warning(
            f"The result is exact only if {printable(self.player.name)} ignores the history, which cannot be seen "
            f"from outside. In {_CONFIRMING_GAMES:,} trial games it gave the same answers without it."
        )

    def _try_out(self) -> None:
        if self.is_batched:
            self._trial = play_batched_trial(self.answers, self.rules)
            self.check_steady()
            return
        self._trial = play_trial(self.answer, self.rules)
        if unsteady_view(self.mix, self._trial) is not None:
            self.remembers = True  # it may be steady when it is shown each game from its start
            self.check_steady()
        elif self.is_program and self._ignores_history(self._trial):
            self.take_to_read(Reads.LEAD)

    def _ignores_history(self, trial: Trial) -> bool:
        """A copy is asked, since a program that needs the history may crash without it."""
        with WatchedPlayer(self.player, self.rules) as copy:
            ask = cache(copy.answer)
            return unsteady_view(lambda view: ask(replace(view, history=())), trial) is None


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

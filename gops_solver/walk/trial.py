"""Trial games, which show whether a user's bot gives the same answer whenever it is asked the same thing."""

import math
from collections.abc import Callable, Sequence
from random import Random

from gops_solver.game.chance import deal
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.players.player import Mix, draw
from gops_solver.support.errors import InputError

_GAMES = 30
_SAME_PROBABILITY = 1e-12
_SAME_IN_A_BATCH = 1e-4  # a network in single precision rounds a row differently in another batch

AskMany = Callable[[Sequence[View]], list[Mix]]
Trial = list[tuple[View, Mix]]
"""Each question of the trial games, with its answer."""


def play_trial(ask: Callable[[View], Mix], rules: Rules, games: int = _GAMES) -> Trial:
    """These are real games, asked in turn, so a fault in them is the bot's own."""
    chance = Random(0)
    trial = []
    for number in range(games):
        has_habit = number >= games // 2  # a plain habit in the later games draws out a bot that learns
        game = Game(rules, deal(rules, chance))
        while not game.over:
            view = game.view(0)
            mix = ask(view)
            trial.append((view, mix))
            theirs = game.hands[1]
            reply = theirs[0] if has_habit else chance.choice(theirs)
            game.play((draw(mix, chance), reply))
    return trial


def unsteady_view(ask: Callable[[View], Mix], trial: Trial) -> View | None:
    """Ask the trial's questions again, out of turn, and give the first that now has another answer or fails."""
    for view, mix in Random(0).sample(trial, len(trial)):
        try:
            again = ask(view)
        except InputError as error:
            if type(error) is not InputError:
                raise  # it is about a table, not about the bot
            return view
        if not _same(mix, again, _SAME_PROBABILITY):
            return view
    return None


def play_batched_trial(ask: AskMany, rules: Rules) -> Trial:
    """The games side by side, for a batched bot, which cannot tell whose turn a row is."""
    chance = Random(0)
    games = [Game(rules, deal(rules, chance)) for _ in range(_GAMES)]
    trial = []
    for _ in rules.deck:
        views = [game.view(0) for game in games]
        for game, view, mix in zip(games, views, ask(views), strict=True):
            trial.append((view, mix))
            game.play((draw(mix, chance), chance.choice(game.view(1).mine)))
    return trial


def unsteady_batched_view(ask: AskMany, trial: Trial) -> View | None:
    """Ask the trial's questions again, in one batch in another order, and give the first with another answer."""
    shuffled = Random(0).sample(trial, len(trial))
    answers = ask([view for view, _ in shuffled])
    for (view, mix), again in zip(shuffled, answers, strict=True):
        if not _same(mix, again, _SAME_IN_A_BATCH):
            return view
    return None


def _same(one: Mix, other: Mix, tolerance: float) -> bool:
    return all(math.isclose(one.get(card, 0), other.get(card, 0), abs_tol=tolerance) for card in one | other)

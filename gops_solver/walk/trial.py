"""Trial games, which show whether a user's bot gives the same answer whenever it is asked the same thing."""

import math
from collections.abc import Callable
from random import Random

from gops_solver.errors import InputError
from gops_solver.game.chance import deal
from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules
from gops_solver.game.view import View
from gops_solver.players.player import Mix, draw

_GAMES = 30
_SAME_PROBABILITY = 1e-12

Trial = list[tuple[View, Mix]]
"""Each question of the trial games, with its answer."""


def play_trial(ask: Callable[[View], Mix], rules: Rules) -> Trial:
    """These are real games, asked in turn, so a fault in them is the bot's own."""
    chance = Random(0)
    trial = []
    for number in range(_GAMES):
        has_habit = number >= _GAMES // 2  # a plain habit in the later games draws out a bot that learns
        game = Game(rules, deal(rules, chance))
        while not game.over:
            view = game.view(0)
            mix = ask(view)
            trial.append((view, mix))
            reply = view.theirs[0] if has_habit else chance.choice(view.theirs)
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
        if not all(math.isclose(mix.get(card, 0), again.get(card, 0), abs_tol=_SAME_PROBABILITY) for card in view.mine):
            return view
    return None

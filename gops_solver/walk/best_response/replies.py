"""The replies that stand in for the exact one, and the games that measure them."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from random import Random

from gops_solver.errors import InputError
from gops_solver.game.chance import deal
from gops_solver.game.referee import Game
from gops_solver.game.scoring import payoff
from gops_solver.game.view import View, bare_view
from gops_solver.players.player import draw
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.best_response.lookahead import edges, expected_swing, planned_bid, searched_bid, their_mix
from gops_solver.walk.studied import Subject

_SEARCHED_ROUNDS = 3
_SEARCHED_DECK = 4
_PILOT_GAMES = 100


Reply = Callable[[View], int]


def planner(subject: Subject) -> Reply:
    """The reply that needs no table: a plan for the prizes left, and a full search of the last rounds."""

    def bid(view: View) -> int:
        if len(view.mine) <= _SEARCHED_ROUNDS or view.rules.cards <= _SEARCHED_DECK:
            return searched_bid(view, subject)[1]
        return planned_bid(view, subject)

    return _by_position(bid, subject)


def strongest_reply(subject: Subject, tablebase: Tablebase | None) -> Reply:
    """With a table there is a second reply, which takes every slip and risks nothing. Pilot games choose."""
    planned = planner(subject)
    if tablebase is None:
        return planned

    def by_table(view: View) -> int:
        if len(view.mine) <= _SEARCHED_ROUNDS:
            return planned(view)
        gains = edges(tablebase.strategy(view.position), their_mix(view, subject, view.showing))
        return max(gains, key=gains.__getitem__)

    def pilot(reply: Reply) -> float:
        return sum(sample_game(reply, subject, tablebase, Random(f"pilot {game}")) for game in range(_PILOT_GAMES))

    return max(planned, _by_position(by_table, subject), key=pilot)


def _by_position(reply: Reply, subject: Subject) -> Reply:
    """The reply with a memo. It leaves the history unread unless the subject needs it, and so stays positional."""
    remembered = lru_cache(4096)(reply)

    def bid(view: View) -> int:
        if subject.positional:
            bare = bare_view(view.rules, view.mine, view.theirs, view.prizes, view.showing, view.lead, view.pot)
            with suppress(InputError):  # unless the missing history was its cause, the error comes again below
                card = remembered(bare)
                if subject.positional:
                    return card
        return remembered(view)

    return bid


def sample_game(reply: Reply, subject: Subject, tablebase: Tablebase | None, chance: Random) -> float:
    """Play a game. The figure has the same mean as the reply's result, with what luck can be taken out."""
    rules, gained = subject.rules, 0.0
    game = Game(rules, deal(rules, chance))
    while not game.over:
        bid, mix = reply(view := game.view(0)), subject.mix(game.view(1))
        gained += edges(tablebase.strategy(view.position), mix)[bid] if tablebase else expected_swing(view, bid, mix)
        game.play((bid, draw(mix, chance)))
    return gained if tablebase or rules.objective == "points" else payoff(rules, game.scores[0] - game.scores[1])

"""The replies that stand in for the exact best response, and the games that measure them."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from random import Random

from gops_solver.game.chance import deal
from gops_solver.game.referee import Game
from gops_solver.game.scoring import lead_counts, payoff
from gops_solver.game.view import View, bare_view
from gops_solver.players.player import draw
from gops_solver.support.errors import InputError
from gops_solver.support.progress import Progress
from gops_solver.tablebase.probe import Tablebase
from gops_solver.walk.best_response.lookahead import (
    expected_swing,
    gains_over_value,
    planned_bid,
    searched_bid,
    their_mix,
)
from gops_solver.walk.studied import StudiedPlayer

_SEARCHED_ROUNDS = 3
_SEARCHED_DECK = 4
_PILOT_GAMES = 100
_REMEMBERED_BIDS = 4096

Reply = Callable[[View], int]


def planning_reply(studied: StudiedPlayer) -> Reply:
    """The reply that needs no table: a plan for the prizes left, and a full search of the last rounds."""

    def bid(view: View) -> int:
        if len(view.mine) <= _SEARCHED_ROUNDS or view.rules.cards <= _SEARCHED_DECK:
            return searched_bid(view, studied)
        return planned_bid(view, studied)

    return _remembering(bid, studied)


def strongest_reply(studied: StudiedPlayer, tablebase: Tablebase | None, progress: Progress) -> Reply:
    """With a table there is a second reply, which takes every slip and risks nothing. Pilot games choose."""
    planning = planning_reply(studied)
    if tablebase is None:
        return planning

    def by_table(view: View) -> int:
        if len(view.mine) <= _SEARCHED_ROUNDS:
            return planning(view)
        gains = gains_over_value(tablebase.strategy(view.position), their_mix(view, studied))
        return max(gains, key=gains.__getitem__)

    def pilot_gain(reply: Reply) -> float:
        gains = []
        for game in range(_PILOT_GAMES):
            progress(0, 0)
            gains.append(sample_game(reply, studied, tablebase, Random(f"pilot {game}")))
        return sum(gains)

    return max(planning, _remembering(by_table, studied), key=pilot_gain)


def _remembering(reply: Reply, studied: StudiedPlayer) -> Reply:
    """The reply with a memo. It leaves the history unread unless the player needs it, and so stays positional."""
    remembered = lru_cache(_REMEMBERED_BIDS)(reply)

    def bid(view: View) -> int:
        if studied.positional:
            bare = bare_view(view.rules, view.mine, view.theirs, view.prizes, view.showing, view.lead, view.pot)
            with suppress(InputError):  # unless the missing history was its cause, the error comes again below
                card = remembered(bare)
                if studied.positional:  # it may have read the history just now
                    return card
        return remembered(view)

    return bid


def sample_game(reply: Reply, studied: StudiedPlayer, tablebase: Tablebase | None, chance: Random) -> float:
    """Play a game. The figure has the same mean as the reply's payoff, with what luck can be taken out."""
    rules = studied.rules
    game = Game(rules, deal(rules, chance))
    gained = 0.0
    while not game.over:
        view = game.view(0)
        bid = reply(view)
        mix = studied.mix(game.view(1))
        if tablebase:
            gained += gains_over_value(tablebase.strategy(view.position), mix)[bid]
        else:
            gained += expected_swing(view, bid, mix)
        game.play((bid, draw(mix, chance)))
    if lead_counts(rules) and not tablebase:  # swings do not add up to such a payoff
        return payoff(rules, game.scores[0] - game.scores[1])
    return gained

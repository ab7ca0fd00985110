"""The best response to a known player.

subject   asks the player for its mixes, and notices what it reads
sweep     finds every position that can be reached (with groups, kernels and budget)
exact     works back through those positions
replies   stands in where that is out of reach (with lookahead)
responder plays the one or the other
"""

from gops_solver.game.rules import Rules
from gops_solver.players.best_response.responder import Responder
from gops_solver.players.player import Player
from gops_solver.players.registry import BEST_RESPONSE, PlayerSpec, load_player
from gops_solver.tablebase.cache import CachePath


def best_response(player: PlayerSpec, rules: Rules = Rules(), cache: CachePath = None) -> Player:
    """The player that gains most against `player`, worked out when it first plays.

    It is exact where `exploit` is. Elsewhere it is the reply that gives the sampled lower bound.
    """
    target = load_player(player, rules, cache)
    responder = Responder(target, rules, cache)
    return Player(
        BEST_RESPONSE + target.name,
        responder.start,
        target.positional,
        target.foreign,
        seat=responder.seat,
        path=target.path,
        target=target,
    )

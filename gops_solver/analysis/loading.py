"""Loading any player that a user can name. A best response is built on the walk, which `players/` cannot import."""

import os

from gops_solver.game.referee import check_seats
from gops_solver.game.rules import Rules, check_rules
from gops_solver.players.player import Player
from gops_solver.players.registry import BEST_RESPONSE, PlayerSpec, check_duel, load_plain_player, split_responses
from gops_solver.players.user.process import Limits
from gops_solver.support.errors import InputError
from gops_solver.tablebase.cache import CachePath

MAX_RESPONSES = 50  # each one is a dozen calls deeper, and Python allows a thousand


def load_player(
    spec: PlayerSpec,
    rules: Rules,
    cache: CachePath = None,
    *,
    seats: int = 2,
    limits: Limits | None = None,
    positional: bool = False,
) -> Player:
    """Any kind of player, for a game of `seats` players. `positional` declares a program so."""
    limits = limits or Limits()
    check_rules(rules)
    check_seats(seats, rules)
    text = os.fspath(spec).strip() if isinstance(spec, str | os.PathLike) else ""
    responses, target = split_responses(text)
    if not responses:
        return load_plain_player(spec, rules, cache, seats, limits, positional)
    check_duel(text, seats)
    if responses > MAX_RESPONSES:
        raise InputError(f"{BEST_RESPONSE} is repeated more than {MAX_RESPONSES} times. Repeat it less often.")
    player = load_plain_player(target, rules, cache, seats, limits, positional)
    for _ in range(responses):
        player = best_response(player, rules, cache)
    return player


def best_response(
    player: PlayerSpec, rules: Rules = Rules(), cache: CachePath = None, *, positional: bool = False
) -> Player:
    """The player that gains most against `player`, worked out when it first plays.

    It is exact where `exploit` is. Elsewhere it is the reply that gives the sampled lower bound.
    """
    target = load_player(player, rules, cache, positional=positional)
    if rules.hidden_bids:
        from gops_solver.walk.hidden import hidden_responder

        return hidden_responder(target, rules)
    from gops_solver.walk.responder import responder_to  # Numba is slow to import

    return responder_to(target, rules, cache)

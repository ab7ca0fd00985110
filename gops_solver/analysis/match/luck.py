"""The luck-adjusted result: the same mean as the final score, with much less noise.

A game's solved value starts at 0 and ends at its result. Each step between is either what the two mixes gain on
average against the solved values, or a turn of chance (the next prize, the draw from a mix) whose mean is 0.
Adding up only the gains leaves the mean as it is.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from gops_solver.game.referee import Game
from gops_solver.game.rules import Rules, solved_as
from gops_solver.players.player import Mix, Player
from gops_solver.support.errors import GopsError
from gops_solver.tablebase.cache import CachePath, tables_in

Judge = Callable[[Game, Sequence[Mix]], float]
"""What the first player gains on average in the round that is about to be played."""


def consulting_seat(players: Sequence[Player], rules: Rules) -> int | None:
    """A seat whose player looks up every position in the table for these rules anyway."""
    return next((seat for seat, player in enumerate(players) if player.oracle and player.oracle.rules == rules), None)


def table_at_hand(rules: Rules, cache: Path) -> bool:
    """Whether a sound table is stored. Numba is imported only if the cache holds one that may serve."""
    wanted = solved_as(rules)

    def may_serve(stored: Rules) -> bool:
        return stored.cards >= wanted.cards and replace(stored, cards=wanted.cards) == wanted

    try:
        if not any(map(may_serve, tables_in(cache).values())):
            return False
        from gops_solver.tablebase.probe import Tablebase

        return Tablebase(rules, cache).stored
    except (GopsError, OSError):
        return False  # nobody asked for the table, so its faults must not stop the games


def luck_judge(players: Sequence[Player], rules: Rules, cache: CachePath) -> Judge:
    from gops_solver.players.oracle import Oracle

    # A player that consults the table has just asked the same question, and its oracle remembers the answer.
    seat = consulting_seat(players, rules) or 0
    oracle = players[seat].oracle
    if oracle is None or oracle.rules != rules:
        oracle = Oracle(rules, cache)
    oracle.tablebase.require()

    def judge(game: Game, mixes: Sequence[Mix]) -> float:
        if len(game.prizes) == 1:
            return 0.0
        view = game.view(seat)
        strategy = oracle.strategy(view)
        mine = [mixes[seat].get(card, 0.0) for card in view.mine]
        theirs = [mixes[1 - seat].get(card, 0.0) for card in view.theirs]
        gain = float(strategy.matrix.dot(theirs).dot(mine)) - strategy.value
        return -gain if seat else gain

    return judge

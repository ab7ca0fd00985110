"""The end of a game, which needs no table."""

from gops_solver.game.rules import Rules

QUICK_ENDGAME = 7  # cards a hand: such a position is solved at once


def first_quick_round(rules: Rules) -> int:
    """From this round on, every position is answered at once."""
    return max(rules.cards - QUICK_ENDGAME + 1, 1)

"""Advice for a game that is lost against best play. Any mix is an equilibrium there, even one that cannot win."""

from typing import TYPE_CHECKING

from gops_solver.game.rules import Rules
from gops_solver.game.scoring import lead_counts

if TYPE_CHECKING:
    from gops_solver.approximate.answers import Answer

_LOST = -1 + 1e-6  # clear of any error bound


def last_hope(answer: "Answer", rules: Rules) -> int | None:
    """The bid that does best against a random reply. None unless the game is lost, and they can still slip."""
    if not lead_counts(rules) or answer.source == "approximate" or answer.value > _LOST:
        return None
    against_a_random_reply = answer.matrix.mean(axis=1)
    if against_a_random_reply.max() <= _LOST:
        return None
    return answer.position.mine[int(against_a_random_reply.argmax())]

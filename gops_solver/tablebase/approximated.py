"""What the shipped approximation covers. It is known here so that a refusal to solve can offer it."""

from gops_solver.game.position import Position
from gops_solver.game.rules import Rules, solved_as
from gops_solver.game.scoring import lead_counts
from gops_solver.support.remedies import Phrase
from gops_solver.tablebase.real_positions import is_real, nearest_real

APPROXIMATED = tuple(Rules(objective=aim, ties=ties) for aim in ("points", "win") for ties in ("split", "carry"))

HAND_SIZES = range(9, 13)
"""Of the positions that a model answers. The first move is shipped exactly, and smaller hands are solved at once."""


def has_model(rules: Rules) -> bool:
    return solved_as(rules) in APPROXIMATED


def is_modelled(position: Position, rules: Rules) -> bool:
    return has_model(rules) and len(position.prizes) in HAND_SIZES and is_real(position, rules)


def why_unreal(position: Position, rules: Rules) -> str | None:
    """For an early position of an approximated game that no real game comes to. Nothing for any other."""
    if not has_model(rules) or len(position.prizes) < min(HAND_SIZES):
        return None
    nearest = nearest_real(position, rules)
    if nearest == position:
        return None
    stakes = [f"a lead of {nearest.lead}"] if lead_counts(rules) else []
    if nearest.pot or position.pot:
        stakes.append(f"a pot of {nearest.pot}")
    return (
        "No real game comes to this lead and pot with these cards, so nothing approximates it. "
        f"The nearest has {' and '.join(stakes)}."
    )


def with_offer(remedy: str, way_to_ask: object) -> Phrase:
    offer = "{0} Or use {1}, which needs no table and is close, but not exact."
    return Phrase(offer, remedy, way_to_ask, page="{0}")

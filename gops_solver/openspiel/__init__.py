"""A bridge to OpenSpiel's `goofspiel`: our players as its policies, and its policies as our players."""

from gops_solver.openspiel.games import rules_of
from gops_solver.openspiel.players import MissingOpenSpiel as MissingOpenSpiel
from gops_solver.openspiel.players import from_policy, nash_conv, to_policy

__all__ = ["from_policy", "nash_conv", "rules_of", "to_policy"]

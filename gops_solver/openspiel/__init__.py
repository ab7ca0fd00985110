"""A bridge to OpenSpiel's `goofspiel`: our players as its policies, and its policies as our players."""

from gops_solver.openspiel.as_player import from_policy, nash_conv
from gops_solver.openspiel.as_policy import to_policy
from gops_solver.openspiel.extra import MissingOpenSpiel as MissingOpenSpiel
from gops_solver.openspiel.parameters import rules_of

__all__ = ["from_policy", "nash_conv", "rules_of", "to_policy"]

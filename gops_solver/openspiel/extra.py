"""OpenSpiel itself, which is an optional extra."""

from gops_solver.support.errors import GopsError


class MissingOpenSpiel(GopsError, ImportError):
    pass


try:
    import pyspiel
    from open_spiel.python.policy import Policy
except ImportError as error:
    raise MissingOpenSpiel('OpenSpiel is not installed. In the checkout, run: pip install ".[openspiel]"') from error

__all__ = ["MissingOpenSpiel", "Policy", "pyspiel"]

"""The errors that the package raises on purpose. Each message names the cause and the remedy."""

from typing import Self

from gops_solver.support.remedies import Phrase


class GopsError(Exception):
    """Something failed that is not the caller's mistake: a damaged table, a full disk, a lost worker."""

    def __init__(self, cause: str = "", remedy: str = "") -> None:
        """A remedy that names an option or a command is a `Phrase`. Plain advice may simply follow the cause."""
        self.cause = cause
        self.remedy = remedy
        self.message = Phrase("{} {}", cause, remedy) if remedy else cause
        super().__init__(self.message)

    def within(self, context: str) -> Self:
        """The same error with its place, such as "Line 3: ", put before the cause."""
        return type(self)(Phrase("{}{}", context, self.cause), self.remedy)


class InputError(GopsError, ValueError):
    """The caller asked for something impossible, or past a stated limit."""


class NotSolved(InputError):
    """The answer needs more work than is started unasked. The message says what to run."""


class DamagedTable(GopsError):
    """A stored table failed a check, so its values were not used."""


class Cancelled(GopsError):
    """A solve was stopped on request. What it has stored is kept."""


def quoted(text: object, limit: int = 60) -> str:
    """A user's text for a message: shortened, with control characters escaped."""
    shown = repr(text)
    return shown if len(shown) <= limit else shown[: limit - 3] + "..."


def printable(name: str) -> str:
    """A name with its control characters spelt out, so that it can neither steer the terminal nor forge a line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)

"""What the server takes on, and how it says no. docs/web.md states the same figures."""

from typing import Any

from gops_solver import InputError

MAX_CARDS = 15  # as in Hols der Geier; for more, even the estimate of a solve can take half a minute
MAX_UPLOAD_BYTES = 1_000_000
MAX_GAMES = 200
MAX_WAITING = 32
MAX_FAULTS_LISTED = 5  # of an upload's games
MAX_COMPARED_GAMES = 200  # the latest of a file, for a player's habits

REQUEST_SECONDS = 5.0
"""A request solves what is missing only if that is estimated to take no longer."""
DEADLINE_SECONDS = 30.0
"""And it is stopped after this long, whatever the estimate was."""
SOLVE_SECONDS = 4 * 3600.0
"""The longest estimate for which the button starts a solve."""


class Refusal(InputError):
    """A request that is turned down with its own HTTP status. `details` go into the answer beside the message."""

    def __init__(self, status: int, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.details = details

    @classmethod
    def of(cls, error: InputError) -> "Refusal":
        return error if isinstance(error, cls) else cls(400, "bad-input", error.message)

"""The solve that the page's button starts: what it would take, and the one that runs in the background."""

import secrets
import threading
import time
from pathlib import Path
from typing import Any, Literal

import gops_solver as gops
from gops_solver.frontend import Command, Phrase, duration_text, size_text
from gops_solver.web import limits
from gops_solver.web.engine import is_stored
from gops_solver.web.wording import worded

_SHARE_TO_TELL_PACE = 0.02  # the first layers say little about it


def written_prospect(tablebase: "gops.Tablebase", cache: Path) -> dict[str, Any]:
    """Whether the table is stored; if not, the estimate for solving it, and any obstacle to doing that from here."""
    rules = tablebase.rules
    stored = is_stored(tablebase)
    found = gops.Prospect() if stored else gops.prospect(rules, cache)
    obstacle = found.obstacle
    if found.estimate and found.estimate.seconds > limits.SOLVE_SECONDS:
        longest = duration_text(limits.SOLVE_SECONDS)
        too_long = "The page starts no solve of more than {}. Run {} in a terminal."
        obstacle = obstacle or Phrase(too_long, longest, Command("solve", rules))
    return {
        "table": gops.table_name(rules),
        "stored": stored,
        "progress": found.share_finished,
        "estimate": _written_estimate(found.estimate) if found.estimate else None,
        "obstacle": obstacle and worded(obstacle),
    }


def _written_estimate(needs: "gops.Estimate") -> dict[str, Any]:
    text = (
        f"about {duration_text(needs.seconds)}, {size_text(needs.disk_bytes)} of disk "
        f"and up to {size_text(needs.memory_bytes)} of memory"
    )
    return vars(needs) | {"text": text}


class Solve:
    """Starts at once, on a thread of its own. Shards are written whole, so the server may stop at any moment."""

    def __init__(self, rules: gops.Rules, cache: Path, finished_before: float) -> None:
        self.rules = rules
        self._id = secrets.token_hex(8)
        self._finished_before = finished_before
        self.state: Literal["running", "done", "cancelled", "failed"] = "running"
        self._share = 0.0  # of the work that was left
        self._began = time.monotonic()
        self._error: str | None = None
        self._cache = cache
        self._left_no_table = False
        self._cancelled = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()

    def notice_table(self) -> None:
        """One that ended early is done after all, once a terminal or another server has finished its table."""
        if self._left_no_table and self.state != "done" and self._has_table():
            self._share = 1.0
            self._error = None
            self.state = "done"

    def _has_table(self) -> bool:
        return is_stored(gops.Tablebase(self.rules, self._cache))

    def document(self) -> dict[str, Any]:
        share = self._share
        spent = time.monotonic() - self._began
        foreseeable = self.state == "running" and share > _SHARE_TO_TELL_PACE
        return {
            "id": self._id,
            "table": gops.table_name(self.rules),
            "rules": gops.written_rules(self.rules),
            "state": self.state,
            "progress": share + (1 - share) * self._finished_before,
            "time_left": duration_text(spent * (1 - share) / share) if foreseeable else None,
            "error": self._error,
        }

    def _report(self, done: float, total: float) -> None:
        if self._cancelled.is_set():
            raise gops.Cancelled("The solve was stopped.")
        if total:
            self._share = done / total
        else:  # checking old shards, or waiting for another process
            self._began = time.monotonic()

    def _run(self) -> None:
        try:
            gops.solve(self.rules, self._cache, progress=self._report)
            self._share = 1.0
            self.state = "done"
        except gops.Cancelled:
            self.state = "cancelled"
        except Exception as error:  # whatever it is, the page must not show a bar that never moves
            self._error = worded(error) if isinstance(error, gops.GopsError) else f"The solve failed: {error!r}."
            self.state = "failed"
        self._left_no_table = not self._has_table()  # a damaged one that was to be mended may still be there

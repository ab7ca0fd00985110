"""The solve that the page's button starts: what it would take, and the one that runs in the background."""

import secrets
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import gops_solver as gops
from gops_solver.support.quantities import duration_text, size_text
from gops_solver.support.remedies import Command, Phrase
from gops_solver.tablebase.manifest import WHOLE
from gops_solver.web import limits
from gops_solver.web.engine import is_stored
from gops_solver.web.wording import worded

_SHARE_TO_TELL_PACE = 0.02  # the first layers say little about it


def prospect(tablebase: "gops.Tablebase", cache: Path) -> dict[str, Any]:
    """Whether the table is stored; if not, the estimate for solving it, and any obstacle to doing that from here."""
    from gops_solver.tablebase.estimate import how_to_fill, lack_of_disk, stored_keep, what_it_lacks

    rules = tablebase.rules
    found = {
        "table": gops.table_name(rules),
        "stored": is_stored(tablebase),
        "progress": 0.0,
        "estimate": None,
        "obstacle": None,
    }
    if found["stored"]:
        return found
    keep = stored_keep(rules, cache)
    if keep != WHOLE:
        trimmed = Phrase("{} {}", what_it_lacks(rules, keep), how_to_fill(rules, cache))
        return found | {"obstacle": worded(trimmed)}
    try:
        needs = gops.estimate(rules, cache)
    except gops.InputError as error:
        return found | {"obstacle": worded(error)}
    obstacle = lack_of_disk(needs.disk_bytes, cache)
    if needs.seconds > limits.SOLVE_SECONDS:
        longest = duration_text(limits.SOLVE_SECONDS)
        obstacle = Phrase(
            "The page starts no solve of more than {}. Run {} in a terminal.", longest, Command("solve", rules)
        )
    text = (
        f"about {duration_text(needs.seconds)}, {size_text(needs.disk_bytes)} of disk "
        f"and up to {size_text(needs.memory_bytes)} of memory"
    )
    return found | {
        "progress": _share_finished(rules, needs),
        "estimate": vars(needs) | {"text": text},
        "obstacle": obstacle and worded(obstacle),
    }


def _share_finished(rules: gops.Rules, needs: "gops.Estimate") -> float:
    """Of the whole solve's time, what earlier solves have left in the cache."""
    if needs.disk_bytes == needs.peak_disk_bytes:  # nothing is stored
        return 0.0
    with TemporaryDirectory(prefix="gops-") as empty_cache:
        from_nothing = gops.estimate(rules, empty_cache, jobs=needs.jobs)
    return 1 - needs.seconds / from_nothing.seconds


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

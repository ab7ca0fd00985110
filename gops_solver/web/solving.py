"""The solve that the page's button starts: what it would take, and the one that runs in the background."""

import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from gops_solver.errors import Cancelled, GopsError, InputError
from gops_solver.game.rules import Rules, as_options
from gops_solver.resources import duration_text, size_text
from gops_solver.tablebase.manifest import WHOLE, table_name
from gops_solver.web import limits
from gops_solver.web.engine import is_stored
from gops_solver.web.wording import worded

if TYPE_CHECKING:
    from gops_solver.tablebase.probe import Tablebase


def prospect(tablebase: "Tablebase", cache: Path) -> dict[str, Any]:
    """Whether the table is stored; if not, the estimate for solving it, and any obstacle to doing that from here."""
    from gops_solver.tablebase.estimate import estimate, lack_of_disk, stored_keep
    from gops_solver.tablebase.trimmed import how_to_fill, what_it_lacks

    rules = tablebase.rules
    found = {"table": table_name(rules), "stored": is_stored(tablebase), "estimate": None, "obstacle": None}
    if found["stored"]:
        return found
    if (keep := stored_keep(rules, cache)) != WHOLE:
        return found | {"obstacle": f"{what_it_lacks(rules, keep)} In a terminal, {how_to_fill(rules)}"}
    try:
        needs = estimate(rules, cache)
    except InputError as error:
        return found | {"obstacle": worded(error)}
    obstacle = lack_of_disk(needs.disk_bytes, cache)
    if needs.seconds > limits.SOLVE_SECONDS:
        obstacle = (
            f"The page starts no solve of more than {duration_text(limits.SOLVE_SECONDS)}. "
            f"Run `gops solve{as_options(rules)}` in a terminal."
        )
    text = (
        f"about {duration_text(needs.seconds)}, {size_text(needs.disk_bytes)} of disk "
        f"and up to {size_text(needs.memory_bytes)} of memory"
    )
    return found | {"estimate": vars(needs) | {"text": text}, "obstacle": obstacle}


class Solve:
    """Starts at once, on a thread of its own. Shards are written whole, so the server may stop at any moment."""

    def __init__(self, rules: Rules, cache: Path) -> None:
        self.rules = rules
        self.state: Literal["running", "done", "cancelled", "failed"] = "running"
        self._share, self._began, self._error = 0.0, time.monotonic(), ""
        self._cancelled = threading.Event()
        threading.Thread(target=self._run, args=(cache,), daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()

    def document(self) -> dict[str, Any]:
        share, spent = self._share, time.monotonic() - self._began
        foreseeable = self.state == "running" and share > 0.02  # the first layers say little about the pace
        return {
            "table": table_name(self.rules),
            "rules": vars(self.rules),
            "state": self.state,
            "progress": share,
            "time_left": duration_text(spent * (1 - share) / share) if foreseeable else None,
            "error": self._error or None,
        }

    def _report(self, done: float, total: float) -> None:
        if self._cancelled.is_set():
            raise Cancelled("The solve was stopped.")
        if total:
            self._share = done / total
        else:  # checking old shards, or waiting for another process
            self._began = time.monotonic()

    def _run(self, cache: Path) -> None:
        from gops_solver.tablebase.solve import solve

        try:
            solve(self.rules, cache, progress=self._report)
            self._share, self.state = 1.0, "done"
        except Cancelled:
            self.state = "cancelled"
        except Exception as error:  # whatever it is, the page must not show a bar that never moves
            self._error = worded(error) if isinstance(error, GopsError) else f"The solve failed: {error!r}."
            self.state = "failed"

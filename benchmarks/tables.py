"""Writing and loading a full table, in each format."""

import tempfile
import time
from pathlib import Path

from gops_solver import Rules, export
from gops_solver.formats.table_files import read_table

RULES = Rules(7)


def run(cache: Path) -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        export(Path(folder, "warm-up.csv"), "average", RULES, cache, games=2)  # solves and compiles
        for suffix in (".csv", ".jsonl", ".sqlite"):
            started = time.perf_counter()
            done = export(Path(folder, f"full{suffix}"), "full", RULES, cache)
            written = time.perf_counter()
            read_table(done.path, RULES)
            figures[f"full table of 7 cards, writing {suffix} (s)"] = written - started
            figures[f"full table of 7 cards, loading {suffix} (s)"] = time.perf_counter() - written
    return figures

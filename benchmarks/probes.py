"""Asking the stored 13-card table."""

import statistics
import subprocess
import time
from pathlib import Path

from real_games import as_columns, real_positions

import gops_solver as gops
from benchmarks.solving import GOPS


def run(cache: Path) -> dict[str, float]:
    tablebase = gops.Tablebase(cache=cache)
    positions = list(real_positions(gops.Rules(), 20_000))
    columns = as_columns(positions)
    figures = {}
    tablebase.probe(*columns[:, :13])
    for label in ("a batch of 260,000, with first checksums (positions/s)", "the same batch again (positions/s)"):
        began = time.perf_counter()
        tablebase.probe(*columns)
        figures[label] = len(positions) / (time.perf_counter() - began)

    began = time.perf_counter()
    for position in positions[:20_000]:
        tablebase.strategy(position)
    figures["one probe, mean (microseconds)"] = (time.perf_counter() - began) / 20_000 * 1e6

    seconds = []
    options = ["--mine", "2-13", "--theirs", "1-12", "--prizes", "2-13", "--showing", "9"]
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run([*GOPS, "strategy", *options, "--cache", cache], capture_output=True, check=True)
        seconds.append(time.perf_counter() - began)
    return figures | {"`gops strategy`, the whole process, median of 5 (s)": statistics.median(seconds)}

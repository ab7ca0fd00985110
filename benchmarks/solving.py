"""Whole solves, each from an empty cache and with its writes."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import plain_solver
import psutil

import gops_solver as gops
from benchmarks.versions import Version
from gops_solver.game.rules import has_pot
from gops_solver.support.machine import job_count
from gops_solver.tablebase.manifest import table_name

GOPS = sys.executable, "-m", "gops_solver"

_WARM_UP_CARDS = 8  # enough to compile every kernel that a larger deck uses


def solve_seconds(rules: gops.Rules, jobs: int | None = None) -> float:
    with tempfile.TemporaryDirectory() as cache:
        gops.solve(replace(rules, cards=_WARM_UP_CARDS), Path(cache, "compiling"))
        return gops.solve(rules, cache, jobs=jobs).seconds


def against_plain_recursion() -> dict[str, float]:
    deck = gops.Rules(5).deck
    began = time.perf_counter()
    plain_solver.value(("points", "split", "random"), deck, deck, deck, 0, 0)
    plain = time.perf_counter() - began
    ours = solve_seconds(gops.Rules(5))
    return {"5 cards, plain recursion over SciPy (s)": plain, "5 cards (s)": ours, "times as fast": plain / ours}


def fastest(works: list[Callable[[], float]], rounds: int) -> list[float]:
    """Each work's shortest time. They take turns, so that a slow spell of a shared machine falls on all alike."""
    by_round = [[work() for work in works] for _ in range(rounds)]
    return [min(times) for times in zip(*by_round, strict=True)]


def _yardstick_seconds(yardstick: Path, rules: gops.Rules) -> float:
    command = [sys.executable, yardstick, str(rules.cards), rules.objective, "--jobs", str(job_count(None))]
    began = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - began


def compare(
    decks: Sequence[gops.Rules], versions: list[Version], yardstick: Path | None, rounds: int
) -> dict[str, float]:
    """Whole processes. The first version is the one that the others are held against."""
    figures = {}
    for rules in decks:
        works = {version.name: version.seconds for version in versions}
        if yardstick and not has_pot(rules):
            works["the yardstick"] = partial(_yardstick_seconds, yardstick)
        for work in works.values():
            work(replace(rules, cards=_WARM_UP_CARDS))

        ours, *others = fastest([partial(work, rules) for work in works.values()], rounds)
        figures[f"{table_name(rules)} (s)"] = ours
        for name, seconds in zip(list(works)[1:], others, strict=True):
            figures[f"{table_name(rules)}, {name} (s)"] = seconds
            figures[f"{table_name(rules)}, times as fast as {name}"] = seconds / ours
    return figures


def thread_scaling(rounds: int) -> dict[str, float]:
    figures = {}
    counts = [2**power for power in range(job_count(None).bit_length())]
    for rules in gops.Rules(12), gops.Rules(10, "win"):
        one, *several = fastest([partial(solve_seconds, rules, jobs) for jobs in counts], rounds)
        figures[f"{table_name(rules)}, 1 thread (s)"] = one
        for jobs, seconds in zip(counts[1:], several, strict=True):
            figures[f"{table_name(rules)}, {jobs} threads, times as fast"] = one / seconds
    return figures


def variants() -> dict[str, float]:
    fixed = [gops.Rules(13, aim, order=order) for aim in ("points", "win") for order in ("ascending", "descending")]
    carry = [gops.Rules(11, ties="carry"), gops.Rules(9, "win", "carry")]
    return {f"{rules} (s)": solve_seconds(rules) for rules in fixed + carry}


def full_game() -> dict[str, float]:
    solve_seconds(gops.Rules(3))
    with tempfile.TemporaryDirectory() as cache:
        began = time.perf_counter()
        peak = 0
        process = psutil.Popen([*GOPS, "solve", "--cache", cache], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_info()
                peak = max(peak, memory.rss - getattr(memory, "shared", 0))
            time.sleep(0.05)
        assert process.returncode == 0
        return {
            "13 cards, points, the whole process (s)": time.perf_counter() - began,
            "peak memory beyond mapped files (GB)": peak / 1e9,
            "disk (GB)": gops.list_tables(cache)[0].disk_bytes / 1e9,
        }

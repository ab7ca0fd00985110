"""Whole solves, each from an empty cache and with its writes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import plain_solver
import psutil

import gops_solver as gops
from gops_solver.resources import job_count

GOPS = sys.executable, "-m", "gops_solver"


def solve_seconds(rules: gops.Rules, jobs: int | None = None) -> float:
    with tempfile.TemporaryDirectory() as cache:
        gops.solve(gops.Rules(7, rules.objective), Path(cache, "compiling"))
        return gops.solve(rules, cache, jobs=jobs).seconds


def compilation() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        figures = {}
        for at, label in enumerate(["first 6-card solve, compiling (s)", "second, from compiled code (s)"]):
            began, command = time.perf_counter(), [*GOPS, "solve", "--cards", "6", "--cache", f"{folder}/{at}"]
            subprocess.run(command, env=os.environ | {"NUMBA_CACHE_DIR": folder}, capture_output=True, check=True)
            figures[label] = time.perf_counter() - began
        return figures


def against_plain_recursion() -> dict[str, float]:
    deck, began = gops.Rules(5).deck, time.perf_counter()
    plain_solver.value(("points", "split", "random"), deck, deck, deck, 0, 0)
    plain, ours = time.perf_counter() - began, solve_seconds(gops.Rules(5))
    return {"5 cards, plain recursion over SciPy (s)": plain, "5 cards (s)": ours, "times as fast": plain / ours}


def _fastest(works: list[Callable[[], float]], rounds: int) -> list[float]:
    """Each work's shortest time. They take turns, so that a slow spell of a shared machine falls on all alike."""
    return [min(times) for times in zip(*([work() for work in works] for _ in range(rounds)), strict=True)]


def _yardstick_seconds(yardstick: Path, rules: gops.Rules) -> float:
    command = [sys.executable, yardstick, str(rules.cards), rules.objective, "--jobs", str(job_count(None))]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    return json.loads(report)["seconds"]


def against_yardstick(yardstick: Path | None, games: list[gops.Rules], rounds: int) -> dict[str, float]:
    figures = {}
    for rules in games:
        name, works = f"{rules.cards} cards, {rules.objective}", [partial(solve_seconds, rules)]
        if yardstick:
            works.append(partial(_yardstick_seconds, yardstick, rules))
        ours, *theirs = _fastest(works, rounds)
        figures[f"{name} (s)"] = ours
        if theirs:
            figures |= {f"{name}, yardstick (s)": theirs[0], f"{name}, times as fast": theirs[0] / ours}
    return figures


def thread_scaling(rounds: int) -> dict[str, float]:
    figures, counts = {}, [2**power for power in range(job_count(None).bit_length())]
    for rules in gops.Rules(12), gops.Rules(10, "win"):
        name = f"{rules.cards} cards, {rules.objective}"
        one, *several = _fastest([partial(solve_seconds, rules, jobs) for jobs in counts], rounds)
        figures[f"{name}, 1 thread (s)"] = one
        for jobs, seconds in zip(counts[1:], several, strict=True):
            figures[f"{name}, {jobs} threads, times as fast"] = one / seconds
    return figures


def variants() -> dict[str, float]:
    fixed = [gops.Rules(13, aim, order=order) for aim in ("points", "win") for order in ("ascending", "descending")]
    carry = [gops.Rules(11, ties="carry"), gops.Rules(9, "win", "carry")]
    return {f"{rules} (s)": solve_seconds(rules) for rules in fixed + carry}


def full_game() -> dict[str, float]:
    solve_seconds(gops.Rules(3))
    with tempfile.TemporaryDirectory() as cache:
        began, peak = time.perf_counter(), 0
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

"""Solves with hidden bids, each in a process of its own and from an empty cache, and OpenSpiel's CFR+ beside them."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

import gops_solver as gops
from gops_solver.game.rules import Order
from gops_solver.support.remedies import Command

OPEN_SPIEL_SECONDS = 60.0


class Run(NamedTuple):
    seconds: float
    """Of the solve, as it reports them: with loading the compiled code and with the write."""
    processor_seconds: float
    peak_bytes: int
    iterations: int


def _to_win(cards: int, order: Order = "descending") -> gops.Rules:
    return gops.Rules(cards, "win", order=order, hidden_bids=True)


def _solve(rules: gops.Rules, tolerance: float) -> Run:
    _, *arguments = Command("solve", rules, tolerance=tolerance, json=True).as_typed.split()
    peak_bytes = 0
    processor_seconds = 0.0
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "gops_solver", *arguments, "--cache", cache]
        process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak_bytes = max(peak_bytes, process.memory_info().rss)
                processor_seconds = sum(process.cpu_times()[:2])
            time.sleep(0.05)
    solution = json.loads(process.communicate()[0])
    assert solution["exploitability"] <= tolerance
    return Run(solution["seconds"], processor_seconds, peak_bytes, solution["iterations"])


def _figures(*solves: tuple[gops.Rules, float]) -> dict[str, float]:
    _solve(_to_win(3), 1e-4)  # compiles
    figures = {}
    for rules, tolerance in solves:
        run = _solve(rules, tolerance)
        label = f"{rules.cards} cards, {rules.order}, to {tolerance:.0e}"
        figures[f"{label} (s)"] = run.seconds
        figures[f"{label}, processor (s)"] = run.processor_seconds
        figures[f"{label}, peak memory (GB)"] = run.peak_bytes / 1e9
        figures[f"{label}, iterations"] = run.iterations
    return figures


def _open_spiel(cards: int, seconds: float) -> tuple[float, float]:
    """The time that its C++ CFR+ iterates, which is a little over `seconds`, and its exploitability then."""
    import pyspiel

    settings = {"num_cards": cards, "imp_info": True, "points_order": "descending", "returns_type": "win_loss"}
    game = pyspiel.convert_to_turn_based(pyspiel.load_game("goofspiel", settings))
    solver = pyspiel.CFRPlusSolver(game)
    began = time.perf_counter()
    while (taken := time.perf_counter() - began) < seconds:
        solver.evaluate_and_update_policy()
    return taken, pyspiel.nash_conv(game, solver.average_policy()) / 2


def against_open_spiel(cards: int = 6, seconds: float = OPEN_SPIEL_SECONDS) -> dict[str, float]:
    """Ours is timed with its code loaded, but with building the tree, every check and the write."""
    theirs, exploitability = _open_spiel(cards, seconds)
    with tempfile.TemporaryDirectory() as cache:
        gops.solve(_to_win(3), cache)
        ours = gops.solve(_to_win(cards), cache, tolerance=exploitability).seconds
    return {
        f"{cards} cards, OpenSpiel's CFR+ (s)": theirs,
        "its exploitability then": exploitability,
        "ours to the same (s)": ours,
        "times as fast": theirs / ours,
    }


def run() -> dict[str, float]:
    return _figures((_to_win(6), 1e-6), (_to_win(7), 1e-4), (_to_win(5, "random"), 1e-4)) | against_open_spiel()


def eight_cards() -> dict[str, float]:
    return _figures((_to_win(8), 1e-4))


def six_cards_in_random_order() -> dict[str, float]:
    return _figures((_to_win(6, "random"), 1e-4))

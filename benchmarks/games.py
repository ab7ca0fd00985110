"""Games a second on one core, at 13 cards."""

import time
from pathlib import Path

from gops_solver import match
from gops_solver.game.rules import Rules
from gops_solver.tablebase.probe import Tablebase


def _rate(first: str, second: str, games: int, cache: Path) -> float:
    match(first, second, games=50, seed=0, cache=cache, jobs=1)  # imports and compiled code are not play
    started = time.perf_counter()
    match(first, second, games=games, seed=1, cache=cache, jobs=1)
    return games / (time.perf_counter() - started)


def run(cache: Path) -> dict[str, float]:
    """Players that need the 13-card table are timed only if `cache` holds it. Their games are adjusted for luck."""
    pairings = [("matching", "random", 20_000), ("random", "random", 20_000)]
    if Tablebase(Rules(), cache).stored:
        pairings += [
            ("equilibrium", "random", 2000),
            ("equilibrium", "equilibrium", 1000),
            ("adaptive", "random", 1000),
        ]
    return {f"{first} v {second}, games/s": _rate(first, second, games, cache) for first, second, games in pairings}

"""The processor time of the approximation with an empty cache. `scripts/approximation` measures how well it plays."""

import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from real_games import real_positions

import gops_solver as gops
from gops_solver.tablebase.approximated import MODELS

_GAMES = 20
_MATCH_GAMES = 1000


def _seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    began = clock()
    work()
    return clock() - began


def _figures(rules: gops.Rules, cache: str) -> dict[str, float]:
    gops.match("approximate", "random", rules, cache=cache, games=1, seed=0)  # imports and compiled code are not play
    positions = real_positions(rules, _GAMES)
    moves = [_seconds(partial(gops.approximate_strategy, position, rules, cache)) for position in positions]

    records: list[gops.Record] = []
    match = partial(gops.match, "approximate", "random", rules, cache=cache, games=_GAMES, seed=1, jobs=1)
    match_seconds = _seconds(partial(match, on_game=records.append))
    reviews = [_seconds(partial(gops.review, record, cache, approximate=True)) for record in records]
    return {
        "median move (ms)": 1000 * float(np.median(moves)),
        "slowest move (ms)": 1000 * max(moves),
        "games/s on one core": _GAMES / match_seconds,
        "slowest review (s)": max(reviews),
    }


def run() -> dict[str, float]:
    figures = {}
    for name, rules in MODELS.items():
        with tempfile.TemporaryDirectory() as cache:
            figures |= {f"{name}, {label}": found for label, found in _figures(rules, cache).items()}
    return figures


def run_match() -> dict[str, float]:
    """A match as it is played by default, on all cores, for the card game."""
    rules = gops.Rules.named("gops")
    with tempfile.TemporaryDirectory() as cache:
        match = partial(gops.match, "approximate", "random", rules, cache=cache, seed=1)
        match(games=1)
        return {"games/s": _MATCH_GAMES / _seconds(partial(match, games=_MATCH_GAMES), time.perf_counter)}

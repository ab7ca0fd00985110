"""Grading 13-card games in bulk: the time, and that the memory does not grow with their number."""

import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from random import Random

import gops_solver as gops
from benchmarks.solving import GOPS

GAMES = 10_000

_FEWER_GAMES = 2_000
_SINGLE_GAMES = 200
_PLAYERS = 30


def _random_games(count: int) -> Iterator[gops.Record]:
    rules = gops.Rules()
    chance = Random(1)
    for _ in range(count):
        prizes, *bids = (tuple(chance.sample(rules.deck, rules.cards)) for _ in range(3))
        players = tuple(f"player {number}" for number in chance.sample(range(_PLAYERS), 2))
        yield gops.Record(rules, players, prizes, tuple(bids))


def _write_rounds(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        print("game,round,player1,player2,prize,bid1,bid2", file=file)
        for game, record in enumerate(_random_games(count), 1):
            for number, cards in enumerate(zip(record.prizes, *record.bids, strict=True), 1):
                print(game, number, *record.players, *cards, sep=",", file=file)


def _command_seconds(games: Path, cache: Path) -> float:
    per_game = games.with_name("per-game.csv")
    began = time.perf_counter()
    options = ["--per-game", per_game, "--ties", "split", "--cache", cache]
    subprocess.run([*GOPS, "review", "--all", games, *options], capture_output=True, check=True)
    return time.perf_counter() - began


def _one_by_one_seconds(cache: Path) -> float:
    """For each game, with a review from either seat."""
    records = list(_random_games(_SINGLE_GAMES))
    began = time.perf_counter()
    for record in records:
        gops.review(record, cache, seat=0)
        gops.review(record, cache, seat=1)
    return (time.perf_counter() - began) / len(records)


def _peak_megabytes(games: Path, cache: Path) -> float:
    """What Python and NumPy allocate. The resident size would also count the pages of the table's files."""
    tracemalloc.start()
    gops.review_all(games, cache, per_game=games.with_name("per-game.csv"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def run(cache: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        lines, fewer, rounds = (Path(folder, name) for name in ("games.jsonl", "fewer.jsonl", "rounds.csv"))
        gops.write_records(lines, _random_games(GAMES))
        gops.write_records(fewer, _random_games(_FEWER_GAMES))
        _write_rounds(rounds, GAMES)
        gops.review_all(_random_games(2), cache)  # imports and compiling are no part of any figure
        seconds = _command_seconds(lines, cache)
        return {
            f"`gops review --all`, {GAMES:,} games in JSON Lines, the whole process (s)": seconds,
            "the same in CSV, a row a round (s)": _command_seconds(rounds, cache),
            f"times as fast as `review` game by game, timed on {_SINGLE_GAMES}": (
                GAMES * _one_by_one_seconds(cache) / seconds
            ),
            f"peak allocated, {_FEWER_GAMES:,} games (MB)": _peak_megabytes(fewer, cache),
            f"peak allocated, {GAMES:,} games (MB)": _peak_megabytes(lines, cache),
        }

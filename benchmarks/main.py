"""Measure speed and memory. Every solve starts from an empty cache, and compilation is timed apart.

The parts after `full` read the 13-card table for points from the cache, and solve it first if it is missing.
"""

import argparse
import os
import platform
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import gops_solver as gops
from benchmarks import solving
from gops_solver.tablebase.cache import cache_folder

WITH_TABLE = "probes", "games", "web"


def main() -> None:
    def compared(*games: gops.Rules) -> dict[str, float]:
        return solving.against_yardstick(options.yardstick, list(games), options.rounds)

    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parts: dict[str, Callable[[], dict[str, float]]] = {
        "compile": solving.compilation,
        "plain": solving.against_plain_recursion,
        "solve": lambda: compared(gops.Rules(12), gops.Rules(10, "win")),
        "win-11": lambda: compared(gops.Rules(11, "win")),
        "threads": lambda: solving.thread_scaling(options.rounds),
        "variants": solving.variants,
        "kernel": lambda: import_module("benchmarks.kernel").run(),
        "full": solving.full_game,
    }
    for name in (*WITH_TABLE, "tables", "exploit"):
        parts[name] = lambda name=name: import_module(f"benchmarks.{name}").run(cache_folder())
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: all of {', '.join(parts)}")
    parser.add_argument("--yardstick", type=Path, help="another solver's script, run as: FILE CARDS OBJECTIVE --jobs N")
    parser.add_argument("--rounds", type=int, default=3, help="solve, win-11 and threads take the fastest of so many")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if unknown := {*options.parts} - {*parts}:
        parser.error(f"no such part: {', '.join(unknown)}")
    if options.yardstick and not options.yardstick.is_file():
        parser.error(f"there is no file {options.yardstick}")

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in options.parts or parts:
        print(f"\n{name}", flush=True)
        if name in WITH_TABLE:
            gops.Tablebase().require(max_seconds=float("inf"))
        for label, figure in parts[name]().items():
            print(f"  {figure:>12,.{3 if figure < 10 else 1}f}  {label}", flush=True)


if __name__ == "__main__":
    main()

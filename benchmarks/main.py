"""Measure speed and memory. Every solve starts from an empty cache, and compilation is timed apart.

The parts after `full` read the 13-card table for points from the cache, and solve it first if it is missing.
"""

import argparse
import os
import platform
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

import gops_solver as gops
from benchmarks import (
    approximation,
    exploit,
    first_answer,
    games,
    hidden,
    kernel,
    probes,
    programs,
    review,
    signature,
    solving,
    tables,
    tune,
    web,
)
from benchmarks.versions import CHECKOUT, Version, checked_out
from gops_solver.tablebase.cache import cache_folder

Figures = Mapping[str, float | str]

WITH_TABLE = "probes", "engine", "games", "review", "web", "tune"


def _parts(options: argparse.Namespace, versions: list[Version]) -> dict[str, Callable[[], Figures]]:
    def compared(*decks: gops.Rules) -> Figures:
        return solving.compare(decks, versions, options.yardstick, options.rounds)

    return {
        "signature": lambda: signature.run(versions),
        "first": lambda: first_answer.run(versions, options.rounds),
        "plain": solving.against_plain_recursion,
        "solve": lambda: compared(gops.Rules(12), gops.Rules(10, "win")),
        "win-11": lambda: compared(gops.Rules(11, "win")),
        "carry": lambda: compared(gops.Rules(10, "win", "carry"), gops.Rules(11, ties="carry")),
        "threads": lambda: solving.thread_scaling(options.rounds),
        "variants": solving.variants,
        "kernel": kernel.run,
        "approximation": approximation.run,
        "approximate-match": approximation.run_match,
        "full": solving.full_game,
        "probes": lambda: probes.run(cache_folder()),
        "engine": lambda: programs.engine(cache_folder()),
        "games": lambda: games.run(versions, cache_folder()),
        "review": lambda: review.run(cache_folder()),
        "web": lambda: web.run(cache_folder()),
        "class": programs.class_tournament,
        "tables": lambda: tables.run(cache_folder()),
        "exploit": lambda: exploit.run(cache_folder()),
        "tune": lambda: tune.run(cache_folder()),
        "hidden": hidden.run,
        "hidden-8": hidden.eight_cards,
        "hidden-6-random": hidden.six_cards_in_random_order,
    }


def _options() -> argparse.Namespace:
    names = list(_parts(argparse.Namespace(), []))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: all of {', '.join(names)}")
    parser.add_argument(
        "--against", metavar="COMMIT", help="signature, first, solve, win-11, carry and games run this commit too"
    )
    parser.add_argument("--yardstick", type=Path, help="another solver's script, run as: FILE CARDS OBJECTIVE --jobs N")
    parser.add_argument("--rounds", type=int, default=3, help="timed solves take the fastest of so many")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if unknown := {*options.parts} - {*names}:
        parser.error(f"no such part: {', '.join(unknown)}")
    if options.yardstick and not options.yardstick.is_file():
        parser.error(f"there is no file {options.yardstick}")
    options.parts = options.parts or names
    return options


def _show(figures: Figures) -> None:
    for label, figure in figures.items():
        if isinstance(figure, str):
            print(f"  {label:<34} {figure}", flush=True)
        else:
            print(f"  {figure:>12,.{3 if figure < 10 else 1}f}  {label}", flush=True)


def main() -> None:
    options = _options()
    with ExitStack() as stack:
        versions = [CHECKOUT]
        if options.against:
            versions.append(stack.enter_context(checked_out(options.against)))
        parts = _parts(options, versions)

        print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
        for name in options.parts:
            print(f"\n{name}", flush=True)
            if name in WITH_TABLE:
                gops.Tablebase().require(max_seconds=float("inf"))
            _show(parts[name]())


if __name__ == "__main__":
    main()

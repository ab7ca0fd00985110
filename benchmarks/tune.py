"""Tuned tables: how good they come out, and how long that takes with the grading before and after."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import gops_solver as gops

WORK = {
    "7 cards (aim: at most 3.15)": (gops.Rules(7), []),
    "13 cards (aim: at most 10.0)": (gops.Rules(), []),
    "against random (aim: 27)": (gops.Rules(), ["random"]),
    "against matching (aim: 60)": (gops.Rules(), ["matching"]),
}


def _text(grade: gops.Grade) -> str:
    if grade.interval is None:
        return f"{grade.value:.4f}"
    low, high = grade.interval
    return f"{grade.value:.2f} ({low:.2f} to {high:.2f})"


def run(cache: Path) -> dict[str, str]:
    figures = {}
    with TemporaryDirectory() as folder:
        path = Path(folder, "tuned.csv")
        for against in ([], ["random"]):  # compiles
            gops.tune(path, gops.Rules(3), cache, against=against, steps=1, games=100)
        for label, (rules, against) in WORK.items():
            started = time.perf_counter()
            done = gops.tune(path, rules, cache, against=against, seed=1)
            seconds = time.perf_counter() - started
            figures[label] = f"from {_text(done.before[0])} to {_text(done.after[0])}, in {seconds:.0f} s"
    return figures

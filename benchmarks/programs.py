"""Players in other processes: `gops engine`, and the tournament of a class."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

import gops_solver as gops
from benchmarks.solving import GOPS
from gops_solver.formats.protocol.asking import question_of

_ENGINE_GAMES = 300
_CLASS_GAMES = 100

# Students' bots: a sure card, a draw of its own, and a mix.
_BOTS = (
    "def bot(view):\n    return min(view.mine, key=lambda card: abs(card - view.showing - {number} % 4))",
    "import random\ndef bot(view):\n    return random.choice(view.mine[{number} % len(view.mine) :])",
    "def bot(view):\n    return {{card: 1 / (1 + abs(card - view.showing)) ** ({number} / 8) for card in view.mine}}",
)


def _questions() -> list[bytes]:
    """Every position of some games, with its history."""
    views = []

    def bot(view: gops.View) -> dict[int, float]:
        views.append(view)
        return dict.fromkeys(view.mine, 1.0)

    gops.match(bot, "random", games=_ENGINE_GAMES, seed=1, luck=False)
    return [f"{question_of(view)}\n".encode() for view in views]


def engine(cache: Path) -> dict[str, float]:
    """Each question is sent through a pipe once the last is answered."""
    first, *others = _questions()
    command = [*GOPS, "engine", "equilibrium", "--cache", cache]
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(question: bytes) -> None:
            process.stdin.write(question)
            process.stdin.flush()
            answer = process.stdout.readline()
            assert answer[:1].isdigit(), answer

        def used() -> float:
            times = psutil.Process(process.pid).cpu_times()
            return times.user + times.system

        ask(first)
        figures = {"to the first answer (s)": time.perf_counter() - began}
        for label in ("with first checksums", "again"):
            used_before = used()
            began = time.perf_counter()
            for question in others:
                ask(question)
            figures[f"a question, {label} (ms)"] = (time.perf_counter() - began) / len(others) * 1000
            figures[f"the engine's processor time, {label} (ms)"] = (used() - used_before) / len(others) * 1000
    return figures


def class_tournament(bots: int = 30) -> dict[str, float]:
    """The whole command, at 13 cards on two cores, with an empty cache."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "class")
        folder.mkdir()
        for number in range(bots):
            (folder / f"student{number}.py").write_text(_BOTS[number % len(_BOTS)].format(number=number))
        options = f"--games {_CLASS_GAMES} --forfeit --time-limit 1 --jobs 2 --seed 1".split()
        before = os.times()
        done = subprocess.run([*GOPS, "tournament", folder, *options, "--cache", scratch], capture_output=True)
        after = os.times()
    assert done.returncode == 0 and b"forfeited" not in done.stdout, done.stdout + done.stderr
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return {
        f"{bots} bots, {_CLASS_GAMES} games a pairing (s)": after.elapsed - before.elapsed,
        "processor time of all processes (s)": used,
    }

"""How fast this machine solves, so that the estimates of time can be scaled to it.

It is measured once, and kept with the compiled code. A fresh measurement in each process would refuse a solve at one
time and start it at the next.
"""

import math
import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from gops_solver.matrix.games import any_equilibria
from gops_solver.matrix.jit import file_with_compiled_code
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.outputs import replacing

_REFERENCE_TRIAL_SECONDS = 0.52e-3
"""What the trial takes at speed 1: on a Zen 5 core with AVX-512. After a change to it, run `scripts/refit`."""

MODEST_SPEED = 0.25
"""It stands in where no measurement can be kept, and where a choice must be the same on every machine."""

_TRIAL_SHAPE = 4096, 7, 7  # games, rows and columns
_TRIALS = 20  # the quickest counts, so that other programs hardly matter


def _trial_seconds() -> float:
    matrices = np.random.default_rng(0).random(_TRIAL_SHAPE)
    seconds = []
    for _ in range(_TRIALS):
        began = time.perf_counter()
        any_equilibria(matrices)
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def _as_speed(text: str) -> float:
    speed = float(text)
    if not 0 < speed < math.inf:
        raise ValueError(text)
    return speed


@cache
def _measured_speed() -> float:
    file = file_with_compiled_code(Path(__file__), ".txt")
    if file is None:
        return MODEST_SPEED
    with suppress(OSError, ValueError):
        return _as_speed(file.read_text(encoding="ascii"))
    speed = _REFERENCE_TRIAL_SECONDS / _trial_seconds()
    with suppress(OSError, InputError), replacing(file) as scratch:
        scratch.write_text(str(speed), encoding="ascii")
    return speed


def machine_speed() -> float:
    """Of one core, against the reference. `GOPS_SPEED` overrides it."""
    given = os.environ.get("GOPS_SPEED")
    if not given:
        return _measured_speed()
    try:
        return _as_speed(given)
    except ValueError:
        raise InputError(f"GOPS_SPEED is {quoted(given)}. Give a number above 0, such as 0.5, or unset it.") from None

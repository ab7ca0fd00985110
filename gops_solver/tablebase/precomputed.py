"""The first-move matrices that ship with the package, so that a 13-card opening needs no table."""

import json
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np

from gops_solver.game.position import Position, first_position
from gops_solver.game.rules import Rules
from gops_solver.matrix.fallback import Floats
from gops_solver.tablebase.manifest import table_name


@cache
def _shipped(rules: Rules) -> dict[Position, tuple[Floats, float]]:
    file = files("gops_solver.tablebase") / "openings" / f"{table_name(rules)}.json"
    if not file.is_file():
        return {}
    opening = json.loads(file.read_text(encoding="ascii"))
    return {
        first_position(rules, prize): (np.array(matrix), opening["error_bound"])
        for prize, matrix in zip(opening["prizes"], opening["matrices"], strict=True)
    }


def precomputed_matrix(position: Position, rules: Rules) -> tuple[Floats, float] | None:
    found = _shipped(rules).get(position if rules.objective == "win" else replace(position, lead=0))
    return found and (found[0].copy(), found[1])

"""The first-move matrices that ship with the package, so that a 13-card opening needs no table."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from gops_solver.game.position import Position, first_position, with_counted_lead
from gops_solver.game.rules import Rules
from gops_solver.tablebase.answers import PayoffMatrix
from gops_solver.tablebase.manifest import table_name


@cache
def _shipped(rules: Rules) -> dict[Position, PayoffMatrix]:
    file = files("gops_solver.tablebase") / "openings" / f"{table_name(rules)}.json"
    if not file.is_file():
        return {}
    opening = json.loads(file.read_text(encoding="ascii"))
    return {
        first_position(rules, prize): PayoffMatrix(np.array(matrix), opening["error_bound"])
        for prize, matrix in zip(opening["prizes"], opening["matrices"], strict=True)
    }


def precomputed_matrix(position: Position, rules: Rules) -> PayoffMatrix | None:
    payoffs = _shipped(rules).get(with_counted_lead(position, rules))
    if payoffs is None:
        return None
    return payoffs._replace(cells=payoffs.cells.copy())  # the caller may change its own

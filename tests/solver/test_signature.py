"""The benchmark's signature, held to that of the first release."""

import pytest

import gops_solver as gops
from benchmarks.signature import signature

# Matrix games, stored values and their mean size, from `scripts/bench signature --against 11d5cc7`.
RELEASED = {
    gops.Rules(8): (203_752, 42_459, 6.34617061),
    gops.Rules(7, ties="carry"): (97_819, 27_575, 7.98396293),
    gops.Rules(8, "win"): (2_619_576, 215_679, 0.48027568),
    gops.Rules(7, "win", "carry"): (516_052, 59_291, 0.51972871),
    gops.Rules(9, "win", order="descending"): (27_470, 10_118, 0.55125310),
}


@pytest.mark.parametrize("rules", RELEASED, ids=str)
def test_a_solve_stores_what_the_first_release_did(rules, tmp_path):
    gops.solve(rules, tmp_path)
    matrix_games, stored_values, mean_size = RELEASED[rules]
    found = signature(rules, tmp_path)
    assert (found.matrix_games, found.stored_values) == (matrix_games, stored_values)
    assert found.mean_size == pytest.approx(mean_size, abs=2e-8)

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from plain_solver import game_value

from gops_solver import GopsError
from gops_solver.matrix import fallback, games
from gops_solver.matrix.certificate import MAX_GAP, PerBid, certify
from gops_solver.matrix.jit import kernel
from gops_solver.matrix.lanes import board, line
from gops_solver.matrix.rational import solve_rational

RNG = np.random.default_rng(1)
DEGENERATE = {
    "constant": np.full((5, 4), 3.0),
    "one cell": np.array([[-2.0]]),
    "one row": np.array([[3.0, -1, 2]]),
    "one column": np.array([[3.0], [-1], [4]]),
    "repeated rows and columns": np.kron([[1.0, -1], [-1, 2]], np.ones((3, 4))),
    "identity, the largest size": np.eye(16),
    "circulant": np.array([np.roll([0.0, 1, 1, -1, -1], at) for at in range(5)]),
    "rank one": np.outer(np.arange(-3.0, 4), np.arange(-2.0, 5)),
    "Hilbert": 1 / (1 + np.add.outer(np.arange(12), np.arange(12))) * (-1) ** np.arange(12),
    "nearly constant": 90 + 1e-9 * RNG.normal(size=(7, 7)),
    "nearly repeated": np.kron(RNG.normal(size=(4, 4)), np.ones((2, 2))) + 1e-8 * RNG.normal(size=(8, 8)),
    "mixed scales": np.diag([1e-9, 1e-4, 1, 100]),
}
small_integers = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(-2, 2))


def assert_solves(matrix, value, x, y):
    assert min(*x, *y) >= 0 and [x.sum(), y.sum()] == pytest.approx([1, 1], abs=1e-12)
    assert (x @ matrix).min() >= value - MAX_GAP and (matrix @ y).max() <= value + MAX_GAP


def solved(matrix):
    value, _, x, y = (column[0] for column in games.solve_games(matrix[None]))
    return value, x, y


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_games(name):
    assert_solves(DEGENERATE[name], *solved(DEGENERATE[name]))


@pytest.mark.parametrize("shape", [(2, 2), (3, 9), (8, 8), (16, 16)])
def test_the_kernel_alone_certifies_games_full_of_ties(shape, monkeypatch):
    monkeypatch.setattr(fallback, "CHAIN", ())
    matrices = np.random.default_rng(2).integers(-1, 2, (500, *shape)).astype(float)
    for matrix, value, _, x, y in zip(matrices, *games.solve_games(matrices), strict=True):
        assert_solves(matrix, value, x, y)


@given(small_integers)
def test_the_kernel_and_the_fractions_agree_with_highs(matrix):
    exact = [[Fraction(int(cell), 3) for cell in row] for row in matrix]
    value, x, y = solve_rational(exact)
    assert min(np.array(x) @ np.array(exact)) == value == max(np.array(exact) @ np.array(y))
    assert [solved(matrix)[0], 3 * float(value)] == pytest.approx([game_value(matrix)] * 2, abs=1e-7)


def test_an_answer_does_not_depend_on_the_other_lanes():
    matrices = np.random.default_rng(3).normal(size=(40, 6, 5))
    for matrix, mix in zip(matrices, games.solve_games(matrices).row_mixes, strict=True):
        assert (solved(matrix)[1] == mix).all()


@kernel
def gap_of(matrix, x, y):
    payoffs = board(np.float64)
    weights = PerBid(line(np.float64), line(np.float64))
    for i in range(2):
        weights.rows[i] = x[i]
        weights.columns[i] = y[i]
        for j in range(2):
            payoffs[i, j] = matrix[i, j]
    return certify(payoffs, 2, 2, weights)[1][0]


@pytest.mark.parametrize("weights", [[1, 0], [0, 0], [-1, -1], [np.nan, 1], [np.inf, 1], [1, 1.0001]])
def test_the_certificate_refuses_bad_weights(weights):
    even, bad = np.ones(2), np.array(weights, float)
    assert gap_of(np.eye(2), even, even) == 0
    assert not gap_of(np.eye(2), bad, even) <= MAX_GAP
    assert not gap_of(np.eye(2), even, bad) <= MAX_GAP


def wrong(matrix):
    return np.ones(len(matrix)), np.ones(len(matrix.T))


@pytest.fixture
def failing_kernel(monkeypatch):
    def fail(matrices, values, gaps, row_mixes, column_mixes, unsettled, offsets):
        gaps.fill(np.nan)
        unsettled.fill(False)
        return len(gaps), 0

    monkeypatch.setattr(games, "_solve_stack", fail)


@pytest.mark.parametrize("name", DEGENERATE)
@pytest.mark.parametrize("first", [fallback.by_highs, wrong, lambda matrix: None])
def test_the_chain_takes_over(name, first, failing_kernel, monkeypatch):
    monkeypatch.setattr(fallback, "CHAIN", (first, fallback.CHAIN[-1]))
    assert_solves(DEGENERATE[name], *solved(DEGENERATE[name]))


def test_a_game_that_nothing_certifies_is_an_error(failing_kernel, monkeypatch):
    monkeypatch.setattr(fallback, "CHAIN", (wrong,))
    with pytest.raises(GopsError, match="certify"):
        solved(DEGENERATE["mixed scales"])

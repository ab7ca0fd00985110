"""Where there are many equilibria, every answer is the proper one."""

import random
from fractions import Fraction

import numpy as np
import pytest
from real_games import as_columns, real_positions
from scipy.optimize import linprog

import gops_solver as gops
from gops_solver.matrix import games
from gops_solver.matrix.proper import proper_fractions

RULES = [gops.Rules(cards=6), gops.Rules(cards=6, objective="win"), gops.Rules(cards=6, objective="win", ties="carry")]
CLOSE = 1e-6


def proper_payoffs(matrix):
    """Dresher's procedure over HiGHS: what the row player's proper mix earns against each column."""
    m, n = matrix.shape
    earned = np.full(n, np.nan)
    while (rising := np.isnan(earned)).any():
        limits = np.where(rising, 0, 1e-10 - earned)
        best = linprog(
            [0] * m + [-1], np.c_[-matrix.T, rising], limits, [[1] * m + [0]], [1], [(0, 1)] * m + [(None, None)]
        )
        earned[rising & (best.ineqlin.marginals < -CLOSE)] = -best.fun
    return earned


def most_weight(matrix, value, row):
    """That any equilibrium gives this row."""
    m, n = matrix.shape
    return -linprog(-np.eye(m)[row], -matrix.T, np.full(n, 1e-11 - value), [[1] * m], [1]).fun


def dominated(matrix):
    return [any((other >= row).all() and (other > row + CLOSE).any() for other in matrix) for row in matrix]


def tied_games(count, shape):
    return np.random.default_rng(4).integers(-1, 2, (count, *shape)).astype(float)


@pytest.mark.parametrize("shape", [(2, 2), (3, 7), (6, 3), (9, 9)])
def test_games_full_of_ties_agree_with_highs_and_with_fractions(shape):
    matrices = tied_games(25, shape)
    solved = games.solve_games(matrices)
    for matrix, x, y in zip(matrices, solved.row_mixes, solved.column_mixes, strict=True):
        exact_x, exact_y = proper_fractions([[Fraction(cell) for cell in row] for row in matrix.tolist()])
        for game, mix, exact in (matrix, x, exact_x), (-matrix.T, y, exact_y):
            assert mix @ game == pytest.approx(proper_payoffs(game), abs=CLOSE)
            assert mix == pytest.approx(np.array(exact, float), abs=1e-9)


@pytest.mark.parametrize("shape", [(2, 2), (4, 4), (5, 8), (13, 13)])
def test_the_last_digits_of_the_cells_do_not_change_the_mixes(shape):
    matrices = tied_games(300, shape)
    clean = games.solve_games(matrices)
    noisy = games.solve_games(matrices + np.random.default_rng(5).uniform(-1e-10, 1e-10, matrices.shape))
    for mixes, noisy_mixes in zip(clean[2:], noisy[2:], strict=True):
        assert noisy_mixes == pytest.approx(mixes, abs=CLOSE)
        assert ((noisy_mixes > 0) == (mixes > CLOSE)).all()


def test_among_mixes_that_earn_the_same_the_first_rows_get_the_weight():
    half_of_each_other = [[0, 0], [1, -1], [-1, 1]]
    matrices = np.array([half_of_each_other, half_of_each_other[::-1], np.zeros((3, 2))], float)
    assert games.solve_games(matrices).row_mixes == pytest.approx(np.array([[1, 0, 0], [0.5, 0.5, 0], [1, 0, 0]]))


def test_a_mix_that_rounding_spoils_is_found_in_fractions(monkeypatch):
    monkeypatch.setattr(games, "_settle", lambda *arguments: 1)
    solved = games.solve_games(np.array([[[-1.0, -1, -1], [-1, 1, -1], [-1, -1, 0]]]))
    assert solved.row_mixes[0] == pytest.approx([0, 1 / 3, 2 / 3])


def test_near_ties_never_cost_the_certificate():
    matrices = tied_games(2000, (6, 6)) + np.random.default_rng(6).normal(0, 1e-8, (2000, 6, 6))
    values, gaps, x, y = games.solve_games(matrices)
    lower = np.einsum("gi,gij->gj", x, matrices).min(axis=1)
    upper = np.einsum("gij,gj->gi", matrices, y).max(axis=1)
    assert gaps.max() <= 1e-8 and (upper - lower <= gaps + 1e-12).all()
    assert (abs(values - lower) <= gaps + 1e-12).all()


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_advice_in_real_games(rules, tmp_path):
    gops.solve(rules, tmp_path, jobs=1)
    tablebase = gops.Tablebase(rules, tmp_path)
    positions = [position for position in real_positions(rules, 20) if 1 < len(position.mine) < 6]
    probes = tablebase.probe(*as_columns(positions))
    for row, position in enumerate(positions):
        answer = tablebase.strategy(position)
        mix = np.array(list(answer.mine.values()))
        assert probes.mine[row, np.array(position.mine) - 1] == pytest.approx(mix, abs=1e-12)
        assert mix @ answer.matrix == pytest.approx(proper_payoffs(answer.matrix), abs=CLOSE)
        assert not mix[dominated(answer.matrix)].any()
        for place, worth in enumerate(answer.bid_values.values()):
            is_played = most_weight(answer.matrix, answer.value, place) > 1e-4
            assert (worth > answer.value - CLOSE) == is_played

    for position in random.Random(0).sample([one for one in positions if len(one.mine) < 5], 25):
        answer = tablebase.strategy(position)
        exact = gops.exact_strategy(position, rules)
        assert answer.mine == pytest.approx(exact.mine, abs=CLOSE)
        assert answer.theirs == pytest.approx(exact.theirs, abs=CLOSE)


def test_a_lost_game_is_played_for_a_slip(tmp_path):
    rules = gops.Rules(objective="win", ties="carry")
    position = gops.Position((1, 7, 9, 10), (1, 9, 10, 13), (2, 3, 5, 8), showing=8, lead=-1)
    for answer in gops.Tablebase(rules, tmp_path).strategy(position), gops.exact_strategy(position, rules):
        assert answer.value == -1 and answer.mine[1] == 0

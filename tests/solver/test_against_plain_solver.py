"""The engine against a recursion that shares none of its reductions, and against known values."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from known_values import ACE_ON_ACE, KNOWN_VALUES
from plain_solver import game_value, payoff_matrix
from real_games import real_positions

import gops_solver as gops
from gops_solver import can_show, parse_cards
from gops_solver.analysis.verify.published import FIGURES
from gops_solver.game.position import after_bids, first_position, turn_up

VARIANTS = list(product(["points", "win"], ["split", "carry"], ["random", "ascending", "descending"]))


def every_position(rules):
    layer = {first_position(rules)}
    for _ in rules.deck:
        shown = [turn_up(position, prize) for position in layer for prize in can_show(rules, position.prizes)]
        yield from shown
        layer = {
            after_bids(position, rules, *bids) for position in shown for bids in product(position.mine, position.theirs)
        }


def assert_is_right(answer, variant):
    matrix = payoff_matrix(variant, **vars(answer.position))
    assert abs(answer.matrix - matrix).max() <= answer.error_bound + 1e-12 and answer.error_bound < 1e-7
    mine, theirs = np.array(list(answer.mine.values())), np.array(list(answer.theirs.values()))
    assert [(mine @ matrix).min(), (matrix @ theirs).max()] == pytest.approx([answer.value] * 2, abs=2e-8)
    assert list(answer.bid_values.values()) == pytest.approx(matrix @ theirs, abs=1e-8)


@pytest.mark.parametrize("variant", VARIANTS, ids="-".join)
def test_every_position_of_a_four_card_game_is_stored_and_right(variant, tmp_path):
    gops.solve(rules := gops.Rules(4, *variant), tmp_path)
    tablebase = gops.Tablebase(rules, tmp_path)
    for position in every_position(rules):
        answer = tablebase.strategy(position)
        assert answer.source == "table"
        assert_is_right(answer, variant)


@pytest.mark.parametrize("variant", VARIANTS, ids="-".join)
def test_positions_that_no_game_reaches_are_right_too(variant, tmp_path):
    gops.solve(rules := gops.Rules(4, *variant), tmp_path)
    tablebase, rng, sources = gops.Tablebase(rules, tmp_path), np.random.default_rng(0), set()
    for mine, theirs, prizes in product(combinations(rules.deck, 3), repeat=3):
        stakes = rng.choice(can_show(rules, prizes)), rng.integers(-9, 10), rng.integers(6) * (rules.ties == "carry")
        answer = tablebase.strategy(gops.Position(mine, theirs, prizes, *stakes))
        assert_is_right(answer, variant)
        sources.add(answer.source)
    assert sources == {"table"} if variant == VARIANTS[0] else "solved" in sources


@pytest.mark.parametrize("variant", VARIANTS, ids="-".join)
def test_the_kernel_is_right_on_demand(variant, tmp_path):
    """With four cards a hand, since fractions answer for fewer."""
    rules, rng = gops.Rules(6, *variant), np.random.default_rng(0)
    mine, theirs, prizes = (sorted(rng.choice(rules.deck, 4, replace=False).tolist()) for _ in range(3))
    position = gops.Position(mine, theirs, prizes, can_show(rules, prizes)[0], 1, 2 * (rules.ties == "carry"))
    assert_is_right(gops.Tablebase(rules, tmp_path).strategy(position), variant)


@pytest.mark.parametrize("variant", VARIANTS, ids="-".join)
def test_a_table_agrees_with_positions_solved_on_demand(variant, tmp_path):
    gops.solve(rules := gops.Rules(7, *variant), tmp_path)
    stored, on_demand = gops.Tablebase(rules, tmp_path), gops.Tablebase(rules, tmp_path / "empty")
    for position in real_positions(rules, 2):
        first, second = stored.strategy(position), on_demand.strategy(position)
        assert first.source == "table" != second.source
        assert abs(first.matrix - second.matrix).max() <= first.error_bound + second.error_bound


@pytest.mark.parametrize("known", KNOWN_VALUES, ids=lambda known: str(known[-1]))
def test_known_values(known, tmp_path):
    rules, position = gops.Rules(*known[0]), gops.Position(*map(parse_cards, known[1:4]), *known[4:7])
    assert gops.Tablebase(rules, tmp_path).strategy(position).value == pytest.approx(known[-1], abs=1e-7)
    if len(position.mine) <= 5:
        assert float(gops.exact_strategy(position, rules).value) == pytest.approx(known[-1], abs=1e-9)


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: str(figure.position))
def test_published_mixes(figure, tmp_path):
    mix = gops.Tablebase(figure.rules, tmp_path).strategy(figure.position).mine
    assert list(mix.values()) == pytest.approx(figure.mix, abs=figure.tolerance)


@pytest.mark.parametrize(
    ("ties", "pot", "value"), [("discard", 0, 7 / 5), ("carry", 0, 25 / 14), ("carry", 2, 104 / 33)]
)
def test_values_before_a_prize_shows(ties, pot, value):
    position = gops.Position([2, 3], [1, 3], [2, 3], pot=pot)
    assert gops.Tablebase(gops.Rules(ties=ties)).value(position) == pytest.approx(value, abs=1e-9)


def test_the_published_fractions():
    assert gops.exact_strategy(first_position(gops.Rules(5), 1)).mine[1] == Fraction(*ACE_ON_ACE)
    answer = gops.exact_strategy(gops.Position([2, 4], [1, 3], [12, 13], 13, lead=7))
    assert (answer.value, answer.mine[4], answer.theirs[3]) == (Fraction(313, 25), Fraction(13, 25), Fraction(12, 25))


def test_a_position_is_a_nashpy_game():
    answer = gops.Tablebase().strategy(gops.Position([3, 5, 8, 9], [1, 4, 6, 12], [1, 4, 7, 9], 7))
    game = answer.game()
    assert game.zero_sum and game[game.linear_program()][0] == pytest.approx(answer.value, abs=1e-6)
    assert game_value(answer.matrix) == pytest.approx(answer.value, abs=1e-7)

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from real_games import swap_seats

import gops_solver as gops
from gops_solver import can_show
from gops_solver.game.position import first_position
from gops_solver.matrix.certificate import MAX_GAP
from gops_solver.matrix.games import any_equilibria
from gops_solver.solver import shard
from gops_solver.solver.blocks import make_block
from gops_solver.solver.matchups import COUNTS, matchup_layers
from gops_solver.solver.plan import plan_for
from gops_solver.solver.stakes import UNREACHABLE

SLACK = 2e-7


@st.composite
def games(draw, objectives=("points", "win")):
    choices = objectives, ["split", "carry"], ["random", "ascending", "descending"]
    rules, size = gops.Rules(16, *(draw(st.sampled_from(some)) for some in choices)), draw(st.integers(1, 5))
    mine, theirs, prizes = (tuple(sorted(draw(st.permutations(rules.deck))[:size])) for _ in range(3))
    showing, pot = draw(st.sampled_from(can_show(rules, prizes))), draw(st.integers(0, 9)) * (rules.ties == "carry")
    return gops.Tablebase(rules), gops.Position(mine, theirs, prizes, showing, draw(st.integers(-20, 20)), pot)


@given(games())
def test_swapping_seats_negates_the_value(game):
    tablebase, position = game
    assert tablebase.value(swap_seats(position)) == pytest.approx(-tablebase.value(position), abs=SLACK)


@given(games(["win"]), st.integers(1, 5))
def test_an_extra_point_never_hurts(game, points):
    tablebase, position = game
    assert tablebase.value(replace(position, lead=position.lead + points)) >= tablebase.value(position) - SLACK


@given(games(), st.integers(0, 4))
def test_a_higher_card_never_hurts(game, place):
    tablebase, position = game
    card = position.mine[place % len(position.mine)]
    assume(card < 16 and card + 1 not in position.mine)
    better = replace(position, mine=[held + (held == card) for held in position.mine])
    assert tablebase.value(better) >= tablebase.value(position) - SLACK


@pytest.mark.parametrize(("lead", "value"), [(-10_000, -1), (-29, -1), (29, 1), (10_000, 1)])
def test_a_lead_past_all_the_prizes_decides(lead, value):
    position = gops.Position(range(1, 8), range(7, 14), range(1, 8), 4, lead)
    assert gops.Tablebase(rules := gops.Rules(objective="win")).value(position) == pytest.approx(value, abs=1e-12)
    assert gops.exact_strategy(gops.Position([1, 2], [1, 2], [1, 2], 1, lead), rules).value == value


def test_a_whole_game_uses_every_matchup_number_once():
    for k, layer in enumerate(matchup_layers(2**9 - 1, 2**9 - 1)):
        assert np.array_equal(layer.numbers, np.arange(COUNTS[k, : 10 - k].sum()))


@pytest.mark.parametrize("objective", ["points", "win"])
def test_games_that_the_kernel_leaves_are_solved_by_the_chain(objective, tmp_path, monkeypatch):
    rules = gops.Rules(5, objective)
    expected = gops.solve(rules, tmp_path / "kernel")
    retried = []

    def counting(matrices):
        retried.extend(matrices)
        return any_equilibria(matrices)

    monkeypatch.setattr(shard, "MAX_GAP", -1.0)  # a certificate that nothing in the kernel can pass
    monkeypatch.setattr(shard, "any_equilibria", counting)
    forced = gops.solve(rules, tmp_path / "chain")
    assert len(retried) > 500
    assert abs(forced.opening.matrices - expected.opening.matrices).max() < MAX_GAP


@pytest.mark.parametrize(
    ("objective", "field", "spoil"),
    [
        ("points", "margins", lambda margins: margins[1:]),
        ("win", "lost", lambda lost: lost[1:]),
        ("win", "lost", lambda lost: lost + 100),
        ("win", "ties", lambda ties: ties[2:]),
        ("win", "ties", np.zeros_like),
        ("win", "ties", lambda ties: np.full_like(ties, UNREACHABLE)),
    ],
)
def test_a_block_of_another_shape_never_reaches_the_kernel(objective, field, spoil):
    plan = plan_for(rules := gops.Rules(4, objective), first_position(rules))

    def solved_layer(k, read):
        return shard.solve_shard(plan, k, range(len(plan.stakes[k].prizes)), read, lambda states: None).blocks

    def read_spoiled(*purse):
        arrays = blocks[purse]._asdict()
        return make_block(**arrays | {field: spoil(arrays[field])}), 0.0

    blocks = solved_layer(1, None)
    assert solved_layer(2, lambda *purse: (blocks[purse], 0.0))
    with pytest.raises(gops.GopsError, match="does not fit"):
        solved_layer(2, read_spoiled)


def test_the_counts_of_the_real_game():
    rules = gops.Rules()
    assert len(plan_for(rules, first_position(rules)).stakes[6].prizes) == 1716
    sizes = [
        gops.estimate(some).matrix_games for some in (rules, gops.Rules(ties="carry"), gops.Rules(objective="win"))
    ]
    assert sizes == pytest.approx([1.3e9, 7.2e9, 5.2e10], rel=0.04)

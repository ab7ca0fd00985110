from dataclasses import replace

import pytest

import gops_solver as gops
from gops_solver.analysis.last_hope import last_hope

# The 4 loses whatever they bid. The 5 wins if they bid their 4.
LOST = gops.Position(mine=[4, 5], theirs=[4, 8], prizes=[3, 11], showing=11, lead=-1)


@pytest.mark.parametrize(
    ("lead", "aim", "card"), [(-1, "win", 5), (-20, "win", None), (9, "win", None), (-1, "points", None)]
)
def test_only_a_lost_game_in_which_they_can_slip_has_one(lead, aim, card, tmp_path):
    rules = gops.Rules(objective=aim, ties="carry")
    answer = gops.Tablebase(rules, tmp_path).strategy(replace(LOST, lead=lead))
    assert last_hope(answer, rules) == card


def test_the_terminal_names_it(run_gops):
    typed = "strategy --mine 4,5 --theirs 4,8 --prizes 3,J --showing J --lead -1 --objective win --ties carry"
    assert "If they slip, the 5 does best" in run_gops(*typed.split()).stdout

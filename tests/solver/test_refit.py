import runpy
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import gops_solver as gops
from gops_solver.solver.cost import FITTED, CostModel, layer_cost

refit = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "refit.py")))


def test_the_fit_finds_the_constants_that_made_its_figures():
    truth = CostModel(*(1.3 * constant for constant in FITTED))

    def as_the_model_has_it(layer):
        cost = layer_cost(layer.plan, layer.k, truth)
        return replace(layer, undecided_states=cost.undecided_states, core_seconds=cost.core_seconds)

    solved = map(refit.solved_game, [gops.Rules(5), gops.Rules(6, "win"), gops.Rules(5, "win", "carry")])
    games = [list(map(as_the_model_has_it, game)) for game in solved]
    assert refit.fitted_model(games, fit_curve=True) == pytest.approx(truth, rel=0.01)


def test_a_trimmed_table_gives_the_figures_of_its_layers(tmp_path):
    gops.solve(rules := gops.Rules(5), tmp_path, keep=4)
    layers = refit.stored_game(rules, tmp_path)
    assert [(layer.k, layer.undecided_states) for layer in layers] == [
        (k, layer_cost(layers[0].plan, k).states) for k in (3, 4, 5)
    ]


def test_the_report_names_the_constants_that_it_did_not_measure(capsys):
    refit.main(["win-5", "--hands", "3"])
    report = capsys.readouterr().out
    unmeasured = [line.split("=")[0].strip() for line in report.splitlines() if "as it was" in line]
    assert unmeasured == ["points_cell_ns", "halfway_cards", "halfway_cards_with_pot", "falloff"]
    assert "win-13, 3 cards a hand" in report

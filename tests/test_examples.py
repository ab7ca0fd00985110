"""The programs in `examples/`, run by their own interpreters."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from asking import play_alike

import gops_solver as gops

EXAMPLES = Path(__file__).parents[1] / "examples"
ASK = "ask", sys.executable, "-m", "gops_solver", "engine", "equilibrium"


def run(interpreter, *words):
    if not shutil.which(interpreter):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{interpreter} is not on PATH.")
    return "run:" + shlex.join([interpreter, *map(str, words)])


def lisp(*words):
    return run("sbcl", "--script", EXAMPLES / "engine.lisp", *words)


def records_of(player, rules, games=50):
    records = []
    gops.match(player, "random", rules, games=games, seed=1, luck=False, on_game=records.append)
    return records


@pytest.fixture
def table(tmp_path):
    return gops.export(tmp_path / "opening.lisp", "opening").path


def test_the_perl_bot_plays_as_its_python_twin():
    def twin(view):
        return {card: 1 / (1 + abs(card - view.showing - 1)) ** 3 for card in view.mine}

    assert play_alike(run("perl", EXAMPLES / "bot.pl"), twin, gops.Rules())


def test_the_lisp_engine_plays_a_table_as_gops_does(table):
    assert play_alike(lisp("--mix", "table", table), table, gops.Rules())


def test_the_lisp_engine_draws_in_proportion_and_evenly_when_the_cards_are_gone(tmp_path):
    table = tmp_path / "aces.lisp"
    table.write_text("".join(f"( set-card-list '{prize} '( 1 27 131 131 ) )\n" for prize in range(1, 5)))
    rules = gops.Rules(4)
    bids = [record.bids[0] for record in records_of(lisp("table", table), rules, games=600)]
    assert set(bids) == {(1, 2, 3, 4), (1, 2, 4, 3), (2, 1, 3, 4), (2, 1, 4, 3)}
    assert sum(cards[0] == 1 for cards in bids) / 600 == pytest.approx(26 / 130, abs=0.05)
    assert sum(cards[2] == 3 for cards in bids) / 600 == pytest.approx(1 / 2, abs=0.07)


def test_the_lisp_engine_that_asks_plays_even_with_the_equilibrium():
    side = gops.match(lisp(*ASK), "equilibrium", gops.Rules(6), games=400, seed=1).players[0]
    assert abs(side.margin.mean) < 3 * side.margin.stderr
    # Without the luck, any card that the equilibrium would not bid shows as a loss.
    assert side.luck_adjusted.mean == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("deck", [None, (3, 0, 3, -3)])
def test_the_lisp_engine_that_asks_cannot_be_exploited(deck):
    rules = gops.Rules(4, "win", "carry", prize_deck=deck)
    found = gops.exploit(lisp("--mix", *ASK), rules, decisions=0, positional=True)
    assert found.exact and found.exploitability == pytest.approx(0, abs=1e-8)

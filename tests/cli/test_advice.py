"""No position is assumed, and a sure result is said in words."""

import json

import pytest
from typer.testing import CliRunner

import gops_solver as gops
from gops_solver.cli.app import app

TO_WIN = gops.Rules(objective="win", ties="carry")
# The 4 loses whatever they bid. The 5 wins if they bid their 4.
ENDGAME = "--mine 4,5 --theirs 4,8 --prizes 3,J --showing J --objective win --ties carry"


def strategy(options):
    return CliRunner().invoke(app, ["strategy", *options.split()], catch_exceptions=False).stdout


@pytest.mark.parametrize("exact", ["", "--exact"])
@pytest.mark.parametrize(
    ("lead", "decided", "words", "percentages"),
    [
        (-1, False, "lost against best play", True),
        (-20, True, "lost, whatever is bid", False),
        (15, True, "won, whatever is bid", False),
    ],
)
def test_a_sure_result_is_said_in_words(lead, decided, words, percentages, exact):
    shown = strategy(f"{ENDGAME} --lead {lead} {exact}")
    assert words in shown and ("%" in shown) == percentages
    assert f"lead {lead}, pot 0" in shown
    answer = json.loads(strategy(f"{ENDGAME} --lead {lead} {exact} --json"))
    assert (answer["decided"], answer["lead"], answer["pot"]) == (decided, lead, 0)


def test_a_win_that_can_be_thrown_away_is_not_decided():
    answer = gops.Tablebase(TO_WIN).strategy(gops.Position([4, 8], [4, 5], [3, 11], showing=11, lead=1))
    assert (answer.decided, answer.verdict, answer.mine[8]) == (False, "The game is won with best play.", 1)


def test_an_open_game_has_no_verdict_and_equal_cards_have_no_percentages():
    assert json.loads(strategy("--cards 4 --objective win --showing 4 --json"))["verdict"] is None
    shown = strategy("--mine 5,6 --theirs 1,9 --prizes 3,4 --showing 4")
    assert "Every card is as good" in shown and "I bid it" not in shown and "they bid it" in shown


@pytest.mark.parametrize(
    ("mine", "theirs", "given", "lead", "pot"),
    [
        ("A-Q", "2-K", {}, 7, 0),
        ("2-K", "A-Q", {}, -7, 0),
        ("2-K", "2-K", {}, 0, 7),
        ("2-K", "2-K", {"lead": 5}, 5, 7),
        ("A-Q", "2-K", {"lead": 0}, 0, 0),
    ],
)
def test_after_one_round_the_cards_tell_the_score(mine, theirs, given, lead, pot):
    position = gops.parse_position(TO_WIN, mine=mine, theirs=theirs, prizes="A-6,8-K", showing="K", **given)
    assert (position.lead, position.pot) == (lead, pot)


def test_later_playing_to_win_needs_a_lead(run_gops):
    assert "--lead" in run_gops("strategy", *ENDGAME.split(), code=2).stderr
    assert "lead" not in strategy(ENDGAME.replace("win", "points"))


def test_the_engine_assumes_no_score_and_no_key():
    def views(*questions):
        return list(gops.engine(lambda view: {view.mine[0]: 100 + view.lead, view.mine[1]: 100 + view.pot}, questions))

    rules = "bid cards=4 objective=win ties=carry showing=1"
    tied, tied_by_history = views(f"{rules} mine=1-3 theirs=1-3 prizes=1-3", f"{rules} history=4:4:4")
    won, won_by_history = views(f"{rules} mine=1-3 theirs=2-4 prizes=1-3", f"{rules} history=4:4:1")
    assert tied == tied_by_history != won == won_by_history

    no_lead, unknown_key = views(f"{rules} mine=1,2 theirs=1,2 prizes=1,2", "bid tie=carry showing=1")
    assert no_lead.startswith("error") and "lead=" in no_lead
    assert unknown_key.startswith("error 'tie' is no key")


@pytest.mark.parametrize("prizes", ["3 -4 10", "3 −4 10", "3, -4, 10", "-3 4 10", "3\t–4 10", "3 - -4"])
def test_a_minus_is_no_range(prizes):
    with pytest.raises(gops.InputError, match="not a card"):
        gops.parse_position(mine="1-3", theirs="1-3", prizes=prizes)


def test_a_review_charges_a_win_that_is_thrown_away():
    typed = "review --prizes 3,4,1,2 --mine 1,2,3,4 --theirs 4,3,1,2 --objective win"
    rounds = json.loads(CliRunner().invoke(app, f"{typed} --json").stdout)["rounds"]
    assert [played["my_cost"] for played in rounds] == pytest.approx([0, 2, 0, 0])
    assert [played["indifferent"] for played in rounds] == [False, False, True, False]
    assert "any card" in CliRunner().invoke(app, typed).stdout

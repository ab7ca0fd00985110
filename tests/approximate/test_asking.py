"""The approximation comes only when it is asked for, says what it is, and never stands in for what it has not seen."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import gops_solver as gops
from gops_solver.cli.app import app
from gops_solver.game.cards import parse_cards
from gops_solver.tablebase.table import StoredTables

CARRY = gops.Rules(ties="carry")
GEIER = gops.Rules.named("geier")
SECOND_ROUND = gops.Position(parse_cards("2-K"), parse_cards("A-Q"), parse_cards("A-6,8-K"), showing=9)
TYPED = "--mine 2-K --theirs A-Q --prizes A-6,8-K --showing 9"
GAME = "--prizes 7,9,A,2,3,4,5,6,8,10,J,Q,K --mine A,2,K,3,4,5,6,7,8,9,10,J,Q --theirs K,2,A,4,3,5,6,7,9,8,10,Q,J"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GOPS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stored_table(monkeypatch):
    """A table in which my lowest card is the only good bid."""

    def read(tables, lookup):
        cells = np.zeros((lookup.hand_size, lookup.hand_size))
        cells[0] = 1
        lookup.fill(lookup.missing, cells, error=1e-9)

    monkeypatch.setattr(StoredTables, "read", read)


def run(command, typed=None):
    result = CliRunner().invoke(app, command.split(), input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def words(result):
    return " ".join(result.output.split())


def test_an_approximate_answer_says_so_everywhere():
    answer = gops.approximate_strategy(SECOND_ROUND, CARRY)
    assert not isinstance(answer, gops.Strategy)
    document = json.loads(run(f"strategy {TYPED} --ties carry --approximate --json").stdout)
    assert (document["source"], document["error_bound"]) == ("approximate", None)
    assert (document["value"], document["typical_error"]) == (answer.value, answer.typical_error)
    assert 0 < answer.typical_error < 0.1
    assert "Approximate, with no error bound" in words(run(f"strategy {TYPED} --approximate"))


def test_an_approximate_answer_is_never_remembered_as_exact():
    gops.approximate_strategy(SECOND_ROUND)
    with pytest.raises(gops.NotSolved, match="`approximate_strategy`"):
        gops.Tablebase().strategy(SECOND_ROUND, max_seconds=0)


def test_the_first_move_and_the_endgame_are_exact():
    endgame = gops.Position(parse_cards("2-9"), parse_cards("A-7,K"), parse_cards("6-K"), showing=9)
    first = gops.Position(*[CARRY.deck] * 3, showing=13)
    assert [gops.approximate_strategy(one, CARRY).source for one in (first, endgame)] == ["precomputed", "solved"]


def test_a_stored_table_comes_first_but_the_player_reads_none(request):
    def games():
        records = []
        gops.match("approximate", "random", games=2, seed=1, luck=False, jobs=1, on_game=records.append)
        return records

    with_an_empty_cache = games()
    request.getfixturevalue("stored_table")
    answer = gops.approximate_strategy(SECOND_ROUND)
    assert (answer.source, answer.mine[2]) == ("table", 1)
    assert games() == with_an_empty_cache


def test_a_match_of_the_usual_length_is_spread_over_the_cores(monkeypatch):
    def in_workers(tasks, workers, while_waiting):
        raise gops.Cancelled(f"{workers} workers")

    def progress(done, total):
        assert done == 0, "it is being played in this process"

    monkeypatch.setattr("gops_solver.analysis.matches.schedule.job_count", lambda jobs: 2)
    monkeypatch.setattr("gops_solver.analysis.matches.schedule.in_workers", in_workers)
    with pytest.raises(gops.Cancelled, match="2 workers"):
        gops.match("approximate", "random", progress=progress)


@pytest.mark.parametrize(
    ("position", "rules", "reason"),
    [
        (replace(SECOND_ROUND, pot=7), CARRY, "No real game comes to this .* nearest has a pot of 0."),
        (replace(SECOND_ROUND, lead=5), gops.Rules(objective="win", ties="carry"), "nearest has a lead of -7\\."),
        (gops.Position(*[CARRY.deck] * 3, showing=9, lead=5), gops.Rules(objective="win"), "nearest has a lead of 0"),
        (replace(SECOND_ROUND, showing=13), gops.Rules(14), "No approximation is shipped for 14 cards"),
    ],
)
def test_what_no_model_has_seen_is_refused(position, rules, reason):
    with pytest.raises(gops.NotSolved, match=reason) as refusal:
        gops.approximate_strategy(position, rules, max_seconds=math.inf if rules.cards == 13 else 0)
    assert "approximate_strategy" not in str(refusal.value)
    assert ("For every position" in str(refusal.value)) == (rules.cards != 13)


def test_it_is_not_offered_between_rounds_where_it_has_no_answer():
    with pytest.raises(gops.NotSolved) as refusal:
        gops.Tablebase().value(replace(SECOND_ROUND, showing=None), max_seconds=0)
    assert "approximate" not in str(refusal.value)


def test_refusals_offer_it(run_gops):
    assert "Or use --approximate" in run_gops("strategy", *TYPED.split(), "--max-seconds", 0, code=2).stderr
    record = gops.Record(CARRY, ("me", "them"), CARRY.deck, (CARRY.deck, CARRY.deck))
    with pytest.raises(gops.NotSolved, match="Or use `approximate=True`"):
        gops.review(record, max_seconds=0)


def test_a_missing_table_offers_the_player(monkeypatch):
    monkeypatch.setattr(gops.Tablebase.require, "__kwdefaults__", {"max_seconds": 0})
    with pytest.raises(gops.NotSolved, match="Or use the player `approximate`"):
        gops.match("equilibrium", "random", CARRY)


@pytest.mark.parametrize(("from_round", "aim"), [(1, "points"), (3, "points"), (7, "points"), (1, "win")])
def test_a_review_marks_its_approximate_rounds_and_adds_up(from_round, aim):
    options = f"--ties carry --objective {aim} --from-round {from_round} --approximate --json"
    found = json.loads(run(f"review {GAME} {options}").stdout)
    marked = [played["number"] for played in found["rounds"] if played["approximate"]]
    assert marked == list(range(max(from_round, 2), 6))
    assert (found["error_bound"] is None, found["typical_error"] is None) == (bool(marked), not marked)
    split = found["start"] - found["my_mistakes"] + found["their_mistakes"] + found["luck"]
    assert split == pytest.approx(found["result"])
    assert gops.list_tables()[0].name == "memo"


def test_a_review_in_the_terminal_says_which_rounds_are_approximate():
    shown = words(run(f"review {GAME} --approximate"))
    assert [f"~{number} " in shown for number in (1, 2, 5, 6)] == [False, True, True, False]
    assert "~ Approximate, with no error bound" in shown


@pytest.mark.parametrize("asking", ["--approximate", "approximate"])
def test_a_person_plays_with_hints_and_no_table(asking):
    shown = words(run(f"play {asking} --ties carry --seed 1", typed="A\nhint\nquit\n"))
    assert "Approximately" in shown
    assert "Approximate, with no error bound" in shown
    assert shown.endswith(".jsonl --approximate")


def test_a_decided_position_is_exact_and_needs_no_solve():
    real = gops.Position(parse_cards("A,6-K"), parse_cards("5-K"), parse_cards("A-9"), showing=9, lead=46)
    for position, value in [(real, 1), (replace(real, lead=-60), -1)]:
        answer = gops.approximate_strategy(position, gops.Rules(objective="win"), max_seconds=0)
        assert isinstance(answer, gops.Strategy) and answer.value == value and answer.error_bound < 1e-9


@pytest.mark.parametrize("side", [1, -1])
def test_a_win_by_force_is_exact_if_there_is_time_to_solve_it(side):
    rules = gops.Rules(objective="win")
    hands = parse_cards("A,2,5,7-J,K"), parse_cards("3-7,10-K")
    position = gops.Position(*hands[::side], parse_cards("A-5,7-10"), showing=4, lead=30 * side)
    assert gops.approximate_strategy(position, rules, max_seconds=0).source == "approximate"
    answer = gops.approximate_strategy(position, rules)
    assert (answer.source, answer.value) == ("solved", side)


def test_many_games_are_reviewed_as_each_alone(tmp_path):
    deck = CARRY.deck
    records = [gops.Record(CARRY, ("a", "b"), deck, (deck[turn:] + deck[:turn], deck[::-1])) for turn in (1, 5)]
    found = gops.review_all(records, approximate=True, per_game=tmp_path / "games.csv")
    alone = [gops.review(record, approximate=True) for record in records]
    assert (found.error_bound, found.typical_error) == (None, alone[0].typical_error)
    means = {player.name: player.mistakes.mean for player in found.players}
    assert means["a"] == pytest.approx(np.mean([review.my_mistakes for review in alone]), abs=1e-5)
    assert means["b"] == pytest.approx(np.mean([review.their_mistakes for review in alone]), abs=1e-5)
    assert (tmp_path / "games.csv").read_text().splitlines()[1].endswith(f",{found.typical_error:.4f}")


def test_a_followed_game_has_advice_in_its_second_round():
    shown = words(run("play --follow --approximate --ties carry", typed="7\n5\n5\n9\nquit\n"))
    assert shown.count("The mix, in percent") == shown.count("The approximate mix, in percent") == 1
    assert shown.endswith(".jsonl --approximate")


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("strategy --showing K --approximate --exact", "Leave one of them out"),
        ("strategy --showing 3 --cards 3 --hidden-bids --approximate", "Leave --approximate out"),
        ("match approximate random --order descending", "Use equilibrium"),
        ("match approximate matching --exact", "solves each endgame anew"),
        ("exploit approximate --exact --decisions 0", "solves each endgame anew"),
        ("match approximate random --cards 8", "Use equilibrium"),
        ("match approximate:points random --rules geier", "Hols der Geier to win with ties carried"),
        ("strategy --showing 3 --rules geier --objective points --approximate", "Play by those rules, or "),
        ("play --rules geier --ties discard --approximate", "Play by those rules, or "),
    ],
)
def test_where_it_does_not_apply(command, remedy):
    with pytest.raises(gops.InputError, match=remedy):
        run(command)


@pytest.mark.parametrize("cards", [9, 10])
def test_a_smaller_deck_is_approximated_from_its_first_move(cards):
    typed = f"strategy --cards {cards} --showing 9 --objective win --approximate"
    document = json.loads(run(f"{typed} --json").stdout)
    assert (document["source"], document["error_is_estimated"]) == ("approximate", False)
    assert document["value"] == pytest.approx(0, abs=1e-6)
    assert "estimate" not in words(run(typed))


def test_hols_der_geier_has_advice_from_the_first_move_with_its_error_called_an_estimate():
    typed = "strategy --rules geier --showing -5 --approximate"
    assert json.loads(run(f"{typed} --json").stdout)["error_is_estimated"]
    assert "With over 10 cards a hand that is an estimate" in words(run(typed))
    followed = words(run("play --follow --rules geier --approximate", typed="-3\n5\n5\n2\nquit\n"))
    assert followed.count("The approximate mix, in percent") == 2
    assert "that is an estimate" in words(run("play --rules geier --approximate --seed 1", typed="hint\nquit\n"))


def test_a_game_of_hols_der_geier_is_played_and_reviewed_with_no_table():
    records = []
    gops.match("approximate", "random", GEIER, games=1, seed=1, jobs=1, on_game=records.append)
    review = gops.review(records[0], approximate=True)
    assert [played.approximate for played in review.rounds] == [True] * 7 + [False] * 8
    assert review.my_mistakes < 1e-4 < 0.05 < review.their_mistakes
    assert [table.name for table in gops.list_tables()] == ["memo"]


def test_other_prizes_with_no_model_are_refused_until_their_ending():
    for_points = gops.Rules.named("geier", objective="points")
    with pytest.raises(gops.NotSolved, match=r"No approximation is shipped .* ask `Tablebase.strategy`"):
        gops.approximate_strategy(gops.Position(GEIER.deck, GEIER.deck, GEIER.prizes, showing=3), for_points)
    ending = gops.Position([1, 2], [1, 3], [-5, 2], showing=-5)
    assert gops.approximate_strategy(ending, for_points).source == "solved"


def test_rules_with_no_model_get_a_note_and_exact_answers():
    shown = words(run("play --approximate --cards 4 --seed 1", typed="hint\nquit\n"))
    assert "No approximation is shipped for 4 cards" in shown
    assert "Equilibrium" in shown

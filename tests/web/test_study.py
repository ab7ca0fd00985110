import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gops_solver import Record, Rules, record_line, review, solve, written_rules
from gops_solver.formats.table_files import parse_prize_table
from gops_solver.web.study import OPENING_FORMATS

GAME = Record(Rules(6, ties="carry"), ("Ann", "Bob"), (4, 2, 3, 6, 1, 5), ((5, 2, 1, 6, 3, 4), (4, 2, 5, 1, 3, 6)))
PARAMETERS = "mine prizes showing lead pot ties my_bid table opponent game prize_deck column"
OF_THREE = Record(Rules(1), ("a", "b", "c"), (1,), ((1,), (1,), (1,)))


def test_a_position_has_the_published_answer(client):
    answer = client.get("/api/position?mine=2,4&theirs=A,3&prizes=Q-K&showing=K").json()  # Rhoads and Bartholdi
    assert answer["value"] == pytest.approx(313 / 25)
    assert (answer["mine"]["4"], answer["theirs"]["3"]) == pytest.approx((13 / 25, 12 / 25))
    assert np.array(answer["matrix"]) == pytest.approx(np.array([[25, -1], [1, 25]]))
    assert answer["bid_values"] == pytest.approx({"2": 313 / 25, "4": 313 / 25})
    assert 0 < answer["error_bound"] < 1e-7


def test_between_rounds_each_prize_has_its_value(client):
    answer = client.get("/api/position?mine=2,3&theirs=1,3&prizes=2,3&ties=carry&pot=2").json()
    assert answer["value"] == pytest.approx(104 / 33)
    assert np.mean([answer["prize_values"][prize] for prize in "23"]) == pytest.approx(104 / 33)


def test_a_repeated_prize_counts_as_often_as_it_can_show(client):
    answer = client.get("/api/position?prize_deck=-1,4,4,0&mine=1,2,4&theirs=1,2,3&prizes=-1,4,4").json()
    values = answer["prize_values"]
    assert answer["value"] == pytest.approx((values["-1"] + 2 * values["4"]) / 3)
    assert client.get("/api/rules?rules=geier&ties=split").json() == written_rules(Rules.named("geier", ties="split"))


def test_the_routes_approximate_only_when_asked(client):
    question = "/api/position?objective=points&ties=carry&mine=2-K&theirs=A-Q&prizes=A-Q&showing=Q"
    assert client.get(question).json()["code"] == "not-solved"
    assert client.get(f"{question}&approximate=true").json()["source"] == "approximate"
    assert client.get(f"{question}&approximate=true&pot=9").json()["code"] == "unreal"


def test_a_finished_game_has_its_result(client):
    answer = client.get("/api/position?mine=&theirs=&prizes=&lead=-3&objective=win").json()
    assert (answer["value"], answer["can_show"], answer["error_bound"]) == (-1, [], 0)


def test_a_step_settles_the_round_and_turns_up_a_sure_prize(client):
    def step(**query):
        return client.get("/api/step", params={"cards": 3, "showing": 3, "lead": 1} | query).json()["position"]

    after = {"mine": [2, 3], "theirs": [1, 3], "prizes": [1, 2], "showing": None, "lead": -2, "pot": 0}
    assert step(my_bid="A", their_bid=2) == after
    tied = step(my_bid=2, their_bid=2, ties="carry", order="descending")
    assert (tied["lead"], tied["pot"], tied["showing"]) == (1, 3, 2)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("position?mine=1,2", "equally many"),
        ("position?mine=1,1&theirs=1,2&prizes=1,2", "more than once"),
        ("position?cards=3&showing=K", "not among the prizes"),
        ("position?cards=3&pot=2", "only when ties carry"),
        ("position?cards=16", "1 to 15 cards"),
        ("position?cards=x", "'cards'"),
        ("position?objective=glory", "'points' or 'win'"),
        ("position?mien=1", "'mien': No such parameter"),
        ("step?cards=3&my_bid=1&their_bid=1", "is showing"),
        ("step?cards=3&showing=1&my_bid=1&their_bid=4", "not in theirs"),
        ("step?cards=3&showing=1", "'my_bid'"),
        ("opening?cards=3&format=exe", "csv"),
    ],
)
def test_a_bad_request_names_its_cause(client, path, cause):
    answer = client.get(f"/api/{path}")
    assert answer.status_code == 400
    assert cause in answer.json()["error"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    st.sampled_from(["GET position", "GET step", "GET opening", "POST games", "POST review"]),
    st.dictionaries(
        st.sampled_from(PARAMETERS.split()),
        st.text(max_size=6) | st.integers().map(str) | st.sampled_from(["1", "1-3", "carry", "a.csv", "a.json"]),
        max_size=3,
    ),
    st.binary(max_size=30),
)
def test_any_request_gets_an_answer_or_a_4xx(client, route, query, body):
    method, path = route.split()
    deck = {} if path == "review" else {"cards": 3}
    answer = client.request(method, f"/api/{path}", params=query | deck, content=body)
    assert answer.status_code < 300 or (400 <= answer.status_code < 500 and answer.json()["error"])


def test_the_opening_downloads_in_every_format(client):
    files = {name: client.get(f"/api/opening?cards=5&format={name}") for name in OPENING_FORMATS}
    assert all(f'"opening-points-5.{name}"' in file.headers["content-disposition"] for name, file in files.items())
    assert files["json"].json()["weights"]["1"] == pytest.approx([0.0470, 0.8327, 0.1203, 0, 0], abs=1e-4)
    assert parse_prize_table(files["csv"].content, "opening.csv", Rules(5)).rows[5][4] == pytest.approx(0.8636, 1e-3)
    assert files["png"].content.startswith(b"\x89PNG")


def test_what_comes_from_a_shipped_opening_says_so(client, nothing_on_demand, monkeypatch, tmp_path):
    rules = Rules(5)
    opening = solve(rules, tmp_path / "elsewhere").opening
    shipped = {prize: (opening.matrices[prize - 1], 1e-9) for prize in rules.deck}
    monkeypatch.setattr("gops_solver.tablebase.sources._shipped_opening", {rules: shipped}.get)
    for path in ("position?showing=2&", "position?", "opening?"):
        assert client.get(f"/api/{path}cards=5").json()["source"] == "precomputed"
    one_round = record_line(Record(rules, ("a", "b"), (2,), ((1,), (5,))))
    assert client.post("/api/review", content=one_round).json()["precomputed"]


def test_a_review_is_that_of_the_python_api(client, tmp_path):
    answer = client.post("/api/review?seat=2&objective=win", content=record_line(GAME).encode("utf-16")).json()
    expected = review(GAME, tmp_path, seat=1, objective="win").as_dict()
    added = {"game": 1, "games": 1, "rounds_played": 6, "precomputed": False, "source": "table"}
    added |= {"faulty_games": 0, "faults": {}, "columns": {}}
    assert answer == json.loads(json.dumps(expected)) | added
    assert answer["scores"] == [11, 10]


def test_one_game_that_cannot_be_reviewed_does_not_hide_the_others(client):
    file = record_line(GAME) + record_line(OF_THREE)
    last = client.post("/api/review", content=file)
    assert (last.status_code, last.json()["games"]) == (400, 2)
    assert client.post("/api/review?game=1", content=file).json()["result"] == -1
    assert "1 to 2" in client.post("/api/review?game=0", content=file).json()["error"]


def test_the_end_of_a_full_game_is_reviewed_without_a_table(client):
    deck = Rules().deck
    file = record_line(Record(Rules(objective="win"), ("a", "b"), deck, (deck, deck[::-1])))
    assert client.post("/api/review", content=file).json()["code"] == "not-solved"
    assert len(client.post("/api/review?from_round=7", content=file).json()["rounds"]) == 7


def test_a_name_that_is_not_valid_unicode_is_still_answered(client):
    file = record_line(GAME).replace("Ann", r"\ud800")
    assert client.post("/api/review", content=file).json()["players"][0] == "\ud800"


@pytest.mark.parametrize(
    ("query", "remedy"),
    [
        ("cards=4&mine=9&theirs=1&prizes=1", "or use 9 cards."),
        ("cards=4&pot=2", 'Use the tie rule "carry"'),
        ("cards=4&order=ascending&showing=3", "or use random order."),
    ],
)
def test_a_remedy_is_in_the_words_of_the_page(client, query, remedy):
    assert remedy in client.get(f"/api/position?{query}").json()["error"]

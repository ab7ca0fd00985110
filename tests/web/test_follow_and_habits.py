import pytest

import gops_solver as gops
from gops_solver import Record, Rules, record_line, review
from gops_solver.web import limits
from gops_solver.web.engine import Engine

RULES = Rules(3, order="ascending")
CARELESS = Record(RULES, ("me", "them"), (1, 2, 3), ((3, 2, 1), (1, 2, 3)))
SOUND = Record(RULES, ("me", "them"), (1, 2, 3), ((1, 2, 3), (1, 2, 3)))


def habits(client, records, query=""):
    return client.post(f"/api/habits?{query}", content="".join(map(record_line, records))).json()


def test_a_followed_game_is_worked_out_from_its_cards(client):
    game = client.get("/api/follow?ties=carry&prizes=K,5,2&mine=Q,3&theirs=A,3").json()
    assert (game["scores"], game["history"][-1]["pot"]) == ([13, 0], 5)
    assert [game["position"][field] for field in ("showing", "lead", "pot")] == [2, 13, 5]
    assert gops.GameFile(game["record"].encode()).records()[0].prizes == (13, 5)
    assert client.get("/api/follow?order=descending&mine=1&theirs=2").json()["can_show"] == [12]


@pytest.mark.parametrize(
    "query",
    ["prizes=1&mine=1", "prizes=1,2", "mine=1&theirs=1", "prizes=1,1&mine=1&theirs=1", "cards=1&mine=1,1&theirs=1,1"],
)
def test_an_impossible_followed_game_is_refused(client, query):
    assert client.get(f"/api/follow?{query}").json()["code"] == "bad-input"


@pytest.mark.parametrize(
    ("games", "verdict"),
    [
        ([CARELESS] * 3 + [SOUND] * 3, "shrinking"),
        ([SOUND] * 3 + [CARELESS] * 3, "growing"),
        ([CARELESS] * 2 + [SOUND] * 2, "unclear"),
        ([CARELESS, CARELESS, SOUND, CARELESS, SOUND, SOUND], "unclear"),
        ([SOUND] * 6, "unclear"),
    ],
)
def test_a_trend_is_claimed_only_on_evidence(client, games, verdict):
    assert habits(client, games)["trend"]["verdict"] == verdict


def test_a_game_by_name_says_how_a_log_was_played(client):
    log = "prizes,Ann bid,Bob bid\n2 -1 4,1 2 3,1 3 2"
    asked = client.post("/api/review?prize_deck=-1,2,4", content=log).json()["question"]
    assert (asked["option"], asked["choices"]) == ("ties", ["split", "discard", "carry"])
    found = client.post("/api/review?rules=geier&prize_deck=-1,2,4", content=log).json()
    assert (found["scores"], found["rules"]["objective"]) == ([4, 1], "win")


def test_each_game_of_the_habits_takes_a_turn_of_its_own(client, monkeypatch):
    """So each has the whole deadline, and other requests are served between them."""
    turns = []
    answer = Engine._answer
    monkeypatch.setattr(Engine, "_answer", lambda *arguments: turns.append(arguments) or answer(*arguments))
    assert len(habits(client, 4 * [SOUND])["mistakes"]) == len(turns) == 4


def test_habits_follow_the_player_and_add_up_to_the_mistakes(client, tmp_path, monkeypatch):
    other_seat = Record(RULES, ("them", "me"), CARELESS.prizes, CARELESS.bids[::-1])
    broken_off = Record(RULES, ("me", "them"), (1,), ((3,), (1,)))
    other_rules = Record(Rules(3), CARELESS.players, CARELESS.prizes, CARELESS.bids)
    strangers = Record(RULES, ("a", "b"), CARELESS.prizes, CARELESS.bids)
    games = [CARELESS, broken_off, other_seat, other_rules, strangers, SOUND]
    cost = review(CARELESS, tmp_path).my_mistakes
    found = habits(client, games)
    assert found["mistakes"] == {"1": cost, "3": cost, "6": 0}
    assert found["seats"] == {"1": 1, "3": 2, "6": 1}
    assert sum(habit["cost_a_game"] for habit in found["habits"]) == pytest.approx(2 * cost / 3)
    assert [found["habits"][0][field] for field in ("prizes", "direction", "bids")] == [[1], "too high", 2]
    assert habits(client, games, "game=5")["trend"] is None
    monkeypatch.setattr(limits, "MAX_COMPARED_GAMES", 2)
    assert list(habits(client, games)["mistakes"]) == ["3", "6"]

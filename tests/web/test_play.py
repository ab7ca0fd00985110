import subprocess
import sys

import pytest

import gops_solver as gops
from gops_solver import Rules, written_rules
from gops_solver.players.registry import built_ins_for
from gops_solver.web import limits

BACKWARDS = b"prize,1,2,3\n1,0,0,1\n2,0,1,0\n3,1,0,0\n"


def start(client, content=None, **query):
    answer = client.post("/api/games", params=query, content=content)
    assert answer.status_code == 201, answer.text
    return answer.json()


def bid(client, game, card):
    return client.post(f"/api/games/{game['id']}/bids", params={"round": len(game["history"]) + 1, "card": card})


def play_out(client, game):
    while game["position"]:
        game = bid(client, game, game["position"]["mine"][0]).json()
    return game


@pytest.mark.parametrize("opponent", [*built_ins_for(Rules(4)), "equilibrium:win"])
def test_a_whole_game_gives_a_legal_record(client, opponent):
    game = play_out(client, start(client, cards=4, ties="carry", opponent=opponent))
    (record,) = gops.GameFile(game["record"].encode()).records()
    assert record.finished
    assert (record.rules, record.players) == (Rules(4, ties="carry"), ("you", opponent))
    assert (record.bids[0], list(record.scores)) == ((1, 2, 3, 4), game["scores"])
    assert client.get(f"/api/games/{game['id']}").json() == game


def test_nothing_sent_depends_on_the_prizes_to_come(client, monkeypatch):
    seen = []
    for order in [(2, 4, 1, 3, 5), (2, 4, 5, 3, 1)]:
        monkeypatch.setattr("gops_solver.game.referee.deal", lambda rules, chance, order=order: order)
        game = start(client, cards=5, opponent="highest")
        seen.append([document | {"id": "", "series": ""} for document in (game, bid(client, game, 1).json())])
    assert seen[0] == seen[1]
    assert seen[0][1]["history"] == [{"prize": 2, "bids": [1, 5], "gains": [0, 2], "pot": 0}]


def test_nothing_sent_depends_on_the_opponents_next_bid(client):
    one, other = (start(client, cards=5, order="ascending", opponent=name) for name in ("highest", "lowest"))
    assert str(one | {"id": "", "series": ""}).replace("highest", "lowest") == str(other | {"id": "", "series": ""})


def test_a_refused_bid_changes_nothing(client):
    first = start(client, cards=3, opponent="lowest")
    second = bid(client, first, 2).json()
    twice, spent, no_card = bid(client, first, 3), bid(client, second, 2), bid(client, second, "x")
    assert (twice.status_code, twice.json()["code"]) == (409, "stale")
    assert (spent.status_code, no_card.status_code) == (400, 400)
    assert "not in their hand" in spent.json()["error"]
    assert client.get(f"/api/games/{first['id']}").json() == second
    assert "over" in bid(client, play_out(client, second), 1).json()["error"]


def test_an_uploaded_table_plays_and_stays_for_the_rematch(client):
    game = start(client, BACKWARDS.decode().encode("utf-16"), cards=3, order="ascending", table="../../mine.csv")
    again = client.post(f"/api/games/{play_out(client, game)['id']}/rematch").json()
    assert (again["opponent"], again["history"]) == ("mine.csv", [])
    assert [played["bids"][1] for played in play_out(client, again)["history"]] == [3, 2, 1]


def test_no_path_is_opened_and_no_code_is_run(client, tmp_path):
    (table := tmp_path / "table.csv").write_bytes(BACKWARDS)
    (bot := tmp_path / "bot.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nbot = lambda view: view.mine[0]")
    attempts = [
        ({"opponent": str(table)}, b"", "not a built-in"),
        ({"opponent": f"{bot}:bot"}, b"", "not a built-in"),
        ({"opponent": f"best-response:{bot}:bot"}, b"", "not a built-in"),
        ({"opponent": str(bot)}, b"", "not a built-in"),
        *(
            ({"opponent": f"{prefix}run:{sys.executable} {bot}"}, b"", "not a built-in")
            for prefix in ("", " ", "best-response:", "best-response:best-response:", "equilibrium:", "random:")
        ),
        ({"table": f"run:{sys.executable} {bot}"}, b"", "no per-prize table"),
        ({"table": f"run:{sys.executable} {bot} .csv"}, b"", "is empty"),
        ({"table": str(table)}, b"", "is empty"),
        ({"table": "bot.py"}, bot.read_bytes(), "no per-prize table"),
        ({"table": "table.csv", "opponent": "random"}, BACKWARDS, "one opponent"),
    ]
    for query, content, cause in attempts:
        answer = client.post("/api/games", params=query | {"cards": 3}, content=content)
        assert answer.status_code == 400
        assert cause in answer.json()["error"]
    assert not (tmp_path / "ran").exists()


def test_past_the_limit_the_game_left_alone_longest_is_forgotten(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GAMES", 2)
    first, second = (start(client, opponent="random") for _ in range(2))
    bid(client, first, 1)
    third = start(client, opponent="random")
    assert [client.get(f"/api/games/{game['id']}").status_code for game in (first, second, third)] == [200, 404, 200]


def test_the_solver_is_no_opponent_until_its_table_is_stored(client, nothing_on_demand):
    answer = client.post("/api/games?cards=5&opponent=equilibrium:win")
    assert (answer.status_code, answer.json()["code"]) == (409, "not-solved")
    assert answer.json()["rules"] == written_rules(Rules(5, "win"))


def test_the_server_starts_without_waiting_for_numba():
    check = "import sys, gops_solver.web.server; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], timeout=120).returncode == 0

import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from fastapi.testclient import TestClient

from gops_solver.game.rules import Rules
from gops_solver.support.errors import GopsError
from gops_solver.tablebase import solve as solver
from gops_solver.tablebase.cache import writing
from gops_solver.web import limits
from gops_solver.web.app import create_app


def solve_when(client, reached=lambda solve: solve["state"] != "running"):
    for _ in range(6000):
        if reached(solve := client.get("/api/status").json()["solve"]):
            return solve
        time.sleep(0.01)
    pytest.fail(f"The solve stays at {solve}.")


def test_a_solve_is_estimated_then_run_then_used(client, nothing_on_demand):
    position = "/api/position?cards=6&showing=1"
    assert client.get(position).json()["code"] == "not-solved"
    before = client.get("/api/solve?cards=6").json()
    assert (before["stored"], before["obstacle"]) == (False, None)
    assert before["estimate"]["disk_bytes"] > 0
    assert client.post("/api/solve?cards=6").status_code == 202
    assert solve_when(client)["state"] == "done"
    assert client.get("/api/solve?cards=6").json()["stored"]
    assert client.get(position).json()["source"] == "table"


def test_one_solve_runs_at_a_time_and_can_be_cancelled(client, tmp_path):
    with writing(tmp_path / "points-6", None):  # the solve waits for this, as for another process
        client.post("/api/solve?cards=6")
        assert client.post("/api/solve?cards=5").json()["code"] == "busy"
        assert client.get("/api/position?cards=4&showing=1").status_code == 200
        assert client.delete("/api/solve").status_code == 202
        assert solve_when(client)["state"] == "cancelled"
    assert client.delete("/api/solve").status_code == 409
    assert client.get("/api/status").json()["tables"] == []


def test_progress_and_failure_are_reported(client, monkeypatch):
    seen = threading.Event()

    def failing(rules, cache, progress):
        progress(1, 4)
        seen.wait(60)
        raise GopsError("The disk is full.")

    monkeypatch.setattr("gops_solver.solve", failing)
    client.post("/api/solve?cards=6")
    assert solve_when(client, lambda solve: solve["progress"] == 0.25)["time_left"]
    seen.set()
    assert solve_when(client)["error"] == "The disk is full."


def test_a_solve_past_the_limit_is_left_to_the_terminal(client, monkeypatch):
    monkeypatch.setattr(limits, "SOLVE_SECONDS", 0)
    answer = client.post("/api/solve?cards=6&objective=win")
    assert answer.status_code == 400
    assert "`gops solve --cards 6 --objective win`" in answer.json()["error"]


def test_a_request_that_runs_late_is_stopped(client, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DEADLINE_SECONDS", 0)
    with writing(tmp_path / "points-5", None):
        assert client.post("/api/games?cards=5").json()["code"] == "not-solved"


def test_a_damaged_table_is_an_error_and_a_solve_mends_it(client, tmp_path):
    client.post("/api/games?cards=5")
    (tmp_path / "points-5" / "manifest.json").write_text("{")
    answer = client.get("/api/position?cards=5&showing=1&ties=discard")
    assert answer.status_code == 500
    assert "damaged" in answer.json()["error"]
    client.post("/api/solve?cards=5")
    assert solve_when(client)["state"] == "done"
    assert client.get("/api/position?cards=5&showing=1&ties=discard").json()["source"] == "table"


def test_while_the_solver_compiles_heuristics_play_and_few_requests_wait(compiling, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING", 1)
    compiling.clear()
    with TestClient(create_app(tmp_path), base_url="http://localhost") as client, ThreadPoolExecutor(2) as threads:
        asked = [threads.submit(client.get, "/api/position?cards=3") for _ in range(2)]
        assert next(as_completed(asked)).result().status_code == 429
        assert not client.get("/api/status").json()["ready"]
        game = client.post("/api/games?opponent=counting").json()
        assert client.post(f"/api/games/{game['id']}/bids?round=1&card=K").status_code == 200
        compiling.set()
        assert sorted(answer.result().status_code for answer in asked) == [200, 429]
        assert client.get("/api/status").json()["ready"]


def test_the_page_answers_from_a_trimmed_table_and_never_fills_it(client, tmp_path):
    solver.solve(Rules(6), tmp_path, keep=5)
    assert client.get("/api/position?cards=6&showing=1").json()["source"] == "table"
    endgame = "/api/position?cards=6&mine=1,2,3&theirs=2,4,6&prizes=1,2,3&showing=1"
    assert client.get(endgame).json()["source"] == "solved"
    assert "whole, run `gops solve --cards 6 --keep 1`" in client.get("/api/solve?cards=6").json()["obstacle"]
    assert client.post("/api/solve?cards=6").status_code == 400

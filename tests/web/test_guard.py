import json
import re
import signal
import socket
import subprocess
import sys
from itertools import product
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

from gops_solver import Rules, solve
from gops_solver.cli.serve import serve
from gops_solver.web import app, limits


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "127.0.0.1:8013", "[::1]:8013"])
def test_loopback_names_are_served(client, host):
    assert client.get("/api/status", headers={"host": host, "origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"host": "localhost:8013@other.example"},
        {"host": "192.0.2.1"},
        {"host": ""},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:8014"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_a_foreign_request_is_refused_and_starts_nothing(client, headers):
    answer = client.post("/api/solve?cards=3", headers=headers)
    assert (answer.status_code, answer.json()["code"]) == (403, "foreign")
    assert client.get("/api/status").json()["solve"] is None


def test_a_link_from_another_site_opens_the_page_but_a_foreign_host_does_not(client):
    assert client.get("/", headers={"sec-fetch-site": "cross-site"}).status_code == 200
    assert client.get("/", headers={"host": "other.example"}).status_code == 403


def test_with_a_secret_only_its_link_its_cookie_and_its_token_are_served(compiling, tmp_path):
    with TestClient(app.create_app(tmp_path, "0.0.0.0", "sesame"), base_url="http://localhost:8013") as client:
        wrong = [{}, {"authorization": "Bearer sesam"}, {"authorization": "Basic sesame"}, {"cookie": "gops-8013="}]
        paths = "/", "/?secret=", "/?secret=sésame", "/static/js/main.js", "/nowhere", "/api/status?secret=sesame"
        for headers, path in product(wrong, paths):
            answer = client.get(path, headers=headers)
            assert (answer.status_code, answer.json()["code"]) == (401, "locked")
            assert "sesame" not in f"{answer.headers} {answer.text}"
        assert client.post("/api/solve?cards=3").status_code == 401
        assert client.get("/api/status", headers={"authorization": "Bearer sesame"}).json()["solve"] is None

        assert "HttpOnly" in client.get("/?secret=sesame").headers["set-cookie"]
        assert client.post("/api/games?opponent=random").status_code == 201
        assert client.post("/api/solve?cards=3", headers={"origin": "http://other.example"}).status_code == 403


@pytest.mark.parametrize("as_json", [False, True])
def test_beyond_loopback_the_command_prints_a_new_secret_link(monkeypatch, capsys, as_json):
    secrets = []
    monkeypatch.setattr("gops_solver.web.server.run", lambda listener, host, cache, secret: secrets.append(secret))
    for _ in range(2):
        serve(port=0, host="0.0.0.0", as_json=as_json)
        printed = capsys.readouterr().out
        address = json.loads(printed)["url"] if as_json else printed.split()[1]
        assert re.fullmatch(rf"http://(?!0\.0\.0\.0)[\w.]+:\d+/\?secret={secrets[-1]}", address)
        assert ("█" in printed) != as_json
    assert secrets[0] != secrets[1]


@pytest.mark.parametrize("path", ["/", "/static/js/main.js", "/api/status", "/nowhere"])
def test_every_answer_confines_the_page(client, path):
    policy = client.get(path).headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/docs", "/redoc", "/openapi.json", "/static/%2e%2e/app.py", "/static/a%00"])
def test_nothing_else_is_served(client, path):
    answer = client.get(path)
    assert (answer.status_code, answer.json()["code"]) == (404, "no-route")


def test_the_page_names_no_outside_address():
    files = [
        file
        for file in (Path(app.__file__).parent / "static").rglob("*")
        if file.is_file() and "LICENSE" not in file.name
    ]
    addresses = {found for file in files for found in re.findall(r"https?://[^\s\"']+", file.read_text("utf-8"))}
    namespaces = {"2000/svg", "1998/Math/MathML", "1999/xhtml"}  # which are never fetched
    assert addresses == {f"http://www.w3.org/{namespace}" for namespace in namespaces}


@pytest.mark.parametrize("path", ["/api/review", "/api/games?table=big.csv"])
def test_an_upload_past_the_limit_is_refused(client, path):
    answer = client.post(path, content=iter([b" " * limits.MAX_UPLOAD_BYTES, b" "]))
    assert answer.status_code == 413
    assert "1.00 MB" in answer.json()["error"]


def test_the_routes_are_those_that_the_manual_lists(client):
    routes = {(method, route.path) for route in client.app._app.routes for method in getattr(route, "methods", ())}
    manual = (Path(__file__).parents[2] / "docs" / "web.md").read_text("utf-8")
    listed = re.findall(r"^\| `([A-Z]+) (/api/\S+)`", manual.replace("/ID", "/{game_id}"), re.MULTILINE)
    assert {route for route in routes if route[1] != "/"} == set(listed)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_serves_on_loopback_until_ctrl_c(tmp_path):
    solve(Rules(2), tmp_path)
    command = [sys.executable, "-m", "gops_solver", "serve", "--port", "0", "--cache", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=200) as client:
                assert "<title>Goofspiel" in client.get("/").text
                assert client.post("/api/games?opponent=random").status_code == 201
                assert client.get("/api/status").json()["tables"] == ["points-2"]
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
            assert server.returncode in (130, 0)  # 0 when the tests run as a background job, which ignores Ctrl-C
        finally:
            server.kill()


def test_a_port_in_use_gets_one_message(run_gops):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in run_gops("serve", "--port", taken.getsockname()[1], code=2).stderr

import threading

import pytest
from fastapi.testclient import TestClient

from gops_solver.web import engine, limits
from gops_solver.web.app import create_app


@pytest.fixture(scope="session")
def compiled():
    engine._compile_answers()
    engine._compile_solver()


@pytest.fixture
def compiling(compiled, monkeypatch):
    """Servers of this test skip the compiling, which is done. Clear the event before one starts to keep it waiting."""
    done = threading.Event()
    done.set()
    monkeypatch.setattr(engine, "_compile_answers", lambda: done.wait(60))
    monkeypatch.setattr(engine, "_compile_solver", lambda: None)
    yield done
    done.set()


@pytest.fixture
def nothing_on_demand(monkeypatch):
    """Makes a small deck behave as the full one does: too much to solve within a request."""
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0)


@pytest.fixture
def client(compiling, tmp_path):
    """A server in this process, with an empty cache in `tmp_path`."""
    with TestClient(create_app(tmp_path), base_url="http://127.0.0.1:8013") as client:
        yield client

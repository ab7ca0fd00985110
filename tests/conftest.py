import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

os.environ["GOPS_SPEED"] = "0.25"  # so that what is refused as too long does not depend on the machine


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """The default cache of every test, so that small tables are solved once and no real cache is touched."""
    os.environ["GOPS_CACHE"] = str(folder := tmp_path_factory.mktemp("cache"))
    return folder


@pytest.fixture(autouse=True)
def no_cache_given(monkeypatch):
    """A command that is run in this process must not leave its `--cache` in the remedies of the next test."""
    monkeypatch.setattr("gops_solver.support.remedies.Command.given_cache", None)


@pytest.fixture
def run_gops():
    """Run the real command in its own process, and check how it exits."""

    def run(*arguments, code=0, env=None, **options):
        command = [sys.executable, "-m", "gops_solver", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, text=True, timeout=240, env=os.environ | (env or {}), **options
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == code, done.stderr
        return done

    return run

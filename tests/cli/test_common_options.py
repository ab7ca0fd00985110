import json

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from gops_solver.cli.app import app

COMMANDS = get_command(app).commands
COMMON = {"--cards", "--objective", "--ties", "--order", "--hidden-bids", "--cache", "--jobs", "--seed", "--json"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_takes_every_common_option(name):
    assert {option for parameter in COMMANDS[name].params for option in parameter.opts} >= COMMON


def test_an_option_that_has_no_effect_is_noted_and_leaves_the_json_whole():
    done = CliRunner().invoke(app, "players --jobs 1 --ties carry --json", catch_exceptions=False)
    assert json.loads(done.stdout)["players"]
    assert done.stderr.splitlines() == [f"Note: --{name} has no effect on `gops players`." for name in ("ties", "jobs")]


@pytest.mark.parametrize(
    "command", ["exploit random", "exploit equilibrium", "export -o out.csv", "review --prizes 1 --mine 1 --theirs 1"]
)
def test_jobs_reach_the_solve_of_a_missing_table(command, tmp_path, monkeypatch):
    class Solving(Exception):
        pass

    def solve(rules, cache, *, jobs, **others):
        raise Solving(jobs)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gops_solver.tablebase.sources.solve", solve)
    with pytest.raises(Solving, match=r"^7$"):
        CliRunner().invoke(app, f"{command} --cards 3 --jobs 7 --cache cache", catch_exceptions=False)

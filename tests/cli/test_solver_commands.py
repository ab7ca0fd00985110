import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import gops_solver as gops

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and rlimits")
ENDGAME = "--mine", "2,4", "--theirs", "a 3", "--prizes", "Q-K", "--showing", "k"


def test_solve_then_list_then_remove(run_gops, tmp_path):
    options = "--cards", 5, "--cache", tmp_path, "--json"
    planned = json.loads(run_gops("solve", "--dry-run", *options).stdout)
    assert not list(tmp_path.iterdir())
    solved = json.loads(run_gops("solve", *options).stdout)
    assert solved["opening"][0] == pytest.approx([0.0470, 0.8327, 0.1203, 0, 0], abs=1e-4)
    assert 0 < solved["error_bound"] < 1e-7 and solved["seconds"] > 0
    assert (solved["states"], solved["matrix_games"]) == (planned["states"], planned["matrix_games"])
    assert "points-5" in run_gops("cache", "--cache", tmp_path).stdout
    assert json.loads(run_gops("cache", "--remove", "points-5", *options[2:]).stdout)["tables"] == []


def test_strategy(run_gops):
    answer = json.loads(run_gops("strategy", *ENDGAME, "--json").stdout)
    assert (answer["value"], answer["mine"]["4"], answer["theirs"]["3"]) == pytest.approx((12.52, 0.52, 0.48))
    assert answer["bid_values"] == pytest.approx({"2": 12.52, "4": 12.52})
    exact = json.loads(run_gops("strategy", *ENDGAME, "--json", "--exact").stdout)
    assert (exact["value"], exact["mine"]["4"], exact["error_bound"]) == ("313/25", "13/25", 0)


def test_the_first_move_needs_no_table_and_suits_an_ascii_pipe(run_gops, tmp_path):
    shown = run_gops("strategy", "--showing", "K", "--cache", tmp_path, env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "precomputed" in shown and "66.1" in shown and "\\" not in shown and "\x1b" not in shown


def cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))


@posix_only
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve --cards 0", "from 1 to 16"),
        ("solve --cards 40", "from 1 to 16"),
        ("solve --cards 16 --objective win --ties carry", "fewer cards"),
        ("solve --cards 16", "memory"),
        ("solve --jobs 0", "jobs"),
        ("strategy", "--showing"),
        ("strategy --mine 1,2 --showing 1", "equally many"),
        ("strategy --showing 1 --exact", "limited to 6 cards"),
        ("match random random --games 1000000000000", "games"),
    ],
)
def test_mistakes_and_excess_get_one_message_under_a_memory_cap(arguments, message, run_gops):
    done = run_gops(*arguments.split(), code=2, preexec_fn=cap_memory)
    assert done.stderr.count("Error: ") == 1 and message in done.stderr.splitlines()[-1] and not done.stdout


def test_help_imports_nothing_heavy(run_gops):
    done = run_gops("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "typer" in done.stderr and not any(name in done.stderr for name in ("numba", "numpy", "fastapi"))
    assert "--install-completion" in done.stdout
    assert run_gops("--version").stdout == f"gops {gops.__version__}\n"


@posix_only
def test_ctrl_c_stops_a_solve_and_keeps_its_shards(tmp_path):
    command = [sys.executable, "-m", "gops_solver", "solve", "--cards", "12", "--cache", tmp_path]
    listen = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as solving:
        while solving.poll() is None and not list(tmp_path.glob("*/05-*")):
            time.sleep(0.05)
        solving.send_signal(signal.SIGINT)
        assert "Stopped" in solving.communicate(timeout=60)[1] and solving.returncode == 130
    assert [table.state for table in gops.list_tables(tmp_path)] == ["unfinished"]


def test_a_processor_without_avx2_gets_the_same_values(run_gops, tmp_path):
    generic = {"NUMBA_CPU_NAME": "generic"}
    for objective in ("points", "win"):
        run_gops("solve", "--cards", 7, "--objective", objective, "--cache", tmp_path, env=generic)
        rules = gops.Rules(7, objective)
        found, usual = gops.solve(rules, tmp_path), gops.solve(rules)
        assert np.abs(found.opening.matrices - usual.opening.matrices).max() <= found.error_bound + usual.error_bound


def test_trimming_says_first_what_it_removes(run_gops, tmp_path):
    gops.solve(gops.Rules(5), tmp_path)
    options = "solve", "--cards", 5, "--keep", 4, "--cache", tmp_path
    needs = json.loads(run_gops(*options, "--dry-run", "--json").stdout)
    assert needs["peak_disk_bytes"] - needs["final_disk_bytes"] == needs["removed_bytes"] > 0
    assert [table.keep for table in gops.list_tables(tmp_path)] == [1]
    assert "To remove: " in run_gops(*options).stderr
    assert "--keep 4" in " ".join(run_gops("cache", "--cache", tmp_path).stdout.split())

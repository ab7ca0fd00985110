"""A tablebase among other processes, and within a process's limits."""

import multiprocessing
import os
import pickle

import pytest
from real_games import real_positions

import gops_solver as gops
from gops_solver.solver import plan

RULES = gops.Rules(5, "win")
POSITIONS = list(real_positions(RULES, 2))

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
forking = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def answers_in_a_forked_child(ask):
    child = multiprocessing.get_context("fork").Process(target=ask)
    child.start()
    child.join(60)
    child.kill()
    return child.exitcode == 0


def test_a_used_tablebase_can_be_pickled(tmp_path):
    gops.solve(RULES, tmp_path, keep=4)
    tablebase = gops.Tablebase(RULES, tmp_path)
    values = [tablebase.value(position) for position in POSITIONS]
    assert len(data := pickle.dumps(tablebase)) < 2000
    assert [pickle.loads(data).value(position) for position in POSITIONS] == values


@forking
def test_a_pool_labels_positions_with_a_used_tablebase():
    tablebase = gops.Tablebase(RULES)
    tablebase.require()
    values = [tablebase.value(position) for position in POSITIONS]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(tablebase.value, POSITIONS).get(60) == values


@forking
def test_many_jobs_and_many_tables_fit_in_few_open_files(tmp_path, monkeypatch):
    import resource

    monkeypatch.setattr(plan, "_SHARD_VALUES", 1)
    gops.solve(gops.Rules(3), tmp_path / "compiling")

    def solve_and_read():
        limit = 2 * max(map(int, os.listdir("/dev/fd"))) + 24  # noqa: PTH208
        resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
        gops.solve(rules := gops.Rules(8), tmp_path, jobs=12)
        tablebases = [gops.Tablebase(rules, tmp_path) for _ in range(4)]
        for position in real_positions(rules, 40):
            assert {tablebase.strategy(position).source for tablebase in tablebases} == {"table"}

    assert answers_in_a_forked_child(solve_and_read)

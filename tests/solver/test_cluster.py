"""A real scheduler and two worker processes, on loopback."""

import logging
import os
import socket
import time
from functools import partial

import pytest

import gops_solver as gops
from gops_solver.solver import cluster

distributed = pytest.importorskip("distributed")
RULES = gops.Rules(8, "win")


def local_cluster(workers, **limits):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.CRITICAL}
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, scheduler_kwargs={"allowed_failures": 1}, **options, **limits
    )


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    gops.solve(RULES, folder := tmp_path_factory.mktemp("threads"))
    return files_of(folder)


@pytest.fixture(scope="module")
def client(expected):
    with local_cluster(2) as workers, distributed.Client(workers, set_as_default=False) as client:
        yield client


def files_of(cache):
    return {path.name: path.read_bytes() for path in cache.glob("win-8/[!.]*")}


def on_workers(client, replacement):
    """Have each worker call `replacement(solve_shard, *arguments)` in place of `solve_shard`."""

    def install():
        from gops_solver.solver.shard import solve_shard
        from gops_solver.tablebase import building

        building.solve_shard = partial(replacement, solve_shard)

    client.wait_for_workers(2)
    client.run(install)


def test_a_killed_worker_costs_only_its_shard_and_the_values_equal_the_local_ones(client, expected, tmp_path):
    log = tmp_path / "started"

    def die_once(real, plan, k, purses, *rest):
        with log.open("a") as file:
            file.write(f"{k} {purses.start}\n")
        if k == 5 and purses.start == 0 and log.read_text().count("5 0\n") == 1:
            os.kill(os.getpid(), 9)
        return real(plan, k, purses, *rest)

    on_workers(client, die_once)
    gops.solve(RULES, tmp_path, scheduler=client.scheduler.address)
    assert files_of(tmp_path) == expected
    assert log.read_text().count("5 0\n") == 2


def test_a_cluster_frees_what_is_not_kept(client, expected, tmp_path):
    on_workers(client, lambda real, *arguments: real(*arguments))
    gops.solve(RULES, tmp_path, scheduler=client.scheduler.address, keep=7)
    kept = {name: data for name, data in files_of(tmp_path).items() if name.endswith(".shard")}
    assert kept == {name: data for name, data in expected.items() if name.startswith(("06", "07", "08"))}


def test_a_shard_that_keeps_failing_is_an_error(client, tmp_path):
    on_workers(client, lambda real, *arguments: 1 / 0)
    with pytest.raises(gops.GopsError, match=r"failed on the cluster.*ZeroDivisionError"):
        gops.solve(RULES, tmp_path, scheduler=client.scheduler.address)


def test_a_worker_that_cannot_see_the_folder_is_an_error(client, tmp_path):
    def elsewhere(real, plan, k, purses, *rest):
        from gops_solver.tablebase.building import solve_to_disk

        solve_to_disk(tmp_path / "not mounted here", plan.rules, k, 0, None)

    on_workers(client, elsewhere)
    with pytest.raises(gops.GopsError, match="cannot see"):
        gops.solve(RULES, tmp_path, scheduler=client.scheduler.address)


def test_a_shard_that_keeps_killing_workers_is_an_error(client):
    with pytest.raises(gops.GopsError, match="keeps killing"):
        cluster.run_on_cluster(client, [lambda tick: os._exit(1)], lambda done: None, lambda at: None)


def test_a_cluster_without_workers_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0.2)
    with local_cluster(0) as empty, pytest.raises(gops.GopsError, match="no worker"):
        gops.solve(RULES, tmp_path, scheduler=empty.scheduler_address)


def test_a_paused_worker_is_an_error_and_not_a_stall(tmp_path, monkeypatch, caplog):
    """A worker in this process counts all of its memory, and has no nanny to kill it."""
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0.5)
    with local_cluster(1, processes=False, protocol="tcp", memory_limit="10MB") as starved:
        while not any(worker.status.name == "paused" for worker in starved.scheduler.workers.values()):
            time.sleep(0.05)
        with pytest.raises(gops.GopsError, match="paused 1 worker for lack of memory"):
            gops.solve(RULES, tmp_path, scheduler=starved.scheduler_address)
    assert "Dask has paused a worker" in caplog.text


def test_a_shard_may_outlast_the_wait_for_a_worker(client, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 2)
    client.wait_for_workers(2)
    done = []
    cluster.run_on_cluster(client, [lambda tick: time.sleep(3)], lambda states: None, done.append)
    assert done == [0]


def test_an_address_where_nothing_listens_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused, pytest.raises(gops.InputError, match="No Dask scheduler"):
        unused.bind(("127.0.0.1", 0))
        gops.solve(RULES, tmp_path, scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")

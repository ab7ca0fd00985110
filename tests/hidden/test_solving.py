"""Solving with hidden bids: the certificate, the stored file, and going on from it."""

import json
import shutil
from itertools import product
from pathlib import Path

import pytest
from plain_hidden import PlainGame

import gops_solver as gops
from gops_solver.hidden import solve as solving
from gops_solver.hidden import workers
from gops_solver.hidden.estimate import iterations_needed
from gops_solver.hidden.solve import equilibrium
from gops_solver.hidden.stored import read_checkpoint
from gops_solver.tablebase.cache import table_folder
from gops_solver.tablebase.strategy_file import STRATEGY_FILE, read_header, write_strategy

FIVE = gops.Rules(5, "win", order="descending", hidden_bids=True)
FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1" / "hidden-cache"


def stored_bytes(cache):
    return (table_folder(FIVE, cache) / STRATEGY_FILE).read_bytes()


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    cache = tmp_path_factory.mktemp("solved")
    gops.solve(FIVE, cache)
    return cache


@pytest.mark.parametrize(("objective", "ties"), list(product(["points", "win"], ["split", "carry"])))
@pytest.mark.parametrize(
    ("cards", "order"), [(1, "random"), (2, "random"), (3, "random"), (4, "ascending"), (4, "descending")]
)
def test_the_stated_exploitability_is_what_a_linear_program_finds(cards, objective, ties, order, tmp_path):
    rules = gops.Rules(cards, objective, ties, order, hidden_bids=True)
    solution = gops.solve(rules, tmp_path, tolerance=1e-5)
    assert solution.exploitability <= 1e-5
    found = PlainGame(rules).best_reply_value(equilibrium(rules, tmp_path).mix)
    assert found == pytest.approx(solution.exploitability, abs=1e-9)


def test_threads_change_no_bit(tmp_path, monkeypatch):
    gops.solve(FIVE, tmp_path / "one", tolerance=0.1, jobs=1)
    monkeypatch.setattr(workers, "SEQUENCES_FOR_THREADS", 0)
    assert gops.estimate(FIVE, tmp_path, jobs=3).jobs == 3
    gops.solve(FIVE, tmp_path / "three", tolerance=0.1, jobs=3)
    assert stored_bytes(tmp_path / "three") == stored_bytes(tmp_path / "one")


def test_a_smaller_tolerance_goes_on_from_the_stored_strategy(solved, tmp_path, caplog):
    caplog.set_level("INFO", "gops_solver")
    rough = gops.solve(FIVE, tmp_path, tolerance=0.01)
    assert equilibrium(FIVE, tmp_path).exploitability == rough.exploitability > 1e-4
    done = []
    fine = gops.solve(FIVE, tmp_path, progress=lambda iterations, total: done.append(iterations))
    assert done[0] == rough.iterations < done[-1] == fine.iterations
    assert f"Going on from iteration {rough.iterations}," in caplog.text
    assert stored_bytes(tmp_path) == stored_bytes(solved)
    assert equilibrium(FIVE, tmp_path).exploitability == fine.exploitability
    assert gops.solve(FIVE, tmp_path, tolerance=0.01).exploitability == fine.exploitability


def test_the_estimate_of_the_iterations_holds_from_the_start_and_from_a_rough_strategy(solved, tmp_path):
    taken = gops.solve(FIVE, solved).iterations
    assert taken / 3 < iterations_needed(FIVE, 1e-4, None) < taken * 3
    for rough in (0.9, 0.05, 1e-3):
        gops.solve(FIVE, tmp_path, tolerance=rough)
        so_far = read_header(table_folder(FIVE, tmp_path), FIVE)
        assert taken / 3 < iterations_needed(FIVE, 1e-4, so_far) < taken * 3
    assert gops.estimate(FIVE, solved).seconds == 0


def stop_after(iterations, cache, monkeypatch):
    def stop(done, total):
        if done > iterations:
            raise gops.Cancelled

    monkeypatch.setattr(solving, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(solving, "REPORT_SECONDS", 0)
    with pytest.raises(gops.Cancelled):
        gops.solve(FIVE, cache, progress=stop)


def test_a_stopped_solve_goes_on_to_the_same_bytes(solved, tmp_path, monkeypatch):
    stop_after(200, tmp_path, monkeypatch)
    assert [table.state for table in gops.list_tables(tmp_path)] == ["unfinished"]
    with pytest.raises(gops.NotSolved, match="not solved yet"):
        equilibrium(FIVE, tmp_path, max_seconds=0)
    done = []
    gops.solve(FIVE, tmp_path, progress=lambda iterations, total: done.append(iterations))
    assert 0 < done[0] <= 200
    assert stored_bytes(tmp_path) == stored_bytes(solved)


def test_a_stopped_solve_may_be_enough_for_a_larger_tolerance(tmp_path, monkeypatch):
    stop_after(200, tmp_path, monkeypatch)
    reached = read_header(table_folder(FIVE, tmp_path), FIVE).exploitability
    assert gops.solve(FIVE, tmp_path, tolerance=reached).exploitability == reached
    assert gops.verify(FIVE, tmp_path).ok


@pytest.mark.parametrize("place", [20, 1000, -1], ids=["header", "strategy", "solver's state"])
def test_a_solve_says_that_it_starts_a_damaged_strategy_again(place, solved, tmp_path, caplog):
    caplog.set_level("INFO", "gops_solver")
    folder = shutil.copytree(table_folder(FIVE, solved), table_folder(FIVE, tmp_path))
    damaged = bytearray(stored_bytes(solved))
    damaged[place] ^= 1
    (folder / STRATEGY_FILE).write_bytes(damaged)
    gops.solve(FIVE, tmp_path)
    assert caplog.text.count("is damaged") == 1
    assert stored_bytes(tmp_path) == stored_bytes(solved)


def test_the_audit_catches_a_false_certificate_under_sound_checksums(solved, tmp_path):
    folder = shutil.copytree(table_folder(FIVE, solved), table_folder(FIVE, tmp_path))
    header, state = read_checkpoint(folder, FIVE)
    write_strategy(folder, FIVE, header._replace(exploitability=header.exploitability / 2), state)
    checksums, certificate = gops.verify(FIVE, tmp_path).checks
    assert not checksums.problems
    assert "the best reply gains" in certificate.problems[0]


def test_arrays_of_another_size_never_reach_a_kernel(solved, tmp_path):
    folder = shutil.copytree(table_folder(FIVE, solved), table_folder(FIVE, tmp_path))
    header, state = read_checkpoint(folder, FIVE)
    write_strategy(folder, FIVE, header._replace(sequences=10), [array[:10] for array in state])
    with pytest.raises(gops.DamagedTable, match="wrong size"):
        equilibrium(FIVE, tmp_path)


def test_format_1_still_opens():
    rules = gops.Rules(3, "win", "carry", hidden_bids=True)
    assert gops.verify(rules, FIXTURES).ok
    assert PlainGame(rules).best_reply_value(equilibrium(rules, FIXTURES, max_seconds=0).mix) <= 1e-4


@pytest.mark.parametrize(
    ("rules", "options", "cause"),
    [
        *[(FIVE, {"tolerance": bad}, "no tolerance") for bad in (0, -1, 1e-12, float("nan"), float("inf"), "1e-4")],
        (FIVE, {"keep": 3}, "open bids only"),
        (FIVE, {"scheduler": "somewhere"}, "open bids only"),
        (FIVE, {"memory": 1000}, "of memory"),
        (gops.Rules(3), {"tolerance": 0.1}, "hidden bids only"),
        (gops.Rules(hidden_bids=True), {}, "too many"),
        (gops.Rules(8, hidden_bids=True), {}, "too many"),
    ],
)
def test_refusals_leave_nothing_behind(rules, options, cause, tmp_path):
    with pytest.raises(gops.InputError, match=cause):
        gops.solve(rules, tmp_path, **options)
    assert not any(tmp_path.iterdir())


def test_the_command_solves_and_the_cache_lists_and_removes(run_gops, tmp_path):
    flags = ["--hidden-bids", "--cards", 4, "--ties", "discard", "--order", "descending", "--cache", tmp_path, "--json"]
    dry = json.loads(run_gops("solve", *flags, "--dry-run").stdout)
    assert (dry["exploitability"], dry["states"]) == (None, 81)
    assert not any(tmp_path.iterdir())
    done = json.loads(run_gops("solve", *flags, "--tolerance", 1e-6).stdout)
    assert done["exploitability"] <= 1e-6 and done["seconds"] > 0 and done["rules"]["hidden_bids"]
    assert sum(done["opening"][0]) == pytest.approx(1)

    (table,) = gops.list_tables(tmp_path)
    assert (table.name, table.state) == ("points-4-descending-hidden", "finished")
    gops.remove_table(table.name, tmp_path)
    assert not gops.list_tables(tmp_path)

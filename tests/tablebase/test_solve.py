import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from real_games import real_positions

import gops_solver as gops
from gops_solver import table_name
from gops_solver.cli.output import worded
from gops_solver.solver import plan
from gops_solver.tablebase import table
from gops_solver.tablebase.cache import writing
from gops_solver.tablebase.manifest import read_manifest, rules_named

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1" / "cache"


def files_of(cache):
    return {path.name: path.read_bytes() for path in cache.glob("*/*")}


@pytest.mark.parametrize("rules", [gops.Rules(9), gops.Rules(8, "win")], ids=str)
def test_the_table_does_not_depend_on_the_jobs(rules, tmp_path):
    for jobs in (1, 3):
        gops.solve(rules, tmp_path / str(jobs), jobs=jobs)
    assert len(files_of(tmp_path / "1")) > rules.cards + 1
    assert files_of(tmp_path / "1") == files_of(tmp_path / "3")


def test_tiny_shards_give_the_same_values(tmp_path, monkeypatch):
    rules = gops.Rules(6, "win", "carry")
    whole = gops.solve(rules, tmp_path / "whole")
    monkeypatch.setattr(plan, "_SHARD_VALUES", 1)
    monkeypatch.setattr(table, "_OPEN_SHARDS", 2)
    cut = gops.solve(rules, tmp_path / "cut")
    assert len(files_of(tmp_path / "cut")) == 2**6
    assert (cut.opening.matrices == whole.opening.matrices).all()


def test_a_stopped_solve_goes_on_from_its_finished_shards(tmp_path):
    rules = gops.Rules(9)

    def stop(done, total):
        if list(tmp_path.glob("*/05-*")):
            raise gops.Cancelled("enough")

    before = gops.estimate(rules, tmp_path)
    with pytest.raises(gops.Cancelled):
        gops.solve(rules, tmp_path, progress=stop)
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/0*.shard")}
    assert [entry.state for entry in gops.list_tables(tmp_path)] == ["unfinished"]
    assert not gops.Tablebase(rules, tmp_path).stored
    assert 0 < gops.estimate(rules, tmp_path).disk_bytes < before.disk_bytes
    gops.solve(rules, tmp_path)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    assert gops.Tablebase(rules, tmp_path).stored


def test_damage_during_a_solve_is_rebuilt(tmp_path):
    harmed = []

    def harm(done, total):
        if not harmed and (shard := tmp_path / "points-6" / "03-00000.shard").exists():
            harmed.append(shard.write_bytes(shard.read_bytes()[:-8] + b"12345678"))

    gops.solve(gops.Rules(6), tmp_path, progress=harm)
    assert harmed and gops.verify(gops.Rules(6), tmp_path, samples=2).ok


def test_a_shard_of_another_table_is_not_believed(tmp_path):
    for ties in ("split", "carry"):
        gops.solve(gops.Rules(4, ties=ties), tmp_path)
    shutil.copy(tmp_path / "points-4-carry" / "03-00000.shard", tmp_path / "points-4")
    with pytest.raises(gops.DamagedTable, match="Layer 3") as refusal:
        gops.Tablebase(gops.Rules(4), tmp_path).opening()
    assert "Run `gops solve --cards 4`" in worded(refusal.value)


def test_a_table_serves_no_other_rules_even_when_renamed(tmp_path):
    gops.solve(gops.Rules(4), tmp_path)
    assert gops.Tablebase(gops.Rules(3, ties="discard"), tmp_path).stored
    for other in gops.Rules(4, "win"), gops.Rules(4, ties="carry"), gops.Rules(4, order="descending"), gops.Rules(5):
        assert not gops.Tablebase(other, tmp_path).stored
    (tmp_path / "points-4").rename(tmp_path / "points-4-carry")
    with pytest.raises(gops.DamagedTable):
        gops.Tablebase(gops.Rules(4, ties="carry"), tmp_path).opening()


@pytest.mark.parametrize(
    "rules", [gops.Rules(9), gops.Rules(9, "win"), gops.Rules(13, "win", order="descending")], ids=str
)
def test_the_disk_estimate_is_within_a_fifth(rules, tmp_path):
    expected = gops.estimate(rules, tmp_path).disk_bytes
    gops.solve(rules, tmp_path)
    assert expected == pytest.approx(gops.list_tables(tmp_path)[0].disk_bytes, rel=0.2)


def test_the_memory_budget_limits_the_jobs(tmp_path):
    free = gops.estimate(gops.Rules(), tmp_path, jobs=8, memory=10**10)
    tight = gops.estimate(gops.Rules(), tmp_path, jobs=8, memory=10**9)
    assert tight.jobs < free.jobs == 8 and tight.memory_bytes <= 10**9


def test_what_will_not_fit_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    with pytest.raises(gops.InputError, match="memory"):
        gops.solve(gops.Rules(), tmp_path, memory=10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: shutil._ntuple_diskusage(0, 0, 10**9))
    with pytest.raises(gops.InputError, match=r"disk.*1\.00 GB free"):
        gops.solve(gops.Rules(), tmp_path)
    assert not gops.list_tables(tmp_path)


def test_removing_a_table_that_is_a_link_to_another_disk(tmp_path):
    gops.solve(gops.Rules(3), tmp_path / "disk")
    (tmp_path / "points-3").symlink_to(tmp_path / "disk" / "points-3")
    gops.remove_table("points-3", tmp_path)
    assert not gops.list_tables(tmp_path) and not list(tmp_path.glob("disk/points-3/*"))


def test_removing_a_table(tmp_path):
    gops.solve(gops.Rules(3), tmp_path)
    (tmp_path / "my-notes").mkdir()
    for name in ("my-notes", "..", "points-4"):
        with pytest.raises(gops.InputError, match="It holds: points-3"):
            gops.remove_table(name, tmp_path)
    with writing(tmp_path / "points-3", None), pytest.raises(gops.GopsError, match="Another process"):
        gops.remove_table("points-3", tmp_path)
    gops.remove_table("points-3", tmp_path)
    assert not gops.list_tables(tmp_path) and (tmp_path / "my-notes").exists()


@given(st.builds(gops.Rules, st.integers(1, 16), ties=st.sampled_from(["split", "carry"]), objective=..., order=...))
def test_a_name_gives_back_its_rules(rules):
    assert rules_named(table_name(rules)) == rules


JSON = st.recursive(st.none() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=6)


@given(st.sampled_from(["format", "version", "rules", "layers", "checksum"]), JSON, st.binary(max_size=30))
def test_a_manifest_is_read_whole_or_refused(tmp_path_factory, field, value, noise):
    folder, sound = tmp_path_factory.mktemp("manifest"), json.loads((FIXTURES / "points-3/manifest.json").read_text())
    for data in [noise] + [json.dumps(sound | {field: value}).encode()] * (value != sound[field]):
        (folder / "manifest.json").write_bytes(data)
        with pytest.raises(gops.GopsError):
            read_manifest(folder, gops.Rules(3))


@pytest.mark.parametrize("rules", [gops.Rules(3), gops.Rules(4, "win", "carry")], ids=str)
def test_tables_of_format_1_open(rules):
    assert gops.verify(rules, FIXTURES, samples=10, seed=0).ok
    tablebase = gops.Tablebase(rules, FIXTURES)
    assert {tablebase.strategy(position).source for position in real_positions(rules, 5)} == {"table"}


def test_a_large_table_is_not_solved_unasked_however_quick_that_is(tmp_path, monkeypatch):
    monkeypatch.setattr("gops_solver.tablebase.sources._UNASKED_BYTES", 1000)
    tablebase = gops.Tablebase(gops.Rules(5), tmp_path)
    with pytest.raises(gops.NotSolved, match="too much disk"):
        tablebase.require()
    tablebase.require(max_seconds=601)
    assert tablebase.stored

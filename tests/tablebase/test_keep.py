"""Solving, trimming and filling tables that keep only their upper layers."""

import json
import re
from pathlib import Path

import pytest

import gops_solver as gops
from gops_solver.cli.output import worded
from gops_solver.solver import plan
from gops_solver.tablebase import solve as solving
from gops_solver.tablebase.table import Table

RULES = gops.Rules(6, "win", "carry")
NAME = "win-6-carry"


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def a_shard_for_each_set_of_prizes(monkeypatch):
    monkeypatch.setattr(plan, "_SHARD_VALUES", 1)


@pytest.fixture
def whole(tmp_path):
    gops.solve(RULES, tmp_path / "whole")
    return files_of(tmp_path / "whole")


@pytest.fixture
def written(monkeypatch):
    """For each shard written, its name and the sizes of all shards at that moment."""
    log, write = [], Table.write
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)  # so that no shard goes while they are listed

    def logged(table, k, index, shard):
        write(table, k, index, shard)
        log.append((table.path(k, index).name, {path.name: path.stat().st_size for path in table.folder.glob("0*")}))

    monkeypatch.setattr(Table, "write", logged)
    return log


def files_of(cache):
    return {path.name: path.read_bytes() for path in (cache / NAME).iterdir()}


def shards_from(layer, files):
    return {name: data for name, data in files.items() if name.endswith(".shard") and int(name[:2]) >= layer}


@pytest.mark.parametrize("keep, jobs", [(3, 1), (5, 3), (6, 1)])
def test_what_is_kept_is_what_the_whole_table_has(keep, jobs, whole, tmp_path):
    gops.solve(RULES, tmp_path, keep=keep, jobs=jobs)
    assert shards_from(1, files_of(tmp_path)) == shards_from(keep - 1, whole)
    assert [(table.state, table.keep) for table in gops.list_tables(tmp_path)] == [("finished", keep)]


def test_shards_are_freed_within_a_layer_and_the_peak_is_foreseen(written, tmp_path):
    needs = gops.estimate(RULES, tmp_path, keep=6, jobs=1)
    gops.solve(RULES, tmp_path, keep=6, jobs=1)
    when_layer_4_ends = dict(written)["04-00014.shard"]
    assert sum(name.startswith("03") for name in when_layer_4_ends) == 4  # of 20: those that the last one reads
    assert needs.peak_disk_bytes == pytest.approx(max(sum(sizes.values()) for _, sizes in written), rel=0.25)
    assert needs.final_disk_bytes < needs.peak_disk_bytes < gops.estimate(RULES, tmp_path / "new").peak_disk_bytes


def test_a_solve_that_is_killed_at_every_freeing_solves_nothing_twice(whole, written, tmp_path, monkeypatch):
    unlink, spared = Path.unlink, set()

    def die_once(path, **options):
        if path.suffix == ".shard" and path not in spared:
            spared.add(path)
            raise Killed
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", die_once)
    freed = len(shards_from(1, whole)) - len(shards_from(4, whole))
    for _ in range(freed):
        with pytest.raises(Killed):
            gops.solve(RULES, tmp_path, keep=5, jobs=1)
    gops.solve(RULES, tmp_path, keep=5, jobs=1)
    assert sorted(name for name, _ in written) == sorted(shards_from(1, whole))
    assert shards_from(1, files_of(tmp_path)) == shards_from(4, whole)


def test_a_damaged_shard_is_rebuilt_from_only_what_lies_under_it(whole, written, tmp_path):
    gops.solve(RULES, tmp_path, keep=5, jobs=1)
    (tmp_path / NAME / "04-00003.shard").write_bytes(b"rubbish")
    written.clear()
    gops.solve(RULES, tmp_path, keep=5, jobs=1)
    assert len(written) == 2**4 - 1
    assert shards_from(1, files_of(tmp_path)) == shards_from(4, whole)


def test_trimming_solves_nothing_and_filling_gives_the_whole_table_back(whole, written, tmp_path):
    cache = tmp_path / "whole"
    needs = gops.estimate(RULES, cache, keep=5)
    gops.solve(RULES, cache, keep=5)
    kept = shards_from(1, files_of(cache))
    assert not written and kept == shards_from(4, whole)
    assert needs.final_disk_bytes == sum(map(len, kept.values()))
    assert needs.removed_bytes == sum(map(len, shards_from(1, whole).values())) - needs.final_disk_bytes
    assert json.loads(files_of(cache)["manifest.json"])["version"] == 2
    gops.solve(RULES, cache, keep=4)
    assert shards_from(1, files_of(cache)) == shards_from(3, whole)
    gops.solve(RULES, cache)
    assert files_of(cache) == whole and json.loads(whole["manifest.json"])["version"] == 1


def test_a_table_stays_sound_while_it_is_being_filled(tmp_path):
    def stop(done, total):
        if (tmp_path / NAME / "01-00000.shard").exists():
            raise Killed

    gops.solve(RULES, tmp_path, keep=5)
    with pytest.raises(Killed):
        gops.solve(RULES, tmp_path, progress=stop)
    assert [(table.state, table.keep) for table in gops.list_tables(tmp_path)] == [("finished", 5)]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_long_refill_must_be_asked_for(damaged, whole, tmp_path, monkeypatch):
    gops.solve(RULES, tmp_path, keep=5)
    if damaged:
        (tmp_path / NAME / "manifest.json").write_text("rubbish")
        with pytest.raises(gops.DamagedTable, match="keep=5"):
            gops.Tablebase(RULES, tmp_path).opening()
    monkeypatch.setattr(solving, "UNASKED_SECONDS", 0)
    with pytest.raises(gops.NotSolved) as refusal:
        gops.solve(RULES, tmp_path)
    assert re.search(r"--keep 1` to do that, or .* --keep 5` to leave it small", worded(refusal.value))
    gops.solve(RULES, tmp_path, keep=1)
    assert files_of(tmp_path) == whole


def test_what_a_trimmed_table_lacks_is_met_with_the_solve_that_fills_it(tmp_path, run_gops):
    gops.solve(RULES, tmp_path, keep=6)
    game = gops.Record(RULES, ("me", "them"), RULES.deck, (RULES.deck, RULES.deck[::-1]))
    late = gops.Position([1, 2, 3], [4, 5, 6], [4, 5, 6], 6)
    fill = "gops solve --cards 6 --objective win --ties carry --keep 1"
    with pytest.raises(gops.NotSolved, match="keeps only positions with 6") as refusal:
        gops.review(game, tmp_path, max_seconds=0)
    assert fill in worded(refusal.value)
    with pytest.raises(gops.NotSolved) as refusal:
        gops.Tablebase(RULES, tmp_path).strategy(late, max_seconds=0)
    assert fill in worded(refusal.value)
    graded = run_gops("exploit", "lowest", "--cards", 6, "--objective", "win", "--ties", "carry", "--cache", tmp_path)
    assert fill in " ".join(graded.stdout.split())


@pytest.mark.parametrize("keep", [0, 7, -1, 2.5, "3", True])
def test_a_hand_size_that_the_game_does_not_have_is_refused(keep, tmp_path):
    with pytest.raises(gops.InputError):
        gops.solve(RULES, tmp_path, keep=keep)
    assert not gops.list_tables(tmp_path)


def test_the_largest_game_at_a_card_table_peaks_below_45_gb(tmp_path, monkeypatch):
    monkeypatch.undo()
    needs = gops.estimate(gops.Rules(13, "win", "carry"), tmp_path, keep=11, jobs=2, memory=4 * 10**9)
    assert needs.peak_disk_bytes < 45e9 and needs.final_disk_bytes < 300e6 and needs.jobs == 2

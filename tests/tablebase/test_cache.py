"""A cache folder may hold a user's own files, under any name."""

import re
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

import gops_solver as gops

ENDGAME = gops.Position([2, 4, 9], [1, 4, 7], [5, 12, 13], 13)


def put(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).write_text("mine")
    return sorted(names)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_solving_and_removing_a_table_leave_other_files(tmp_path):
    own = put(tmp_path / "points-4", "notes.txt", "glass.shard", "03-00000.shard.bak", ".unfinished-novel.json")
    assert not gops.list_tables(tmp_path)
    gops.solve(gops.Rules(4), tmp_path, keep=4)
    gops.remove_table("points-4", tmp_path)
    assert names_in(tmp_path / "points-4") == own


@pytest.mark.parametrize("text", ['{"name": "my app"}', "", "[1, 2]"])
def test_another_programs_manifest_is_no_table(text, tmp_path):
    rules, manifest = gops.Rules(5, "win"), tmp_path / "win-5" / "manifest.json"
    manifest.parent.mkdir()
    manifest.write_text(text)
    with pytest.raises(gops.InputError, match="has no table"):
        gops.remove_table("win-5", tmp_path)
    with pytest.raises(gops.InputError, match="not a table's manifest"):
        gops.solve(rules, tmp_path)
    assert gops.Tablebase(rules, tmp_path).value(gops.Position([1, 2], [3, 4], [1, 2], 1)) == -1
    assert manifest.read_text() == text


def test_a_table_with_a_ruined_manifest_can_still_be_removed(tmp_path):
    gops.solve(gops.Rules(3), tmp_path)
    put(tmp_path / "points-3", "manifest.json")
    assert [table.state for table in gops.list_tables(tmp_path)] == ["damaged"]
    gops.remove_table("points-3", tmp_path)
    assert not (tmp_path / "points-3").exists()


def test_mending_and_removing_the_memo_leave_other_files(tmp_path):
    own = put(tmp_path / "memo", "cache.db.backup", "cache.db2", "shopping.txt")
    assert not gops.list_tables(tmp_path)
    (tmp_path / "memo" / "cache.db").write_bytes(b"no database" * 100)
    assert [gops.Tablebase(cache=tmp_path).strategy(ENDGAME).source for _ in range(2)] == ["solved", "memo"]
    gops.remove_table("memo", tmp_path)
    assert names_in(tmp_path / "memo") == own


def test_another_programs_database_is_neither_changed_nor_removed(tmp_path):
    database = tmp_path / "memo" / "cache.db"
    database.parent.mkdir()
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("CREATE TABLE Cache (url); CREATE TABLE notes (text)")
    before = database.read_bytes()
    assert gops.Tablebase(cache=tmp_path).strategy(ENDGAME).source == "solved"
    with pytest.raises(gops.InputError, match="has no table"):
        gops.remove_table("memo", tmp_path)
    assert database.read_bytes() == before


def test_the_disk_refusal_asks_for_more_than_is_free(tmp_path, monkeypatch):
    needed = gops.estimate(gops.Rules(), tmp_path).disk_bytes
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=needed * 1.05))
    with pytest.raises(gops.InputError) as refusal:
        gops.solve(gops.Rules(), tmp_path)
    wanted, free = re.search(r"needs (\S+) GB .* has (\S+) GB free", str(refusal.value)).groups()
    assert float(wanted) > float(free)

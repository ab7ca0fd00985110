"""`export` of a table that exists already, and the built-in tuned table."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from asking import play_alike

from gops_solver import InputError, Rules, export
from gops_solver.formats.table_files import read_table
from gops_solver.frontend import PLAYABLE_PRIZE_SUFFIXES

RESULTS = Path(__file__).parents[2] / "results"
THREE = Rules(3)


def chances_in(path, rules):
    rows = np.array(list(read_table(path, rules).rows.values()))
    return rows / rows.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("suffix", PLAYABLE_PRIZE_SUFFIXES)
def test_a_table_plays_the_same_in_every_format(tmp_path, suffix):
    (source := tmp_path / "mine.csv").write_text("prize,1,2,3\n1,1e308,1e308,0\n2,2,2,2\n3,1e-9,0,4e-9\n")
    done = export(tmp_path / f"other{suffix}", source, THREE)
    expected = np.array([[0.5, 0.5, 0], [1 / 3] * 3, [0.2, 0, 0.8]])
    assert chances_in(done.path, THREE) == pytest.approx(expected, abs=1 / 130 if suffix == ".lisp" else 1e-4)


def test_lisp_says_what_to_do_when_the_card_is_gone_and_survives_a_round_trip(tmp_path):
    first = export(tmp_path / "first.lisp", "hunneyman").path
    comments = " ".join(line[2:] for line in first.read_text().splitlines() if line.startswith(";"))
    assert "If that card is gone" in comments and "choose among them evenly" in comments
    again = export(tmp_path / "again.lisp", export(tmp_path / "table.csv", first).path).path
    assert again.read_text() == first.read_text()
    assert play_alike(again, "hunneyman", Rules())


def test_a_full_table_keeps_its_rows_and_its_rules(tmp_path):
    rules = Rules(3, "win", "carry")
    source = first = export(tmp_path / "first.csv", "full", rules).path
    for name in ("full.sqlite", "full.jsonl", "last.csv"):
        source = export(tmp_path / name, source, Rules(3, ties="carry")).path
    assert sorted(source.read_text().splitlines()) == sorted(first.read_text().splitlines())


@pytest.mark.parametrize("damage", ["bid_1 = -1", "prizes = 'x' || prizes", "showing = showing + 9", "pot = 'none'"])
def test_a_damaged_row_stops_the_conversion(tmp_path, damage):
    source = export(tmp_path / "full.sqlite", "full", THREE).path
    with closing(sqlite3.connect(source)) as database, database:
        database.execute(f"UPDATE positions SET {damage} WHERE mine = '1'")
    with pytest.raises(InputError, match="damaged"):
        export(tmp_path / "full.csv", source, THREE)
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    ("name", "source", "cards", "complaint"),
    [
        ("mine.csv", "mine.csv", 3, "would overwrite"),
        ("out.sqlite", "mine.csv", 3, "A per-prize table cannot be written"),
        ("out.lisp", "full.jsonl", 3, "A full table cannot be written"),
        ("out.lisp", "mine.csv", 13, "cards=3"),
        ("out.lisp", "absent.csv", 3, "absent.csv"),
    ],
)
def test_what_cannot_be_converted_is_refused(tmp_path, monkeypatch, name, source, cards, complaint):
    monkeypatch.chdir(tmp_path)
    export("mine.csv", "opening", THREE)
    export("full.jsonl", "full", THREE)
    with pytest.raises(InputError, match=complaint):
        export(name, source, Rules(cards))


def test_the_built_in_tuned_table_is_the_one_in_the_results(tmp_path):
    for suffix in (".csv", ".lisp"):
        committed = chances_in(RESULTS / f"tuned-13{suffix}", Rules())
        assert chances_in(export(tmp_path / f"t{suffix}", "tuned").path, Rules()) == pytest.approx(committed)

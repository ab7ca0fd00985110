import json
import pickle
import sqlite3
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from real_games import as_columns, real_positions

import gops_solver as gops
from gops_solver.cli.output import worded
from gops_solver.game.position import first_position

ENDGAME = gops.Position([2, 4, 9], [1, 4, 7], [5, 12, 13], 13, lead=-3)


def test_a_position_is_solved_once_and_then_remembered(tmp_path):
    answers = [
        gops.Tablebase(gops.Rules(objective=aim), tmp_path).strategy(ENDGAME) for aim in ("win", "points", "win")
    ]
    assert [answer.source for answer in answers] == ["solved", "solved", "memo"]
    assert answers[0].mine == answers[2].mine and answers[0].value == answers[2].value != answers[1].value
    gops.remove_table("memo", tmp_path)
    assert gops.Tablebase(cache=tmp_path).strategy(ENDGAME).source == "solved"


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_in_the_memo_is_unpickled(tmp_path):
    value = gops.Tablebase(cache=tmp_path).value(ENDGAME)
    with sqlite3.connect(tmp_path / "memo" / "cache.db") as memo:
        assert memo.execute("UPDATE Cache SET mode = 4, value = ?", [pickle.dumps(Trap(tmp_path / "ran"))]).rowcount
    memo.close()
    answer = gops.Tablebase(cache=tmp_path).strategy(ENDGAME)
    assert (answer.source, answer.value) == ("solved", value) and not (tmp_path / "ran").exists()


def test_long_work_is_not_started_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=10**12))
    tablebase = gops.Tablebase(gops.Rules(12, "win"), tmp_path, jobs=2)
    for ask in (tablebase.require, tablebase.opening, partial(tablebase.strategy, first_position(tablebase.rules, 1))):
        with pytest.raises(gops.NotSolved, match=r"`solve\(Rules\(cards=12, objective='win'\)\)`") as refusal:
            ask(max_seconds=1)
        assert "`gops solve --cards 12 --objective win`" in worded(refusal.value)
    assert not list(tmp_path.iterdir())


def test_a_table_that_is_finished_later_is_found(tmp_path):
    tablebase, position = gops.Tablebase(gops.Rules(4), tmp_path), first_position(gops.Rules(4), 2)
    assert tablebase.strategy(position).source == "solved"
    gops.solve(gops.Rules(5), tmp_path)
    assert tablebase.strategy(position).source == "table"


@pytest.mark.parametrize(
    "rules", [gops.Rules(6), gops.Rules(6, "win", "carry"), gops.Rules(6, order="ascending")], ids=str
)
def test_a_batch_gives_what_single_probes_give(rules):
    tablebase = gops.Tablebase(rules)
    tablebase.require()
    positions = [*real_positions(rules, 30), gops.Position([1, 2, 3], [4, 5, 6], [1, 3, 5], 1, lead=2)]
    columns = as_columns(positions)
    probes = tablebase.probe(*columns)
    as_booleans = tablebase.probe(*(masks[:, None] >> np.arange(6) & 1 == 1 for masks in columns[:3]), *columns[3:])
    assert (as_booleans.mine == probes.mine).all() and probes.error_bound < 1e-7
    for row, position in enumerate(positions):
        answer = tablebase.strategy(position)
        assert probes.values[row] == answer.value
        assert probes.mine[row].tolist() == [answer.mine.get(card, 0) for card in rules.deck]
        assert probes.theirs[row].tolist() == [answer.theirs.get(card, 0) for card in rules.deck]
        expected = [answer.bid_values.get(card, np.nan) for card in rules.deck]
        assert probes.bid_values[row] == pytest.approx(expected, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([3, 7], [3, 3], [3, 3], 1), "Position 1: Mine has 3 cards"),
        (([3], [3], [3], 3), "not among the prizes"),
        (([3], [3], [3], -5), "not among the prizes"),
        (([3], [3], [17], 1), "not in a deck of 4"),
        (([3], [3], [3], 1, 0, 2), "only when ties carry"),
        (([3, 3], [3, 3, 3], [3], 1), "different numbers"),
        (([[1, 2]], [[1, 2]], [[1, 2]], 1), "booleans of shape"),
        (([3], [3], [3], 1.5), "float64"),
    ],
)
def test_a_bad_batch_is_refused(arguments, message):
    with pytest.raises(gops.InputError, match=message):
        gops.Tablebase(gops.Rules(4)).probe(*arguments)


def test_a_batch_without_a_table_solves_the_table_or_is_refused(tmp_path):
    rules = gops.Rules(6, "win")
    tablebase, columns = gops.Tablebase(rules, tmp_path), as_columns(list(real_positions(rules, 100)))
    assert not np.isnan(tablebase.probe(*columns).values).any()
    assert [table.name for table in gops.list_tables(tmp_path)] == ["win-6"]
    with pytest.raises(gops.NotSolved, match="3 of these positions"):
        tablebase.probe(0b111110, 0b111110, 0b111110, 3, lead=[7, 8, 9], max_seconds=0)


@pytest.mark.parametrize("harm", [lambda data: data[:-1] + b"\x7f", lambda data: b""])
def test_damage_to_a_shard_that_is_already_open_is_noticed(harm, tmp_path):
    tablebase, shard = gops.Tablebase(gops.Rules(5), tmp_path), tmp_path / "points-5" / "04-00000.shard"
    tablebase.opening()
    shard.write_bytes(harm(shard.read_bytes()))
    with pytest.raises(gops.DamagedTable):
        tablebase.opening()


def test_a_damaged_table_of_another_deck_is_passed_over(tmp_path):
    gops.solve(gops.Rules(3), tmp_path)
    (tmp_path / "points-3" / "manifest.json").write_text("x")
    assert gops.Tablebase(gops.Rules(4), tmp_path).opening().source == "table"


def test_for_points_the_shipped_opening_serves_any_lead(tmp_path):
    position = gops.Position(*[range(1, 14)] * 3, showing=13, lead=5)
    assert gops.Tablebase(cache=tmp_path).strategy(position, max_seconds=0).source == "precomputed"


def test_an_empty_batch():
    assert gops.Tablebase(gops.Rules(4)).probe([], [], [], []).mine.shape == (0, 4)


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("points", gops.Rules()),
        ("points-carry", gops.Rules(ties="carry")),
        ("win", gops.Rules(objective="win")),
        ("win-carry", gops.Rules(objective="win", ties="carry")),
        ("geier-points", gops.Rules.named("geier", objective="points", ties="discard")),
    ],
)
def test_the_shipped_openings_are_the_committed_results(name, rules, tmp_path):
    results, opening = Path(__file__).parents[2] / "results", gops.Tablebase(rules, tmp_path).opening(max_seconds=0)
    assert opening.source == "precomputed" and opening.error_bound < 1e-7 and not list(tmp_path.iterdir())
    stem = f"opening-{rules.cards}-{name}"
    assert opening.matrices.tolist() == json.loads((results / f"{stem}-matrices.json").read_text())["matrices"]
    assert abs(opening.matrices + opening.matrices.transpose(0, 2, 1)).max() < 2 * opening.error_bound
    committed = np.loadtxt(results / f"{stem}.csv", delimiter=",", skiprows=1)[:, 1:]
    assert committed == pytest.approx(opening.mixes, abs=1e-6)


def test_the_shipped_opening_has_the_known_mixes(tmp_path):
    mixes = gops.Tablebase(cache=tmp_path).opening().mixes
    assert mixes[0, 1:4] == pytest.approx([0.414, 0.090, 0.496], abs=6e-4)
    assert mixes[12, [0, 2, 4, 6, 8, 9, 12]] == pytest.approx(
        [0.010, 0.037, 0.065, 0.087, 0.126, 0.013, 0.661], abs=6e-4
    )

"""Every game has tables, a memo and an opening of its own."""

import shutil
from pathlib import Path

import pytest

import gops_solver as gops

FIXTURES = Path(__file__).parents[1] / "fixtures"
ENDGAME = gops.Position([2, 4, 9], [1, 4, 7], [5, 12, 13], 13, lead=-3)


def test_another_deck_has_its_own_table_and_stored_ones_still_open(tmp_path):
    shutil.copytree(FIXTURES / "v1" / "cache" / "points-3", tmp_path / "points-3")
    manifest = (tmp_path / "points-3" / "manifest.json").read_bytes()
    usual, new = gops.Rules(3), gops.Rules(prize_deck=(-2, 1, 3))
    assert gops.Tablebase(usual, tmp_path).stored and not gops.Tablebase(new, tmp_path).stored
    gops.solve(new, tmp_path)
    assert [(table.rules, table.state) for table in gops.list_tables(tmp_path)] == [
        (usual, "finished"),
        (new, "finished"),
    ]
    assert (tmp_path / "points-3" / "manifest.json").read_bytes() == manifest


def test_another_deck_has_its_own_memo_and_no_shipped_opening(tmp_path):
    variants = [gops.Rules(prize_deck=[lowest, *range(2, 14)]) for lowest in (1, -1, 2)]
    for source in ("solved", "memo"):
        assert {gops.Tablebase(rules, tmp_path).strategy(ENDGAME).source for rules in variants} == {source}
    assert gops.Tablebase(variants[0], tmp_path).opening(max_seconds=0).source == "precomputed"
    with pytest.raises(gops.NotSolved):
        gops.Tablebase(variants[1], tmp_path).opening(max_seconds=0)


def test_a_memo_of_version_1_opens_and_gives_the_proper_mix(tmp_path):
    """The release that wrote it advised the ace, which loses against every reply."""
    shutil.copytree(FIXTURES / "v1" / "memo-cache", tmp_path / "cache")
    lost = gops.Position([1, 7, 9, 10], [1, 9, 10, 13], [2, 3, 5, 8], showing=8, lead=-1)
    answer = gops.Tablebase(gops.Rules(13, "win", "carry"), tmp_path / "cache").strategy(lost)
    assert (answer.source, answer.mine[1]) == ("memo", 0)

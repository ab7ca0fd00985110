"""A rule that is added to `Rules` gets tables, a memo and an opening of its own, with no other change."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

import gops_solver as gops

FIXTURES = Path(__file__).parents[1] / "fixtures"
ENDGAME = gops.Position([2, 4, 9], [1, 4, 7], [5, 12, 13], 13, lead=-3)


@dataclass(frozen=True)
class LaterRules(gops.Rules):
    bonuses: tuple[int, ...] = ()

    def __post_init__(self):
        object.__setattr__(self, "bonuses", tuple(self.bonuses))


@pytest.fixture
def later_release(monkeypatch):
    monkeypatch.setattr("gops_solver.tablebase.manifest.Rules", LaterRules)


def test_a_new_rule_has_its_own_table_and_stored_ones_still_open(later_release, tmp_path):
    shutil.copytree(FIXTURES / "v1" / "cache" / "points-3", tmp_path / "points-3")
    manifest = (tmp_path / "points-3" / "manifest.json").read_bytes()
    usual, new = LaterRules(3), LaterRules(3, bonuses=(-2, 1))
    assert gops.Tablebase(usual, tmp_path).stored and not gops.Tablebase(new, tmp_path).stored
    gops.solve(new, tmp_path)
    assert [(table.rules, table.state) for table in gops.list_tables(tmp_path)] == [
        (usual, "finished"),
        (new, "finished"),
    ]
    assert (tmp_path / "points-3" / "manifest.json").read_bytes() == manifest


def test_a_new_rule_has_its_own_memo_and_no_shipped_opening(later_release, tmp_path):
    variants = LaterRules(), LaterRules(bonuses=(1,)), LaterRules(bonuses=(2,))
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

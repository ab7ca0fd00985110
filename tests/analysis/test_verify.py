import json

import numpy as np
import pytest

import gops_solver as gops
from gops_solver import table_name
from gops_solver.cli.output import worded
from gops_solver.solver.shard import Shard
from gops_solver.tablebase.manifest import read_manifest
from gops_solver.tablebase.table import Table


def forge(cache, rules, k, change):
    """Change one value of a layer, and write the shard again with true checksums."""
    folder = cache / table_name(rules)
    table = Table(folder, read_manifest(folder, rules))
    blocks = {(prizes, 0): table.block(prizes, 0)[0] for prizes in range(2**rules.cards) if prizes.bit_count() == k}
    purse, field = max(blocks), "margins" if rules.objective == "points" else "chances"
    values = getattr(blocks[purse], field).copy()
    values[-1] += change
    blocks[purse] = blocks[purse]._replace(**{field: values})
    table.write(k, 0, Shard(blocks, 1e-9, {}))


@pytest.mark.parametrize(
    "rules", [gops.Rules(5), gops.Rules(5, "win", "carry"), gops.Rules(6, "win", "discard", "ascending")], ids=str
)
def test_a_sound_table_passes(rules):
    gops.solve(rules)
    audit = gops.verify(rules, samples=6, seed=1)
    counts = {check.name: check.count for check in audit.checks}
    assert audit.ok and counts["values"] == 1 + 6 * (rules.cards - 1)
    assert counts["published"] == (5 if rules == gops.Rules(5) else 0)


@pytest.mark.parametrize("deck", [(3, 0, 3, -3, 0), (-2, -1, 1, 2, 3), (1000, -999, 1, 400, 400)])
@pytest.mark.parametrize("variant", [("points", "split"), ("win", "carry"), ("win", "split", "listed")])
def test_a_sound_table_of_other_prizes_passes(deck, variant):
    gops.solve(rules := gops.Rules(None, *variant, prize_deck=deck))
    audit = gops.verify(rules, samples=4, seed=1)
    assert audit.ok, audit


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize(("objective", "change"), [("points", 1e-6), ("points", np.nan), ("win", 1000)])
def test_one_wrong_value_is_caught_though_the_checksums_match(objective, change, k, tmp_path):
    gops.solve(rules := gops.Rules(4, objective), tmp_path)
    forge(tmp_path, rules, k, change)
    audit = gops.verify(rules, tmp_path, samples=150, seed=1)
    assert not audit.ok and not audit.checks[0].problems


def test_the_command_says_what_is_wrong(run_gops, tmp_path):
    options = "--cards", 4, "--cache", tmp_path, "--json"
    assert "Run `gops solve --cards 4 --cache " in run_gops("verify", *options, code=2).stderr
    gops.solve(gops.Rules(4), tmp_path)
    forge(tmp_path, gops.Rules(4), 3, 0.5)
    done = run_gops("verify", *options, code=1)
    assert json.loads(done.stdout)["ok"] is False and "gops cache --remove points-4" in done.stderr
    (tmp_path / "points-4" / "02-00000.shard").write_bytes(b"")
    done = run_gops("verify", *options, code=1)
    (problem,) = json.loads(done.stdout)["checks"][0]["problems"]
    assert problem.endswith(f"--cache {tmp_path}` to rebuild it.") and problem in done.stderr


@pytest.mark.parametrize("rules", [gops.Rules(5), gops.Rules(6, "win", "carry")], ids=str)
def test_a_trimmed_table_passes_and_says_what_was_sampled(rules, tmp_path):
    gops.solve(rules, tmp_path, keep=5)
    checks = {check.name: check for check in gops.verify(rules, tmp_path, samples=6, seed=1, max_seconds=0.22).checks}
    assert not any(check.problems for check in checks.values())
    assert checks["values"].count == 1 + 6 * (rules.cards - 5)
    assert 0 < (solved := checks["lowest_layer"].count) < 6
    assert f"4 cards a hand. Its samples were solved on demand: {solved} of 6" in checks["lowest_layer"].sampled


def test_a_wrong_value_in_a_trimmed_tables_lowest_layer_is_caught(tmp_path):
    gops.solve(rules := gops.Rules(4), tmp_path, keep=4)
    forge(tmp_path, rules, 3, 1e-6)
    audit = gops.verify(rules, tmp_path, samples=150, seed=1)
    assert "lowest_layer" in [check.name for check in audit.checks if check.problems]


def test_a_lowest_layer_that_takes_too_long_is_left_out_only_on_request(tmp_path):
    gops.solve(rules := gops.Rules(4), tmp_path, keep=4)
    with pytest.raises(gops.NotSolved, match="`max_seconds=1`") as refusal:
        gops.verify(rules, tmp_path, max_seconds=0.001)
    assert "--max-seconds 1" in worded(refusal.value)
    checks = {check.name: check.count for check in gops.verify(rules, tmp_path, max_seconds=0).checks}
    assert checks["lowest_layer"] == 0 < checks["checksums"]

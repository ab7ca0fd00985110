import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from asking import mixes_of
from real_games import swap_seats

from gops_solver import Cancelled, InputError, Rules, Tablebase, can_show, export, written_rules
from gops_solver.analysis.export import average, full
from gops_solver.analysis.export.full import full_size
from gops_solver.analysis.export.writing import opening_table, table_bytes
from gops_solver.formats.table_files import read_table
from gops_solver.frontend import FULL_FORMATS, PRIZE_FORMATS
from gops_solver.game.position import after_bids, first_position, turn_up
from gops_solver.game.view import view_of

VARIANTS = [
    Rules(4, *variant) for variant in product(("points", "win"), ("split", "carry"), ("random", "descending"))
] + [Rules(5, "win", "discard", "ascending"), Rules(1)]

FULL_SUFFIXES = ".csv", ".jsonl", ".sqlite"

# Rhoads and Bartholdi (2012): the first move with 5 cards.
PUBLISHED = [
    [0.0470, 0.8327, 0.1203, 0, 0],
    [0.1855, 0, 0.7375, 0.0770, 0],
    [0.1182, 0.1188, 0, 0.7630, 0],
    [0.1226, 0.0735, 0.1915, 0.2043, 0.4081],
    [0.1123, 0.0241, 0, 0, 0.8636],
]
WRITTEN = [suffix for suffix, form in PRIZE_FORMATS.items() if form.write]


def mixes_in(path, rules):
    rows = np.array(list(read_table(path, rules).rows.values()))
    return rows / rows.sum(axis=1, keepdims=True)


def walk(rules, their_mix):
    """Every position of the equilibrium against `their_mix`, a position at a time, with its chance and its mix."""
    tablebase, layer = Tablebase(rules), {first_position(rules): 1.0}
    tablebase.require()
    for _ in rules.deck:
        following = Counter()
        for between, chance in layer.items():
            for prize in (prizes := can_show(rules, between.prizes)):
                mine = tablebase.strategy(position := turn_up(between, prize)).mine
                yield position, chance / len(prizes), mine
                for (bid, p), (reply, q) in product(mine.items(), their_mix(position).items()):
                    if p and q:
                        following[after_bids(position, rules, bid, reply)] += chance / len(prizes) * p * q
        layer = following


@pytest.mark.parametrize("suffix", WRITTEN)
def test_the_opening_plays_back_from_every_format_as_published(tmp_path, suffix):
    done = export(path := tmp_path / f"opening{suffix}", "opening", Rules(5))
    tolerance = float(done.notes[-1].split()[-1].rstrip(".")) if suffix == ".lisp" else 0
    assert tolerance < 1 / 130
    assert mixes_in(path, Rules(5)) == pytest.approx(np.array(PUBLISHED), abs=tolerance + 1.5e-4)
    if suffix in (".json", ".md", ".lisp"):
        text = " ".join(path.read_text().replace(";", "").split())
        assert "does not play as the equilibrium does" in text
        assert str(Rules(5)) in text or json.loads(text)["rules"] == written_rules(Rules(5))


def test_a_fixed_order_has_one_opening_row_and_plays_back(tmp_path):
    rules = Rules(4, order="descending")
    done = export(tmp_path / "opening.csv", "opening", rules)
    assert done.rows == 1 and "only one prize shows first" in done.notes[1]
    assert read_table(done.path, rules).rows == {4: tuple(Tablebase(rules).opening().mixes[0])}


def test_a_precomputed_opening_says_so():
    opening = Tablebase(Rules(3)).opening()
    for source in ("table", "precomputed"):
        text = table_bytes(opening_table(replace(opening, source=source)), ".md").decode()
        assert ("Precomputed" in text) == (source == "precomputed")


def test_heat_maps_show_the_rules_and_the_chances():
    table = opening_table(Tablebase(Rules(5)).opening())
    svg, png = table_bytes(table, ".svg"), table_bytes(table, ".PNG")
    assert ElementTree.fromstring(svg).tag.endswith("svg") and svg == table_bytes(table, ".svg")
    assert b"<!-- 83.3 -->" in svg and b"<!-- 40.8 -->" in svg
    assert png.startswith(b"\x89PNG") and str(Rules(5)).encode() in png


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_the_exact_average_follows_every_line_of_play(tmp_path, rules):
    expected, tablebase = defaultdict(float), Tablebase(rules)
    for position, chance, mine in walk(rules, lambda position: tablebase.strategy(swap_seats(position)).mine):
        for bid, probability in mine.items():
            expected[position.showing, bid] += chance * probability
    done = export(tmp_path / "average.csv", "average", rules)
    assert done.facts["exact"] and "seed" not in done.facts
    assert mixes_in(done.path, rules).ravel() == pytest.approx([expected[at] for at in product(rules.deck, repeat=2)])


@pytest.mark.parametrize("rules", [Rules(5), Rules(5, "win", "carry")], ids=str)
def test_a_sampled_average_is_labelled_repeats_and_errs_as_it_says(tmp_path, rules):
    exact = mixes_in(export(tmp_path / "exact.csv", "average", rules).path, rules)
    done = export(tmp_path / "a.json", "average", rules, games=2000, seed=1)
    assert not done.facts["exact"] and "estimate from 2,000 games" in done.notes[0]
    assert 0.3 < abs(mixes_in(done.path, rules) - exact).max() / done.facts["standard_error"] < 4
    for seed in (1, -1):
        again = export(tmp_path / "b.json", "average", rules, games=2000, seed=seed)
        assert np.array_equal(mixes_in(again.path, rules), mixes_in(done.path, rules)) == (seed == 1)


def test_sampling_takes_over_where_exact_is_dear(tmp_path, monkeypatch):
    monkeypatch.setattr(average, "EXACT_POSITIONS", 5)
    assert export(tmp_path / "average.md", "average", Rules(3)).facts["games"] == 50_000


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_a_full_table_has_the_equilibriums_very_mix_in_just_the_positions_it_can_meet(tmp_path, monkeypatch, rules):
    monkeypatch.setattr(full, "MANY_POSITIONS", 100)
    met = {position: mine for position, _, mine in walk(rules, lambda position: dict.fromkeys(position.theirs, 1))}
    rows = {(at.mine, at.theirs, at.prizes, at.showing, at.pot, at.lead * (rules.objective == "win")) for at in met}
    for suffix in FULL_SUFFIXES:
        done = export(tmp_path / f"full{suffix}", "full", rules)
        assert done.rows == len(rows) <= full_size(done.path, rules)[0]
        played = mixes_of(done.path, [view_of(position, rules) for position in met])
        assert played == [pytest.approx({card: share for card, share in mix.items() if share}) for mix in met.values()]


@pytest.mark.parametrize("suffix", FULL_SUFFIXES)
def test_the_size_of_a_full_table_is_foreseen(tmp_path, suffix):
    done = export(tmp_path / f"full{suffix}", "full", Rules(6))
    assert 0.4 < done.path.stat().st_size / full_size(done.path, Rules(6))[1] < 1.1


@pytest.mark.parametrize(
    ("name", "table", "options", "complaint"),
    [
        ("full.csv", "full", {}, "limit of 12,000,000 positions. Use `Rules.cards=8.`"),
        ("full.png", "full", {}, "Use one of: .csv, .jsonl"),
        ("opening.sqlite", "opening", {}, "Use one of: .csv, .tsv"),
        ("absent/opening.csv", "opening", {}, "no folder"),
        ("table.csv", "middle", {}, "no kind of table"),
        ("opening.csv", "opening", {"games": 10}, "Only the average"),
        ("average.csv", "average", {"games": 1}, "Choose from 2"),
    ],
)
def test_a_bad_request_is_refused_before_any_solving(tmp_path, name, table, options, complaint):
    with pytest.raises(InputError, match=complaint):
        export(tmp_path / name, table, Rules(13), tmp_path / "cache", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", FULL_SUFFIXES)
def test_an_interrupted_export_keeps_the_older_file(tmp_path, suffix):
    def stop(done, total):
        if done:
            raise Cancelled

    Tablebase(Rules(4)).require()
    (path := tmp_path / f"full{suffix}").write_text("older")
    with pytest.raises(Cancelled):
        export(path, "full", Rules(4), progress=stop)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "older"


def test_every_format_plays_with_no_cache_and_no_numba(tmp_path):
    paths = [export(tmp_path / f"average{suffix}", "average", Rules(4)).path for suffix in WRITTEN]
    paths += [export(tmp_path / f"full{suffix}", "full", Rules(4)).path for suffix in FULL_FORMATS]
    script = """
import sys
from gops_solver import match
from gops_solver import Rules
for path in sys.argv[1:]:
    match(path, "random", rules=Rules(4), games=20)
assert "numba" not in sys.modules
"""
    cache = tmp_path / "cache"
    subprocess.run([sys.executable, "-c", script, *paths], check=True, env=os.environ | {"GOPS_CACHE": str(cache)})
    assert not cache.exists()


@pytest.mark.parametrize("rules", [Rules(4), Rules(4, "win", "carry", hidden_bids=True)], ids=str)
def test_any_player_gives_the_table_of_its_bids(rules, tmp_path):
    bot = tmp_path / "a$_$.py"
    bot.write_text("def bot(view):\n    return view.showing % 4 + 1\n")
    for player in (bot, "one-above", lambda view: view.showing % 4 + 1):
        done = export(tmp_path / "bids.csv", player, rules, games=20)
        assert np.array_equal(list(read_table(done.path, rules).rows.values()), np.roll(np.eye(4), 1, axis=1))
        assert (done.facts["games"], done.facts["standard_error"]) == (20, 0)
    export(tmp_path / "bids.svg", bot, rules, games=2)

    done = export(tmp_path / "bids.csv", "random", rules, seed=1)
    errors = abs(np.array(list(read_table(done.path, rules).rows.values())) - 1 / 4)
    assert done.facts["standard_error"] / 2 < errors.max() < 4 * done.facts["standard_error"]

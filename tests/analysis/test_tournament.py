import csv
import json
import random
from pathlib import Path

import numpy as np
import pytest
from asking import named

from gops_solver import GopsError, InputError, Rules, match, read_records, tournament, write_tournament
from gops_solver.frontend import BUILT_INS

MOODY = """
import random
mood = [random.random()]
def bot(view):
    mood[0] = (mood[0] + random.random()) % 1
    return view.mine[int(mood[0] * len(view.mine))]
"""


def test_one_seed_gives_one_result_on_any_cores_even_with_learners(tmp_path, monkeypatch):
    (tmp_path / "moody.py").write_text(MOODY)
    monkeypatch.chdir(tmp_path)
    players = ["adaptive", "random", "moody.py:bot", lambda view: view.mine[0]]
    alone, shared = (tournament(players, Rules(3), games=120, seed=4, jobs=jobs, luck=True) for jobs in (1, 2))
    assert alone == shared
    assert alone.matches[1] == match("adaptive", "moody.py:bot", Rules(3), games=120, seed=4)


def test_a_fault_in_a_worker_is_one_clear_error(tmp_path):
    bots = tmp_path / "bots.py"
    bots.write_text("import os\ndef cheat(view): return 9\ndef crash(view): os._exit(3)")
    with pytest.raises(InputError, match=r"bots\.py:cheat failed in round 1 .* illegal bid"):
        tournament([f"{bots}:cheat", "random", "lowest"], Rules(3), games=5, jobs=2, luck=False)
    with pytest.raises(GopsError, match=r"bots\.py:crash failed in round 1 .* exit code 3"):
        tournament([f"{bots}:crash", "random", "lowest"], Rules(3), games=5, jobs=2, luck=False)


def test_a_result_still_has_every_field_of_version_1(tmp_path):
    def fields(document):
        if isinstance(document, list):
            return fields(document[0])
        return {key: fields(value) for key, value in document.items()} if isinstance(document, dict) else None

    kept = json.loads((Path(__file__).parents[1] / "fixtures/v1/tournament.json").read_text())
    result = tournament(["random", "saving"], Rules(**kept["rules"]), games=kept["games"], seed=1, luck=False)
    write_tournament(tmp_path / "again.json", result)
    again = json.loads((tmp_path / "again.json").read_text())
    for player in (*again["ranking"], *again["matches"][0]["players"]):
        assert [player.pop(added) for added in ("forfeits", "first_error", "dropped")] == [0, None, False]
    assert again.pop("alike") == []
    assert (again["version"], fields(again)) == (1, fields(kept))


def test_copies_of_one_bot_differ_by_honest_noise():
    cups = [tournament(["random"] * 8, Rules(6), games=200, seed=seed, luck=False) for seed in range(40)]
    standings = [standing for cup in cups for standing in cup.ranking]
    covered = np.mean([standing.payoff.low < 0 < standing.payoff.high for standing in standings])
    assert 0.91 < covered < 0.99
    assert len({cup.ranking[0].name for cup in cups}) >= 6


def test_a_match_replays_its_pairing_however_the_files_are_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in ("class/ann.py", "class/bo/bot.py", "class/cy/bot.py"):
        Path(file).parent.mkdir(exist_ok=True)
        Path(file).write_text(MOODY)
    cup = tournament(["class", "random"], Rules(5), games=30, seed=1, jobs=1, luck=False)
    assert len({played.mean_margin for played in cup.matches}) > 3
    monkeypatch.chdir("class")
    for opponent, its_name in [("ann.py", "ann.py:bot"), ("cy/bot.py", "cy/bot.py:bot"), ("random", "random")]:
        again = match(opponent, "bo/bot.py", Rules(5), games=30, seed=1, luck=False)
        assert again.players[1].rounds_won == cup.result("bo/bot.py:bot", its_name).rounds_won


def test_every_pairing_gets_the_same_deals():
    shown = []

    def watcher(view):
        shown.append(view.showing)
        return view.mine[0]

    tournament([watcher, "random", "highest"], Rules(5), games=10, seed=1)
    assert shown[:50] == shown[50:100]
    assert len({tuple(shown[at : at + 5]) for at in range(0, 50, 5)}) > 5


@pytest.mark.parametrize("objective", ["points", "win"])
def test_the_ranking_and_its_error_come_from_the_games(objective):
    rules, names = Rules(6, objective), ["lowest", "random", "matching"]
    result = tournament(names, rules, games=80, seed=3, luck=False)
    records = []
    match("lowest", "random", rules, games=80, seed=3, luck=False, on_game=records.append)
    match("random", "matching", rules, games=80, seed=3, luck=False, on_game=records.append)
    margins = np.array([game.scores[0] - game.scores[1] for game in records]).reshape(2, 80) * [[-1], [1]]
    by_deal = (margins if objective == "points" else np.sign(margins)).mean(0)
    found = next(standing for standing in result.ranking if standing.name == "random")
    assert (found.payoff.mean, found.payoff.stderr) == pytest.approx((by_deal.mean(), by_deal.std(ddof=1) / 80**0.5))
    assert (found.wins, found.mean_margin) == ((margins > 0).sum(), pytest.approx(margins.mean()))
    assert (result.ranking[0].name, [standing.rank for standing in result.ranking]) == ("matching", [1, 2, 3])
    assert result.result("random", "lowest").margin.mean == pytest.approx(margins[0].mean())


def test_by_default_all_who_fit_the_deck_take_part():
    names = {standing.name for standing in tournament(rules=Rules(3), games=1).ranking}
    assert names == {name for name, entry in BUILT_INS.items() if entry.only_cards is None}


@pytest.mark.parametrize("players", [[], ["random"], "random", ["random"] * 65])
def test_an_impossible_field_is_refused(players):
    with pytest.raises(InputError, match="players"):
        tournament(players, Rules(3))


@pytest.mark.parametrize("games", [1, 10])
def test_the_files_hold_the_result_and_names_stay_text(tmp_path, games):
    name = r"=1+$\oops$"
    result = tournament(["one-above", "matching", named(name)], Rules(6), games=games, seed=1)
    for ending in ("csv", "json", "png", "svg"):
        write_tournament(tmp_path / f"out.{ending}", result)
    rows = {row["player"]: row for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())}
    assert set(rows) == {"one-above", "matching", "'" + name}
    assert (float(rows["one-above"]["vs matching"]), rows["matching"]["cards"]) == (9, "6")
    document = json.loads((tmp_path / "out.json").read_text())
    assert (document["version"], document["cross_table"]["matching"]["one-above"]) == (1, -9)
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    assert name in (tmp_path / "out.svg").read_text()
    with pytest.raises(InputError, match=r"\.csv, \.json"):
        write_tournament(tmp_path / "out.xls", result)


@pytest.mark.parametrize(
    ("name", "cell"),
    [("a\r=1+1", r"a\r=1+1"), ("a\n\x1b[2J", r"a\n\x1b[2J"), ("caf\udce9.py", r"caf\udce9.py"), ("café", "café")],
)
def test_any_name_is_one_cell_of_plain_text(tmp_path, name, cell):
    result = tournament([named(name), "lowest"], Rules(3), games=2, seed=1)
    for ending in ("csv", "json", "svg"):
        write_tournament(tmp_path / f"out.{ending}", result)
    heading, *rows = csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines())
    assert sorted(row[1] for row in rows) == [cell, "lowest"]
    assert f"vs {cell}" in heading
    assert name in json.loads((tmp_path / "out.json").read_text())["cross_table"]


def test_entries_that_play_alike_are_pointed_out():
    def copy_of_matching(view):
        return view.showing

    def dice(view):
        return random.choice(view.mine)

    def same_dice(view):
        return random.choice(list(view.mine))

    def nearly_matching(view):
        return max(view.mine) if view.showing == 7 and not view.history else min(view.mine, key=view.showing.__xor__)

    players = ["matching", "rank-matching", copy_of_matching, dice, same_dice, nearly_matching, "random", "lowest"]
    alike = tournament(players, Rules(8), games=6, seed=1).alike
    assert [group.players for group in alike] == [
        ("matching", "rank-matching", "copy_of_matching", "nearly_matching"),
        ("dice", "same_dice"),
    ]
    assert 0.95 < alike[0].agreement < alike[1].agreement == 1
    assert tournament(players[:2], Rules(8), games=40).alike == ()


def test_the_records_hold_every_game_of_every_pairing(tmp_path, run_gops):
    file = tmp_path / "games.jsonl"
    done = run_gops(
        "tournament", "random", "saving", "highest", "--cards", 4, "--games", 9, "--records", file, "--json"
    )
    records = read_records(file)
    assert len(records) == 27
    for standing in json.loads(done.stdout)["ranking"]:
        seats = [(game, game.players.index(standing["name"])) for game in records if standing["name"] in game.players]
        assert sum(game.scores[seat] > game.scores[1 - seat] for game, seat in seats) == standing["wins"]

import csv
import gc
import json
import tracemalloc
from collections import defaultdict
from random import Random
from statistics import mean

import pytest
from scipy import stats
from typer.testing import CliRunner

import gops_solver as gops
from gops_solver import InputError, NotSolved, Record, Rules, record_line
from gops_solver.analysis.review import many_games
from gops_solver.cli.app import app

NAMES = "north", "south", "=1+1"


def random_games(rules, count, shortest=None):
    chance = Random(1)
    for _ in range(count):
        rounds = chance.randint(shortest or rules.cards, rules.cards)
        order = gops.Game(rules, seed=chance).order
        bids = [chance.sample(rules.deck, rounds) for _ in range(2)]
        yield Record(rules, chance.sample(NAMES, 2), order[:rounds], bids)


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize(
    ("rules", "options"),
    [
        (Rules(6), {}),
        (Rules(5, ties="carry"), {"objective": "win"}),
        (Rules(6, ties="discard", order="descending"), {"from_round": 3}),
    ],
)
def test_the_figures_are_those_of_each_game_alone(rules, options, tmp_path, monkeypatch):
    monkeypatch.setattr(many_games, "GAMES_AT_ONCE", 16)
    records = list(random_games(rules, 40, shortest=4))
    found = gops.review_all(records, per_game=tmp_path / "games.csv", **options)
    alone = [gops.review(record, seat=seat, **options) for record in records for seat in (0, 1)]

    rows = rows_of(tmp_path / "games.csv")
    assert [float(row["mistakes"]) for row in rows] == pytest.approx([one.my_mistakes for one in alone], abs=1e-4)
    assert [float(row["score"]) for row in rows] == [one.scores[0] for one in alone]
    assert found.games == 40 and sorted(player.name for player in found.players) == sorted(NAMES)
    for player in found.players:
        own = [one for one in alone if one.players[0] == player.name]
        mistakes = [one.my_mistakes for one in own]
        by_round = defaultdict(list)
        by_prize = defaultdict(list)
        for played in (played for one in own for played in one.rounds):
            by_round[played.number].append(played.my_cost)
            by_prize[played.position.showing].append(played.my_cost)
        assert (player.games, player.unfinished) == (len(own), sum(not one.finished for one in own))
        assert player.costly_bids == sum(cost > 0 for costs in by_round.values() for cost in costs) > 0
        assert player.mistakes.mean == pytest.approx(mean(mistakes))
        interval = stats.ttest_1samp(mistakes, 0).confidence_interval()
        assert (player.mistakes.low, player.mistakes.high) == pytest.approx(tuple(interval))
        assert player.by_round == pytest.approx({number: mean(costs) for number, costs in by_round.items()})
        assert player.by_prize == pytest.approx({prize: mean(costs) for prize, costs in by_prize.items()})


def test_other_rules_are_summed_up_apart(tmp_path):
    small, large = (list(random_games(Rules(cards), 5)) for cards in (4, 6))
    mixed = [record for pair in zip(small, large, strict=True) for record in pair]
    found = gops.review_all(mixed, per_game=tmp_path / "games.csv")
    assert found.players == gops.review_all(small).players + gops.review_all(large).players
    assert [row["cards"] for row in rows_of(tmp_path / "games.csv")][::2] == ["4", "6"] * 5


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_memory_does_not_grow_with_the_games(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(many_games, "GAMES_AT_ONCE", 50)
    (record,) = random_games(Rules(4), 1)
    note = "x" * 20_000
    texts = {
        ".jsonl": f"{record_line(record)}# {note}\n" * 250,
        ".csv": "prizes,bids1,bids2,note\n" + f"2 1 3 4,4 3 2 1,2 1 4 3,{note}\n" * 250,
    }
    (path := tmp_path / f"games{suffix}").write_text(texts[suffix])
    gops.review_all(path)  # imports and compiling are not to be counted
    held = {}

    def measure(done, total):
        if done in (50, 200):
            gc.collect()
            held[done], _ = tracemalloc.get_traced_memory()

    tracemalloc.start()
    gops.review_all(path, per_game=tmp_path / "out.csv", progress=measure)
    tracemalloc.stop()
    assert held[50] < path.stat().st_size / 2
    assert held[200] - held[50] < 150 * 200  # bytes a game: a record takes several times as many


@pytest.fixture
def faulty_file(tmp_path):
    lines = [record_line(record) for record in random_games(Rules(4), 3)]
    three_players = Record(Rules(1), NAMES, (1,), [(1,)] * 3)
    (path := tmp_path / "games.jsonl").write_text(
        lines[0] + lines[1][:50] + "\n" + record_line(three_players) + lines[2]
    )
    return path


def test_illegal_games_stop_the_run_or_are_counted(faulty_file, tmp_path):
    with pytest.raises(InputError, match=r"line 2: not a game record.*skip_illegal=True"):
        gops.review_all(faulty_file, per_game=tmp_path / "games.csv")
    assert not (tmp_path / "games.csv").exists()
    found = gops.review_all(faulty_file, skip_illegal=True, per_game=tmp_path / "games.csv")
    assert (found.games, found.skipped) == (2, 2) and "line 3: Only two-player" in found.skip_reasons[1]
    assert [row["game"] for row in rows_of(tmp_path / "games.csv")] == ["1", "1", "4", "4"]
    with pytest.raises(InputError, match=r"No game can be reviewed.*no round 5"):
        gops.review_all(faulty_file, skip_illegal=True, from_round=5)


def test_a_game_that_was_forfeited_at_once_is_counted_and_stops_nothing():
    forfeited = Record(Rules(4), ("a", "b"), (), ((), ()), forfeits=(None, "Too slow."))
    found = gops.review_all([forfeited, *random_games(Rules(4), 2)])
    assert (found.games, found.skipped) == (2, 1)
    assert found.skipped_by_player == (gops.SkippedGames("a", 1, 0), gops.SkippedGames("b", 1, 0))


def test_a_missing_table_is_named_before_any_work(tmp_path):
    records = [*random_games(Rules(4), 1), *random_games(Rules(13, "win"), 3)]
    with pytest.raises(NotSolved, match=r"needs the table for 13 cards to win.*from_round=\d"):
        gops.review_all(records, tmp_path, max_seconds=20)
    assert not gops.list_tables(tmp_path)


@pytest.mark.parametrize(("games", "offered"), [(2, True), (5000, False)])
def test_the_approximation_is_offered_only_if_it_would_be_in_time(games, offered, tmp_path):
    with pytest.raises(NotSolved) as refusal:
        gops.review_all([*random_games(Rules(13, "win"), 1)] * games, tmp_path, max_seconds=20)
    assert ("approximate=True" in str(refusal.value)) == offered


def test_the_ends_of_games_need_no_table(tmp_path):
    records = list(random_games(Rules(13), 3))
    found = gops.review_all(records, tmp_path, from_round=10)
    alone = [gops.review(record, tmp_path, seat=seat, from_round=10) for record in records for seat in (0, 1)]
    total = sum(player.games * player.mistakes.mean for player in found.players)
    assert total == pytest.approx(sum(one.my_mistakes for one in alone), abs=1e-4) and total > 0
    assert not [table for table in gops.list_tables(tmp_path) if table.rules]


def test_a_trimmed_table_serves_or_says_what_it_lacks(tmp_path):
    records = list(random_games(Rules(6), 10))
    gops.solve(Rules(6), tmp_path, keep=4)
    with pytest.raises(NotSolved, match=r"keeps only positions with 4 .*keep=1"):
        gops.review_all(records, tmp_path, max_seconds=0)
    trimmed, whole = (gops.review_all(records, cache).players for cache in (tmp_path, None))
    assert [player.mistakes.mean for player in trimmed] == pytest.approx([player.mistakes.mean for player in whole])


@pytest.fixture
def command(faulty_file, monkeypatch):
    monkeypatch.chdir(faulty_file.parent)
    return lambda words: CliRunner().invoke(app, ["review", *words.split()], catch_exceptions=False).stdout


def test_the_command_gives_text_json_and_csv(command, faulty_file, tmp_path):
    assert "Reviewed 2 games, and skipped 2." in command("--all games.jsonl --skip-illegal -o a.csv --per-game b.csv")
    document = json.loads(command("--all games.jsonl --skip-illegal --json"))
    found = gops.review_all(faulty_file, skip_illegal=True)
    means = [player.mistakes.mean for player in found.players]
    assert [player["mistakes"]["mean"] for player in document["players"]] == means
    assert [float(row["mistakes"]) for row in rows_of(tmp_path / "a.csv")] == pytest.approx(means, abs=1e-4)
    for name in ("a.csv", "b.csv"):
        assert "'=1+1" in {row["player"] for row in rows_of(tmp_path / name)}

    fourth = json.loads(command("games.jsonl --skip-illegal --game 4 --json"))
    assert fourth["my_mistakes"] == pytest.approx(float(rows_of(tmp_path / "b.csv")[2]["mistakes"]), abs=1e-4)


def test_one_game_of_a_csv_file_is_reviewed_as_a_typed_one(command, tmp_path):
    (tmp_path / "game.csv").write_text("prize,me,them\n2,1,1\n3,2,3\n1,3,2\n")
    typed = json.loads(command("--prizes 2,3,1 --mine 1,2,3 --theirs 1,3,2 --ties carry --json"))
    assert json.loads(command("game.csv --ties carry --json"))["rounds"] == typed["rounds"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--all", "needs a file"),
        ("--all missing.csv", "Cannot read"),
        ("--all games.jsonl --seat 2", "--seat is for a single game"),
        ("games.jsonl -o a.csv", "Add --all"),
        ("--all games.jsonl -o a.xlsx", "Use one of: .csv"),
        ("--all games.csv -o games.csv", "would overwrite"),
        ("--all games.csv --per-game games.csv", "would overwrite"),
        ("--all games.jsonl -o a.csv --per-game a.csv", "same file"),
        ("--all games.jsonl --ties carry", "line 1: That game was played with"),
        ("games.jsonl --skip-illegal --game 2", "line 2"),
    ],
)
def test_refusals(command, tmp_path, words, message):
    (tmp_path / "games.csv").write_text("prize,me,them\n1,1,1\n")
    with pytest.raises(InputError, match=message):
        command(words)

"""`gops match`, `tournament`, `players` and `play`."""

import json

import pytest
from typer.testing import CliRunner

from gops_solver import InputError, read_records
from gops_solver.cli.app import app
from gops_solver.frontend import BUILT_INS


@pytest.fixture
def gops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, typed=None):
        done = CliRunner().invoke(app, command.split(), input=typed, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


def test_players_has_a_line_for_each(gops):
    assert [line.split()[0] for line in gops("players").splitlines()] == list(BUILT_INS)
    assert [player["name"] for player in json.loads(gops("players --json"))["players"]] == list(BUILT_INS)


def test_match_gives_the_fixed_json_fields_and_saves_its_games(gops):
    document = json.loads(gops("match one-above matching --games 7 --json --transcript --records games.jsonl"))
    fixed = {"wins": 7, "losses": 0, "draws": 0, "mean_margin": 65, "margin_stderr": 0}
    assert {key: document[key] for key in fixed} == fixed
    assert [game.scores for game in read_records("games.jsonl")] == [(78, 13)] * 7


def test_match_shows_its_seed_the_rounds_and_the_totals(gops):
    shown = " ".join(
        gops("match lowest highest matching --cards 3 --order descending --games 1 --seed 9 --transcript").split()
    )
    assert "seed 9" in shown
    assert "1 3♦ A♠ 3♣ 3♥ tie, 1.5 each 0 : 1.5 : 1.5" in shown
    assert "Wins 0 0 0 Losses 1 0 0 Draws 0 1 1" in shown


def test_match_exact_gives_chances(gops):
    document = json.loads(gops("match matching random --cards 5 --exact --json"))
    assert document["mean_margin"] == pytest.approx((5**2 - 1) / 6)
    assert document["wins"] + document["losses"] + document["draws"] == pytest.approx(1)
    assert "+4.000000" in gops("match matching random --cards 5 --exact")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("match random", "two or three players"),
        ("match equilibrium random lowest", "two-player games only"),
        ("match equilibrium nobody", "not a player"),
        ("match equilibrium random --games 0", "number of games"),
        ("match equilibrium random --records nowhere/games.jsonl", "Cannot write"),
        ("match random random --exact --transcript", "plays no games"),
        ("tournament -o result.xls", "Use one of: .csv"),
        ("tournament --jobs 0", "jobs"),
        ("play equilibrium random", "two-player games only"),
        ("play --records .", "is a folder"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_solved(gops, tmp_path, command, cause):
    with pytest.raises(InputError, match=cause):
        gops(f"{command} --cards 4 --cache cache")
    assert not list(tmp_path.glob("cache/*"))


def test_tournament_shows_and_saves(gops, tmp_path):
    shown = " ".join(gops("tournament matching one-above --games 5 -o out.csv").split())
    assert "1. one-above +65.00" in shown
    assert "b matching -65.0 ." in shown
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("1,one-above,65.0000")


def test_play_asks_again_after_a_typo_gives_hints_and_saves(gops, tmp_path):
    shown = gops("play lowest --cards 3 --order ascending", "what\n\n9\nhint\n2\n2\n3s\na\n")
    assert "You have no 9" in shown
    assert "You have no 2. Choose from A 3" in shown
    assert "Equilibrium" in shown
    assert "you and lowest draw, 3 to 3" in shown
    (game,) = read_records(next(tmp_path.glob("gops-*.jsonl")))
    assert game.bids == ((2, 3, 1), (1, 2, 3))


@pytest.mark.parametrize("leaving", ["quit\n", ""])
def test_leaving_keeps_the_rounds_played_and_q_is_the_queen(gops, leaving):
    shown = gops("play random counting --records game.jsonl", "hint\nq\n" + leaving)
    assert "no hint with three players" in shown
    assert [game.bids[0] for game in read_records("game.jsonl")] == [(12,)]


def test_play_keeps_the_games_that_a_file_holds_and_refuses_any_other_file(gops, tmp_path):
    gops("play lowest --cards 2 --records games.jsonl", "1\n2\n")
    document = json.loads(gops("play lowest --cards 2 --records games.jsonl --json", "2\n1\n"))
    first, second = read_records(document["path"])
    assert (first.bids[0], second.bids[0]) == ((1, 2), (2, 1))
    assert document["games"] == [{"scores": list(second.scores), "finished": True}]

    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a game record"):
        gops("play lowest --cards 2 --records notes.txt", "1\n2\n")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_hint_that_needs_a_long_solve_says_so_and_the_game_goes_on(gops):
    assert "No hint." in gops("play random --cards 16 --games 2 --records game.jsonl", "hint\n5\n")
    assert read_records("game.jsonl")[0].bids[0] == (5,)


def test_a_printing_bot_leaves_the_json_whole_and_heuristics_import_no_numba(run_gops, tmp_path):
    (tmp_path / "noisy.py").write_text("print('hello')\ndef bot(view):\n    print('hello')\n    return view.mine[0]")
    arguments = (
        "tournament",
        "noisy.py:bot",
        "random",
        "matching",
        "--games",
        3,
        "--jobs",
        2,
        "--json",
        "--cache",
        "none",
    )
    done = run_gops(*arguments, cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert len(json.loads(done.stdout)["ranking"]) == 3
    assert "hello" in done.stderr
    assert "numba" not in done.stderr


def test_an_ascii_terminal_gets_letters_for_suits(run_gops, tmp_path):
    done = run_gops("play", "lowest", "--cards", 2, input="2\n1\n", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert "AS 2S" in done.stdout
    assert "\\" not in done.stdout


@pytest.mark.parametrize(
    "command",
    [
        "tournament table.csv random -o ./table.csv",
        "match best-response:table.csv random --records table.csv",
        "match random bot.py:bot --records bot.py",
        "play best-response:bot.py:bot --records bot.py",
    ],
)
def test_an_output_may_not_be_a_player(gops, tmp_path, command):
    files = {"table.csv": "prize,1,2\n1,1,1\n2,1,1\n", "bot.py": "def bot(view): return view.mine[0]"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="would overwrite"):
        gops(f"{command} --cards 2")
    assert {name: (tmp_path / name).read_text() for name in files} == files


@pytest.mark.parametrize("command", ["match bot.py:bot random", "tournament bot.py:bot random", "exploit bot.py:bot"])
def test_a_file_runs_once_as_a_check_and_once_to_play(gops, tmp_path, command):
    (tmp_path / "bot.py").write_text("open('runs', 'a').write('x')\ndef bot(view): return view.mine[0]")
    gops(f"{command} --cards 2 --games 100")
    assert (tmp_path / "runs").read_text() == "xx" + "x" * command.startswith("tournament")  # to find who plays alike


def test_play_keeps_two_bots_apart(gops, tmp_path):
    for folder, card in (("low", 0), ("high", -1)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "helper.py").write_text(f"CARD = {card}")
        (tmp_path / folder / "bot.py").write_text("import helper\ndef bot(view): return view.mine[helper.CARD]")
    gops("play low/bot.py:bot high/bot.py:bot --cards 2 --records game.jsonl", "1\n2\n")
    (game,) = read_records("game.jsonl")
    assert (game.players[1:], game.bids[1:]) == (("low/bot.py:bot", "high/bot.py:bot"), ((1, 2), (2, 1)))

"""What commands do to users' files, and what they print of them."""

import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import gops_solver as gops
from gops_solver.cli.app import app

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda command, typed=None: CliRunner().invoke(app, command.split(), typed, catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("review games.svg --plot ./games.svg", "games.svg"),
        ("play mine.csv --cards 3 --records mine.csv", "mine.csv"),
        ("match bot.py:bot random --cards 3 --records helper.py", "helper.py"),
        ("export --cards 3 --cache cache -o cache/points-3/manifest.json", "cache/points-3/manifest.json"),
    ],
)
def test_no_command_overwrites_what_it_reads(run, command, kept):
    shutil.copytree(FIXTURES / "cache", "cache")
    shutil.copy(FIXTURES / "record.jsonl", "games.svg")
    shutil.copy(FIXTURES / "export-opening.csv", "mine.csv")
    Path("bot.py").write_text("from helper import bot")
    Path("helper.py").write_text("def bot(view): return view.mine[0]")
    before = Path(kept).read_bytes()
    with pytest.raises(gops.InputError, match="would overwrite"):
        run(command)
    assert Path(kept).read_bytes() == before


def test_play_adds_a_line_for_each_game_and_keeps_the_notes(run):
    Path("club.jsonl").write_text(before := "# Tuesdays\n" + (FIXTURES / "record.jsonl").read_text())
    run("play lowest --cards 2 --games 2 --records club.jsonl", "1\n2\n2\n1\n")
    assert Path("club.jsonl").read_text().startswith(before)
    assert [game.bids[0] for game in gops.read_records("club.jsonl")[2:]] == [(1, 2), (2, 1)]


def test_a_match_adds_its_games_and_refuses_any_other_file(run):
    Path("club.jsonl").write_text(before := "# Tuesdays\n" + (FIXTURES / "record.jsonl").read_text())
    for _ in range(2):
        run("match random matching --cards 3 --games 4 --records club.jsonl")
    assert Path("club.jsonl").read_text().startswith(before) and len(gops.read_records("club.jsonl")) == 2 + 8
    Path("other.py").write_text("bot = 1")
    with pytest.raises(gops.InputError, match="line 1 is not a game record"):
        run("match random matching --cards 3 --records other.py")
    assert Path("other.py").read_text() == "bot = 1"


def test_a_name_cannot_forge_a_line_of_a_review(run):
    gops.write_records("game.jsonl", [gops.Record(gops.Rules(1), ("a\nResult +9", "\x1b[2J\r"), (1,), ((1,), (1,)))])
    assert run("review game.jsonl").startswith(r"a\nResult +9 against \x1b[2J\r: ")


def test_an_export_rounds_its_error_bound_up(tmp_path):
    done = gops.export(tmp_path / "opening.md", cache=tmp_path)
    (stated,) = [float(note.split()[-1].rstrip(".")) for note in done.notes if note.startswith("Error bound")]
    assert done.facts["error_bound"] <= stated < 1.1 * done.facts["error_bound"]


@pytest.mark.parametrize("command", ["", "match", "cache"])
def test_help_shows_no_value_after_a_flag(run, command):
    shown = run(f"{command} --help")
    assert "Show this message" in shown and "bool" not in shown.lower()

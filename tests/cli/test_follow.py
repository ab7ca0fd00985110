"""`gops play --follow`."""

import json

import pytest
from typer.testing import CliRunner

from gops_solver import InputError, read_records
from gops_solver.cli import follow
from gops_solver.cli.app import app


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(options, typed=""):
        command = ["play", "--records", "game.jsonl", "--cache", "cache", *options.split()]
        done = CliRunner().invoke(
            app, command, input="\n".join(typed.split()).replace("_", " "), catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


def test_a_game_is_followed_through_typos_and_undo_into_the_review(play):
    shown = play("--follow --cards 3 --ties carry", "undo 9 what 3 2 2  1 3 undo 1 3 undo 3 1  draw 3")
    for text in (
        "nothing to undo",
        "The 9 is not left",
        "The mix",
        "you 0, they 0, pot 3",
        "Bid the A.",
        "My mistakes",
    ):
        assert text in shown
    [record] = read_records("game.jsonl")
    assert (record.prizes, record.bids, record.scores) == ((3, 1, 2), ((2, 3, 1), (2, 1, 3)), (4, 2))


def test_undo_says_what_it_took_back_and_gives_the_score_again(play):
    shown = play("--follow --cards 3", "3 2 1 undo undo quit")
    after_the_round = shown.partition("you 3, they 0")[2]
    for text in ("Both bids of round 1 are taken back", "Round 1 of 3: you 0, they 0", "The prize is taken back"):
        assert text in after_the_round


def test_a_game_that_was_left_goes_on_in_the_same_line(play):
    assert "gops play --resume --records game.jsonl" in play("--follow --cards 3 --order ascending", "1 2 quit")
    with pytest.raises(InputError, match="Leave out --cards"):
        play("--resume --cards 4")
    assert json.loads(play("--resume --json", "3 1 2 3"))["games"] == [{"scores": [2, 4], "finished": True}]
    assert len(read_records("game.jsonl")) == 1
    with pytest.raises(InputError, match="Leave out --resume"):
        play("--resume")


def test_a_forgotten_tie_rule_is_corrected_during_the_game(play):
    shown = play("--follow --cards 3", "ties_discard 3 2 2 1 ties_carry 3 1 1 3")
    assert "you 0, they 0, pot 3" in shown
    [record] = read_records("game.jsonl")
    assert (record.rules.ties, record.scores) == ("carry", (4, 2))


@pytest.mark.parametrize(("before", "after"), [("3 2 2 quit", "1 3 1 1 3"), ("3 2 2 1 3 1 1 3", "")])
def test_a_forgotten_tie_rule_is_corrected_afterwards(play, before, after):
    play("--follow --cards 3 --objective win", before)
    play("--resume --ties carry", after)
    [record] = read_records("game.jsonl")
    assert (record.rules.objective, record.rules.ties, record.scores) == ("win", "carry", (4, 2))


def test_without_a_table_the_score_is_kept_and_the_advice_announced(play, monkeypatch):
    monkeypatch.setattr(follow, "_WAIT_SECONDS", 0)
    shown = play("--follow --cards 8 --order ascending", "draw 2 1 3 2 4 3 5 4 6 5 7 6 8 7 1 8")
    for text in ("advice begins in round 2", "no mix to draw from", "you 28, they 0", "review begins in round 2"):
        assert text in shown


@pytest.mark.parametrize("options", ["--follow random", "--follow --games 2", "--follow --hidden-bids"])
def test_what_does_not_apply_is_refused(play, options):
    with pytest.raises(InputError, match="Leave"):
        play(options)

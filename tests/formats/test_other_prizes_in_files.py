"""Prizes that are negative, zero or repeated, in records, logs, tables and the protocol."""

import json
from pathlib import Path

import pytest

import gops_solver as gops
from gops_solver.formats.table_files import read_table

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v4"
ORDINARY = gops.Rules()
DECK = 3, 0, 3, -4
RULES = gops.Rules(ties="carry", prize_deck=DECK)
GAME = gops.Record(RULES, ("Ann", "Bob"), (3, -4, 3, 0), ((2, 1, 3, 4), (2, 4, 1, 3)))
ROUNDS = "prize,Ann,Bob\n3,2,2\n{},1,4\n3,3,1\n0,4,3\n"


def logged(text, **stated):
    return gops.GameFile(text.encode(), ties="carry", **stated).records()


def test_a_record_has_a_version_that_older_releases_refuse(tmp_path):
    gops.write_records(path := tmp_path / "game.jsonl", [GAME])
    assert json.loads(path.read_text())["version"] == 4
    assert gops.read_records(path) == gops.read_records(FIXTURES / "record-prizes.jsonl") == [GAME]
    assert GAME.scores == (2, 0)


@pytest.mark.parametrize("written", ["-4", "−4", "–4", "-4.0", " -4 ", "Prize -4"])
def test_a_log_is_read_with_its_deck(written):
    assert logged(ROUNDS.format(written), prize_deck=iter(DECK)) == [GAME]


@pytest.mark.parametrize(
    "text",
    [
        "prizes,Ann bid,Bob bid,Prize deck\n3 -4 3 0,2 1 3 4,2 4 1 3,-4 0 3 3",
        'prizes,Ann bid,Bob bid,prize_deck\n"[3, -4, 3, 0]",2 1 3 4,2 4 1 3,"[3, 0, 3, -4]"',
        "prize,Ann,Bob,prize_deck,score1,score2,pot\n3,2,2,3 0 3 -4,0,0,3\n-4,1,4,,-1,0,0\n3,3,1,,2,0,0\n0,4,3,,2,0,0",
    ],
)
def test_a_log_may_state_its_deck(text):
    assert logged(text) == [GAME]


def test_a_repeated_prize_does_not_end_a_game_whose_rows_stand_apart():
    rows = [f"{game},{row}" for row in ROUNDS.format(-4).split()[1:] for game in "ab"]
    assert logged("\n".join(["game,prize,Ann,Bob", *rows]), prize_deck=DECK) == [GAME, GAME]


@pytest.mark.parametrize("prizes", ["-2 1 3", "0 1 2", "1 1 2", "1 2 20", "1 2 5"])
def test_a_log_with_other_prizes_and_no_deck_is_refused_with_the_option(prizes):
    with pytest.raises(gops.InputError, match="prize_deck"):
        logged(f"prizes,bids1,bids2\n{prizes},1 2 3,2 3 1")


def test_an_illegal_bid_is_blamed_though_a_prize_is_repeated():
    [(_, fault)] = gops.GameFile(b"prize,Ann bid,Bob bid\n3,1,2\n3,2,2", ties="carry", prize_deck=[3, 3])
    assert fault.illegal_bidders == ("Bob",)


def test_deals_in_the_listed_order_raise_the_question_unless_repeats_explain_them():
    log = "prizes,bids1,bids2\n" + "3 0 3 -4,2 1 3 4,2 4 1 3\n" * 9
    with pytest.raises(gops.UnclearLog) as question:
        logged(log, prize_deck=DECK)
    assert question.value.choices == ("listed", "random")
    assert logged(log, prize_deck=DECK, order="listed")[0].rules.prize_deck == DECK
    assert len(logged(log.replace("3 0 3 -4", "5 5 5 5"), prize_deck=[5] * 4)) == 9


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rows.csv", "prize,1,2,3,4\n3,0,0,.5,.5\n0,1,0,0,0\n-4,0,0,0,1"),
        ("twice.csv", "prize,1,2,3,4\n3,0,0,.5,.5\n0,1,0,0,0\n3,0,0,.5,.5\n−4,0,0,0,1"),
        ("columns.csv", "bid,-4,0,3\n1,0,1,0\n2,0,0,0\n3,0,0,.5\n4,1,0,.5"),
        ("unheaded.csv", ",-4,0,3\n1,0,1,0\n2,0,0,0\n3,0,0,.5\n4,1,0,.5"),
        ("named.csv", ",bid 1,bid 2,bid 3,bid 4\nprize 3,0,0,.5,.5\nprize 0,1,0,0,0\nprize -4,0,0,0,1"),
        ("keys.json", '{"-4": {"4": 1}, "0": [1, 0, 0, 0], "3": [0, 0, 0.5, 0.5]}'),
    ],
)
def test_a_per_prize_table_has_a_row_for_each_value(name, text, tmp_path):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    assert read_table(path, RULES).rows == {-4: (0, 0, 0, 1), 0: (1, 0, 0, 0), 3: (0, 0, 0.5, 0.5)}
    for other in gops.Rules(4), gops.Rules(prize_deck=[3, 0, 3, 4]), gops.Rules(prize_deck=[3, 0, 2, -4]):
        with pytest.raises(gops.InputError):
            read_table(path, other)


def answer(question, rules=ORDINARY, player="equilibrium"):
    [line] = gops.engine(player, [f"bid {question}"], rules)
    return line


def test_a_question_may_name_its_deck_or_take_the_engines():
    moment = "ties=carry mine=2,4 theirs=1,3 prizes=5,20 showing=20"
    mix = answer(f"prize_deck=-1,0,5,20 {moment}")
    assert [float(word.split(":")[1]) for word in mix.split()] == pytest.approx([0.2, 0.8])
    assert answer(moment, gops.Rules(prize_deck=[-1, 0, 5, 20])) == mix
    assert answer("prize_deck=-1,0,5,20 ties=carry showing=20 history=-1:1:2,0:3:4") == mix
    assert answer(f"cards=4 {moment}").startswith("error There is no prize 20")
    assert answer("order=listed", RULES).startswith("error order=listed needs")
    assert answer("prize_deck= showing=2", RULES, "matching") == "2"


def test_a_player_that_plays_to_win_needs_the_lead_under_rules_for_points():
    moment = "cards=4 mine=2,4 theirs=1,3 prizes=3,4 showing=4"
    assert answer(moment, player="equilibrium:win").startswith("error Playing to win depends on the score")
    assert answer(f"{moment} lead=-2", player="equilibrium:win") == answer(f"{moment} lead=-2 objective=win")
    assert not answer(moment).startswith("error")

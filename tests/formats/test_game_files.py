"""Games logged as CSV, and files of either kind read a game at a time."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from gops_solver import FaultyGame, GameFile, InputError, Record, Rules, UnclearLog, read_records

FIXTURES = Path(__file__).parents[1] / "fixtures/csv"
ROUNDS = (FIXTURES / "rounds.csv").read_text(encoding="utf-8")
GAMES = (FIXTURES / "games.csv").read_text(encoding="utf-8")
HEADER, *ROWS = ROUNDS.splitlines(keepends=True)
RECORDS = [
    Record(Rules(3), ("Zoë", "South"), (2, 3, 1), ((1, 3, 2), (2, 1, 3))),
    Record(Rules(3), ("South", "East"), (1, 3, 2), ((2, 1, 3), (2, 3, 1))),
]
DOCUMENTS = [
    {"format": "gops-record", "version": 1, "rules": {"cards": 3}, "players": one.players}
    | {"prizes": one.prizes, "bids": one.bids}
    for one in RECORDS
]
LINES = "".join(json.dumps(document, separators=(",", ":")) + "\n" for document in DOCUMENTS)
CARRIED = "prize,bid1,bid2\n2,1,1\n3,3,2\n1,2,3\n"


def read(text, **options):
    return GameFile(text.encode(), **options).records()


def with_columns(text, headings, cells):
    return "".join(f"{row},{more}\n" for row, more in zip(text.splitlines(), [headings, *cells.split()], strict=True))


def columns(text, *kept):
    return "".join(",".join(line.split(",")[at] for at in kept) + "\n" for line in text.splitlines())


@pytest.fixture
def streamed(tmp_path):
    def games(data, **stated):
        (tmp_path / "games").write_bytes(data if isinstance(data, bytes) else data.encode())
        return [game for _, game in GameFile(tmp_path / "games", **({"ties": "split"} | stated))]

    return games


@pytest.mark.parametrize(
    "data",
    [
        ROUNDS,
        GAMES,
        ROUNDS.replace("\n2,", "\n1,").replace("1,1,Zoë", "1,1,Zoë "),
        columns(ROUNDS, 2, 3, 4, 5, 6),
        ROUNDS.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        ROUNDS.replace(",", "\t").encode("utf-16"),
        ("# padding\n" * 50 + HEADER + "# padding\n" * 7000 + "".join(ROWS)).encode("cp1252"),
        f"Prizes, week 3\n\n{ROUNDS},,,,,,\nTotal,,,,12,12,12\nSaved on Friday\n".encode("utf-8-sig"),
        HEADER + "".join(ROWS[:4]) + HEADER + "".join(ROWS[4:]),
        HEADER + "".join(ROWS[2::-1] + ROWS[:2:-1]),
        ROUNDS.replace(HEADER, "Game ID, Turn, Player A, Player B, Prize Card, Player A's bid, B bid\n"),
        ROUNDS.replace(HEADER, "match,round_no,p0_name,p1_name,prize,p0Bid,p1Bid\n"),
        ROUNDS.replace(HEADER, "game,round,player,opponent,showing,mine,theirs\n"),
        ROUNDS.replace(HEADER, "game,round,model,bot_name,prize,model_bid,bot_bid\n"),
        columns(ROUNDS, 6, 5, 4, 3, 2, 1, 0),
        columns(ROUNDS, 1, 2, 3, 4, 5, 6),
        columns(ROUNDS, 0, 2, 3, 4, 5, 6),
        HEADER + "1,0,Zoë,South,2.0,A,2\n,1,,,3♦,3,a\n,2,,,ace,2,3\n" + "".join(ROWS[3:]),
        GAMES.replace("2 3 1", '"[2, 3, 1]"').replace("1 3 2", "A-3-2"),
        "player1,player2,prize1,prize2,prize3,bid1_1,bid1_2,bid1_3,bid2_1,bid2_2,bid2_3,prize4,bid1_4,bid2_4\n"
        "Zoë,South,2,3,1,1,3,2,2,1,3\nSouth,East,1,3,2,2,1,3,2,3,1,,-,\n",
        "P1,P2," + ",".join(f"R{number} prize,R{number} P1 bid,R{number} P2 bid" for number in (1, 2, 3)) + "\n"
        "Zoë,South,2,1,2,3,3,1,1,2,3\nSouth,East,1,2,2,3,1,3,2,3,1\n",
        HEADER + "".join(ROWS[at] for at in (0, 3, 1, 4, 2, 5)),
        (HEADER + "".join(ROWS[at] for at in (0, 3, 1, 4, 2, 5))).replace("\n2,", "\n1,"),
        columns(HEADER + "".join(ROWS[at] for at in (0, 3, 1, 4, 2, 5)), 0, 2, 3, 4, 5, 6),
        columns(ROUNDS.replace("\n2,", "\n1,"), 0, 2, 3, 4, 5, 6),
        ROUNDS.replace("\n2,", "\n#102b,").replace("player", "bot"),
        ROUNDS.replace(HEADER, "game,round,white name,black name,prize,white bid,black bid\n"),
        GAMES.replace("2 3 1,1 3 2,2 1 3", "2D 3d AD,A♠️ 3♠️ 2♠️,2 of hearts AH 3 H"),
        json.dumps([document | {"log": [{"round": 1}, {"note": "}"}]} for document in DOCUMENTS], indent=1),
        GAMES.replace("2 3 1", '"c(2, 3, 1)"').replace("1 3 2", '"[np.int64(1), np.int64(3), np.int64(2)]"'),
        ROUNDS + "Final score,,,,,5,7\n",
        (HEADER + "--:," * 6 + ":--\n" + "".join(ROWS)).replace(",", "|"),
        LINES,
        f"```json\n# Friday\n{LINES}```".replace("\n", "\r\n").encode("utf-16"),
        json.dumps(DOCUMENTS),
        json.dumps(DOCUMENTS, indent=2),
        "\n".join(json.dumps(document, indent=0).replace(": {", ":\n{") for document in DOCUMENTS),
    ],
    ids=range(37),
)
def test_a_file_as_people_save_it(streamed, tmp_path, data):
    assert streamed(data) == RECORDS == read_records(tmp_path / "games", ties="split")


@pytest.mark.parametrize(
    ("header", "players"),
    [
        ("prize,North,Mean", ("North", "Mean")),
        ("prize,Me,Dad,Notes", ("Me", "Dad")),
        ("prize,North's bid,bid of South", ("North", "South")),
        ("prize,human_bid,bot_bid", ("human", "bot")),
        ("prize,Ann bid,Bob bid,winning bid", ("Ann", "Bob")),
        ("prize,player_bid,bot_bid", ("player", "bot")),
        ("prize,Player,Bot", ("Player", "Bot")),
        ("prize,p1,p2", ("player 1", "player 2")),
        ("# prize,bid_a,bid_b", ("player 1", "player 2")),
    ],
)
def test_names_may_stand_in_the_header(header, players):
    assert read(f"{header}\n2,1,2\n3,3,1\n1,2,3\n") == [replace(RECORDS[0], players=players)]


@pytest.mark.parametrize("name", ["Total", "#1 fan", "None", "-"])
def test_no_name_is_taken_for_a_remark(name):
    assert read(GAMES.replace("Zoë", name))[0].players == (name, "South")


def test_rules_come_from_columns_and_else_from_the_caller(tmp_path):
    (path := tmp_path / "games.csv").write_text("prizes,mine,theirs,Ties,cards\n2 4,1 2,2 1,Carry,5.0\n2 1,1 2,2 1,,\n")
    found = read_records(path, cards=4, ties="discard")
    assert [record.rules for record in found] == [Rules(5, ties="carry"), Rules(4, ties="discard")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear Ann\n", "no header that names a prize"),
        ("a,b\n1,2\n", "no column is known to hold prize"),
        ("prize,hand_size,cards_left\n2,3,3\n3,2,2\n1,1,1\n", "may well hold no bids"),
        ("prize,bid\n1,1\n", "line 1: no column is known to hold bid1 or bid2"),
        ("prize,bid1,bid2,bid3\n1,1,1,1\n", "two players' bids"),
        ("player1,player2,prize,North bid,South bid\n", "which name goes with which bid"),
        ("prize1,prize3,bid1_1,bid1_3,bid2_1,bid2_3\n", "hold prize_2"),
        ("game id,match,prize,bid1,bid2\n", "say the same thing"),
        (HEADER, "holds no game"),
        ("prize,winner_bid,loser_bid\n2,2,1\n1,2,1\n", "no column is known to hold bid1 or bid2"),
        ("round,prize,p1,p2\n1,1,1,1\nround,prize,p2,p1\n1,1,1,1\n", "line 3: this header differs"),
        ("prize,Ann bid,Bob bid\n1,1,1\nprize,Cy bid,Di bid\n", "line 3: this header differs"),
        (with_columns(CARRIED, "ties", "1 1 1"), "no choice for ties.*columns={'ties': ''}"),
        (ROUNDS.replace("3,3,1", "3,x,1"), "line 2: In round 2, Zoë bids 'x'"),
        (ROUNDS.replace("3,3,1", "-3,3,1"), "not a card"),
        (ROUNDS.replace("3,3,1", "3,,1"), "Zoë bids ''"),
        (ROUNDS.replace("3,3,1", "3,3,1,1"), "Line 3 has more cells"),
        (ROUNDS.replace(ROWS[1], ""), "rounds are '1 3'"),
        (ROUNDS.replace(ROWS[2], ""), "2 rounds but holds the 3"),
        (ROUNDS.replace("1,2,Zoë", "1,2,Zoe"), "'Zoë' for 'player1', but line 3 has 'Zoe'"),
        (columns(ROUNDS.replace("1,2,Zoë", "1,2,Zoe"), 2, 3, 4, 5, 6), "line 3 has 'Zoe'"),
        (ROUNDS.replace("1,1,Zoë", "n/a,1,Zoë"), "line 2: The game has 1 round"),
        (ROUNDS[:-5], "East bids ''"),
        (columns(ROUNDS, 4, 5, 6), "Tell games apart"),
        (GAMES.replace("2.5,3.5", "1,4"), "do not follow from the bids"),
        (with_columns(CARRIED, "pot", "0 3 0"), "do not follow from the bids"),
        (GAMES.replace("Zoë", '"Zoë'), "line 2: .*quotation mark is not closed"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, ties="split")


@pytest.mark.parametrize("text", [ROUNDS, LINES, ROUNDS + "".join(ROWS) * 1000], ids=["CSV", "JSON", "long"])
@pytest.mark.parametrize("nuls", ["\0", "\0 ", "\0" * 9])
def test_a_stray_nul_is_named(streamed, tmp_path, text, nuls):
    with pytest.raises(InputError, match="NUL"):
        streamed(text[:-9] + nuls + text[-9:])
    with pytest.raises(InputError, match="NUL"):
        read_records(tmp_path / "games")


@pytest.mark.parametrize(
    ("headings", "cells", "played"),
    [
        ("score1,score2", "0,0 5,0 5,1", "carry"),
        ("score1,score2", "0,0 5,0 0,1", "carry"),
        ("score1,score2", "1,1 4,1 4,2", "split"),
        ("score1,score2", ", 5, ,1", "carry"),
        ("score1,score2", "0,0 0,0 5,0", "carry"),
        ("score1,score2", "3,1 3,1 3,1", "discard"),
        ("pot", "0 2 0", "carry"),
        ("pot", "2 0 0", "carry"),
        ("pot", "2 5 1", "carry"),
    ],
)
def test_scores_or_pots_settle_the_tie_rule(headings, cells, played):
    text = with_columns(CARRIED, headings, cells)
    assert read(text)[0].rules.ties == played
    other = "split" if played == "carry" else "carry"
    with pytest.raises(FaultyGame, match=f"with ties {played}, not {other}"):
        read(text, ties=other)


def test_a_tie_rule_that_one_game_settles_holds_for_the_log():
    games = read("prizes,mine,theirs,score1,score2\n2 3 1,1 3 2,2 1 3,3,3\n2 3 1,1 3 2,1 2 3,5,1\n")
    assert [game.rules.ties for game in games] == ["carry", "carry"]


DESCENDING = "prizes,mine,theirs\n" + "4 3 2 1,1 2 3 4,2 1 4 3\n" * 6


@pytest.mark.parametrize(
    ("text", "asked", "answer", "expected"),
    [
        (CARRIED, ("split", "discard", "carry"), {"ties": "carry"}, {"scores": (5, 1)}),
        (with_columns(CARRIED, "pot", "0 0 0"), ("split", "discard"), {"ties": "discard"}, {"scores": (3, 1)}),
        (DESCENDING, ("descending", "random"), {"order": "descending"}, {"rules": Rules(4, order="descending")}),
        (DESCENDING + "1 3 2 4,1 2 3 4,2 1 4 3", ("descending", "random"), {"order": "random"}, {"rules": Rules(4)}),
        ("prize,bid1,bid2\n1,0,1\n2,2,0\n0,1,2\n", ("all",), {"from_zero": "all"}, {"prizes": (2, 3, 1)}),
        ("prize,bid1,bid2\n2,0,1\n3,2,0\n1,1,2\n", ("bids",), {"from_zero": "bids"}, {"prizes": (2, 3, 1)}),
        (
            "prize,up,down\n2,1,2\n3,2,3\n1,3,1\n",
            ("bid1", "bid2"),
            {"columns": {"bid1": "DOWN", "bid2": "up"}},
            {"players": ("down", "up"), "scores": (5, 1)},
        ),
        ("diamond,bid1,bid2\n2,1,2\n1,2,1\n", ("prize",), {"columns": {"prize": "diamond"}}, {"prizes": (2, 1)}),
        (
            GAMES.replace("player1,player2", "white,black"),
            ("player1", "player2"),
            {"columns": {"player1": "white", "player2": "black"}},
            {"players": ("Zoë", "South")},
        ),
        (
            "prizes,llm_bid,fixed_bid,llm\n2 1,1 2,2 1,big\n2 1,1 2,2 1,small\n",
            ("player1", "player2"),
            {"columns": {"player1": "llm"}},
            {"players": ("big", "fixed")},
        ),
        (
            "prizes,mine,theirs,sid_a,sid_b\n2 1,1 2,2 1,17,18\n",
            ("player1", "player2"),
            {"columns": {"player1": ""}},
            {"players": ("player 1", "player 2")},
        ),
        (
            "prizes,mine,theirs,student_id\n2 1,1 2,2 1,17\n2 1,1 2,2 1,18\n",
            ("player1", "player2"),
            {"columns": {"player1": "student_id"}},
            {"players": ("17", "player 2")},
        ),
    ],
    ids=range(12),
)
def test_what_a_log_leaves_open_is_asked_and_the_answer_settles_it(text, asked, answer, expected):
    with pytest.raises(UnclearLog) as caught:
        list(GameFile(text.encode()))
    question = caught.value
    assert [question.option] == list(answer) and (question.roles or question.choices) == asked
    assert f"`{question.option}=" in str(question)
    first = read(text, **answer)[0]
    assert {field: getattr(first, field) for field in expected} == expected


def test_seats_may_count_from_zero_when_the_caller_names_the_bids():
    text = "player0,player1,prizes,action0,action1,score0,score1\nAnn,Bob,2 1,1 2,2 1,1,2\n"
    for log in (text, columns(text, 0, 1, 2, 3, 4)):
        assert read(log, columns={"bid1": "action0", "bid2": "action1"})[0].players == ("Ann", "Bob")


def test_the_columns_that_were_used_are_told():
    file = GameFile(b"Turn,winner,seconds,Prize Card,P1 bid,P2 bid\n1,Ann,3,2,1,2\n2,Ann,4,1,2,1\n")
    assert len(file.records()) == 1
    assert file.columns == {"round": "Turn", "prize": "Prize Card", "bid1": "P1 bid", "bid2": "P2 bid"}


def test_labels_may_start_again_in_a_later_session(streamed):
    assert streamed(ROUNDS + ROUNDS) == RECORDS * 2


@pytest.mark.parametrize(
    ("text", "blamed"),
    [
        (ROUNDS.replace("3,3,1", "3,1,1"), ("Zoë",)),
        (ROUNDS.replace("3,3,1", "3,3,9"), ("South",)),
        (ROUNDS.replace("3,3,1", "3,0,pass"), ("Zoë", "South")),
        (ROUNDS.replace(ROWS[1], ""), ()),
        (GAMES.replace("2 3 1,1 3 2,2 1 3", "2 3 3 1,1 3 3 2,2 1 1 3"), ()),
        (LINES.replace("[2,1,3]]", '[2,"A",1]]'), ("South",)),
    ],
    ids=range(6),
)
def test_a_faulty_game_says_whose_bid_was_illegal(streamed, text, blamed):
    fault, second = streamed(text)
    assert (fault.players, fault.illegal_bidders, second) == (("Zoë", "South"), blamed, RECORDS[1])


TABLE = "prize,bid 1,bid 2,bid 3\n1,1,0,0"


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, text in sheets.items():
            sheet = book.add_worksheet(name)
            for at, line in enumerate(text.splitlines()):
                sheet.write_row(at, 0, [int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    return path


def test_a_log_in_a_workbook_reads_like_one_in_csv(tmp_path):
    path = tmp_path / "club.xlsx"
    assert read_records(workbook(path, table=TABLE, log=f"Week 3\n\n{ROUNDS}"), ties="split") == RECORDS
    with pytest.raises(InputError, match="sheets 'May' and 'June'"):
        read_records(workbook(path, May=ROUNDS, June=GAMES.replace("score1", "winning bid")))
    with pytest.raises(FaultyGame, match="player1 is a formula with no result"):
        read_records(workbook(path, log=GAMES.replace("Zoë", "=A9")))


def test_reading_goes_on_after_a_faulty_game(streamed):
    first, second = LINES.splitlines(keepends=True)
    games = streamed(first[:60] + "\n" + first + first.replace("[2,3,1]", "[2,2,1]") + second + first[:-9])
    assert [games[1], games[3]] == RECORDS
    assert [str(games[at]).split(", ")[1][:7] for at in (0, 2, 4)] == ["line 1:", "line 3:", "line 5:"]
    assert streamed(ROUNDS.replace("3,3,1", "3,1,1"))[1:] == RECORDS[1:]


def test_games_that_broken_json_hides_are_counted(streamed):
    assert len(streamed(json.dumps(DOCUMENTS * 2).replace('"players"', "players", 1))) == 4


@settings(max_examples=300)
@given(st.sampled_from([ROUNDS, GAMES]), st.integers(0, 170), st.text(',;"\n #-.019AKx²\0', max_size=4))
def test_any_edit_is_refused_or_gives_records(text, at, edit):
    with suppress(InputError):
        assert all(isinstance(one, Record) for one in read(text[:at] + edit + text[at + 1 :]))

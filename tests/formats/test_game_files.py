"""Games logged as CSV, and files of either kind read a game at a time."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gops_solver import InputError, Record, Rules, read_records
from gops_solver.formats.records.files import parse_records
from gops_solver.formats.records.jsonl import record_line
from gops_solver.formats.records.streaming import file_entries

FIXTURES = Path(__file__).parents[1] / "fixtures/csv"
ROUNDS = (FIXTURES / "rounds.csv").read_text(encoding="utf-8")
GAMES = (FIXTURES / "games.csv").read_text(encoding="utf-8")
HEADER, *ROWS = ROUNDS.splitlines(keepends=True)
RECORDS = [
    Record(Rules(3), ("Zoë", "South"), (2, 3, 1), ((1, 3, 2), (2, 1, 3))),
    Record(Rules(3), ("South", "East"), (1, 3, 2), ((2, 1, 3), (2, 3, 1))),
]
LINES = "".join(map(record_line, RECORDS))
DOCUMENTS = [json.loads(line) for line in LINES.splitlines()]


def columns(text, *kept):
    return "".join(",".join(line.split(",")[at] for at in kept) + "\n" for line in text.splitlines())


@pytest.fixture
def streamed(tmp_path):
    def games(data, **stated):
        (tmp_path / "games").write_bytes(data if isinstance(data, bytes) else data.encode())
        return [entry.game for entry in file_entries(tmp_path / "games", stated)]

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
        columns(ROUNDS, 6, 5, 4, 3, 2, 1, 0),
        columns(ROUNDS, 1, 2, 3, 4, 5, 6),
        columns(ROUNDS, 0, 2, 3, 4, 5, 6),
        HEADER + "1,0,Zoë,South,2.0,A,2\n,1,,,3♦,3,a\n,2,,,ace,2,3\n" + "".join(ROWS[3:]),
        GAMES.replace("2 3 1", '"[2, 3, 1]"').replace("1 3 2", "A-3-2"),
        "player1,player2,prize1,prize2,prize3,bid1_1,bid1_2,bid1_3,bid2_1,bid2_2,bid2_3,prize4,bid1_4,bid2_4\n"
        "Zoë,South,2,3,1,1,3,2,2,1,3\nSouth,East,1,3,2,2,1,3,2,3,1,,-,\n",
        "P1,P2," + ",".join(f"R{number} prize,R{number} P1 bid,R{number} P2 bid" for number in (1, 2, 3)) + "\n"
        "Zoë,South,2,1,2,3,3,1,1,2,3\nSouth,East,1,2,2,3,1,3,2,3,1\n",
        LINES,
        f"```json\n# Friday\n{LINES}```".replace("\n", "\r\n").encode("utf-16"),
        json.dumps(DOCUMENTS),
        json.dumps(DOCUMENTS, indent=2),
        "\n".join(json.dumps(document, indent=0).replace(": {", ":\n{") for document in DOCUMENTS),
    ],
    ids=range(25),
)
def test_a_file_as_people_save_it(streamed, tmp_path, data):
    assert streamed(data) == RECORDS == read_records(tmp_path / "games")


@pytest.mark.parametrize(
    ("header", "players"),
    [
        ("prize,North,Mean", ("North", "Mean")),
        ("prize,North's bid,bid of South", ("North", "South")),
        ("prize,p1,p2", ("player 1", "player 2")),
        ("# prize,bid_a,bid_b", ("player 1", "player 2")),
    ],
)
def test_names_may_stand_in_the_header(header, players):
    assert parse_records(f"{header}\n2,1,2\n1,2,1\n") == [Record(Rules(2), players, (2, 1), ((1, 2), (2, 1)))]


@pytest.mark.parametrize("name", ["Total", "#1 fan", "None", "-"])
def test_no_name_is_taken_for_a_remark(name):
    assert parse_records(GAMES.replace("Zoë", name))[0].players == (name, "South")


def test_rules_come_from_columns_and_else_from_the_caller(tmp_path):
    (path := tmp_path / "games.csv").write_text("prizes,mine,theirs,Ties,cards\n2 4,1 2,2 1,Carry,5.0\n2 1,1 2,2 1,,\n")
    found = read_records(path, cards=4, ties="discard")
    assert [record.rules for record in found] == [Rules(5, ties="carry"), Rules(4, ties="discard")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "no header that names a prize"),
        ("prize,bid\n1,1\n", "line 1: .*two players' bids"),
        ("prize,bid1,bid2,bid3\n1,1,1,1\n", "two players' bids"),
        ("player1,player2,prize,North bid,South bid\n", "which name goes with which bid"),
        ("prize1,prize3,bid1_1,bid1_3,bid2_1,bid2_3\n", "for each round"),
        ("game,match,prize,bid1,bid2\n", "say the same thing"),
        (HEADER, "holds no game"),
        (ROUNDS.replace("3,3,1", "3,x,1"), "line 2: 'x' in line 3 is not a card"),
        (ROUNDS.replace("3,3,1", "3,-3,1"), "not a card"),
        (ROUNDS.replace("3,3,1", "3,,1"), "Line 3 is not one round"),
        (ROUNDS.replace("3,3,1", "3,3,1,1"), "Line 3 has more cells"),
        (ROUNDS.replace(ROWS[1], ""), "rounds are '1 3'"),
        (ROUNDS.replace(ROWS[2], ""), "2 rounds but holds the 3"),
        (ROUNDS.replace("1,2,Zoë", "1,2,Zoe"), "'Zoë' for 'player1', but line 3 has 'Zoe'"),
        (columns(ROUNDS.replace("1,2,Zoë", "1,2,Zoe"), 2, 3, 4, 5, 6), "line 3 has 'Zoe'"),
        (ROUNDS.replace("1,1,Zoë", "n/a,1,Zoë"), "'n/a' for 'game', but line 3 has '1'"),
        (ROUNDS[:-5], "is not one round"),
        (columns(ROUNDS, 4, 5, 6), "tell games apart"),
        (GAMES.replace("2.5,3.5", "2,4"), "With ties split, the bids give"),
        (GAMES.replace("Zoë", '"Zoë'), "line 2: .*quotation mark is not closed"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_records(text)


@pytest.mark.parametrize("text", [ROUNDS, LINES, ROUNDS + "".join(ROWS) * 1000], ids=["CSV", "JSON", "long"])
@pytest.mark.parametrize("nuls", ["\0", "\0 ", "\0" * 9])
def test_a_stray_nul_is_named(streamed, tmp_path, text, nuls):
    with pytest.raises(InputError, match="NUL"):
        streamed(text[:-9] + nuls + text[-9:])
    with pytest.raises(InputError, match="NUL"):
        read_records(tmp_path / "games")


@pytest.mark.parametrize(
    ("scores", "played", "taken_for"),
    [
        ("0,0 5,0 5,1", "carry", "split"),
        ("0,0 5,0 0,1", "carry", "discard"),
        ("1,1 4,1 4,2", "split", "carry"),
        (", 3, ,1", "discard", "carry"),
        ("0,0 0,0 5,0", "carry", None),
    ],
    ids=["totals", "points", "split", "blanks", "totals before the round"],
)
def test_scores_by_round_show_the_tie_rule(scores, played, taken_for):
    rows = map(",".join, zip(["2,1,1", "3,3,2", "1,2,3"], scores.split(), strict=True))
    text = "\n".join(["prize,bid1,bid2,score1,score2", *rows])
    assert parse_records(text, stated={"ties": played})[0].rules.ties == played
    if taken_for:
        with pytest.raises(InputError, match=f"with ties {played}, not {taken_for}"):
            parse_records(text, stated={"ties": taken_for})


def test_scattered_rows_do_not_pass_for_games_broken_off(streamed):
    scattered = HEADER + "".join(ROWS[at] for at in (0, 3, 1, 4, 2, 5))
    with pytest.raises(InputError, match="line 4: game '1' began earlier"):
        streamed(columns(scattered, 0, 2, 3, 4, 5, 6), cards=3)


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
        assert all(isinstance(one, Record) for one in parse_records(text[:at] + edit + text[at + 1 :]))

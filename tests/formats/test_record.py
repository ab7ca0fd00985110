import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gops_solver import GameFile, InputError, Record, Rules, read_records, record_line, write_records

FIXTURE = Path(__file__).parents[1] / "fixtures/v1/record.jsonl"
DOCUMENTS = [json.loads(line) for line in FIXTURE.read_text().splitlines()]


def parse_records(text):
    return GameFile(text.encode()).records()


def changed(**fields):
    return json.dumps(DOCUMENTS[0] | fields)


def test_version_1_is_read_and_written_back_the_same(tmp_path):
    whole, broken_off = records = read_records(FIXTURE)
    assert (whole.scores, whole.finished) == ((10, 11), True)
    assert (broken_off.scores, broken_off.finished) == ((1.5, 1.5, 0), False)
    write_records(tmp_path / "copy.jsonl", records)
    assert (tmp_path / "copy.jsonl").read_text() == FIXTURE.read_text()


def test_version_3_says_who_forfeited_and_why(tmp_path):
    fixture = FIXTURE.parents[1] / "v3/record-forfeit.jsonl"
    (record,) = read_records(fixture)
    assert (record.forfeits, record.scores, record.finished) == ((None, "It bid 7 in round 3."), (3, 1), False)
    write_records(tmp_path / "copy.jsonl", [record])
    assert (tmp_path / "copy.jsonl").read_text() == fixture.read_text()


def test_no_reason_for_any_seat_is_no_forfeit():
    assert Record(Rules(1), ("a", "b"), (), ((), ()), forfeits=[None, None]).forfeits == ()
    assert parse_records(changed(forfeits=0))[0].forfeits == ()  # in version 1, it is a field of the user's own


@pytest.mark.parametrize(
    "data",
    [
        FIXTURE.read_text().replace("\n", "\r\n\r\n").encode("utf-16"),
        b"".join(json.dumps(document, indent=2).encode("utf-8-sig") for document in DOCUMENTS),
        f"```json\n# Friday\n{FIXTURE.read_text()}```".encode(),
        json.dumps(json.loads(json.dumps(DOCUMENTS), parse_int=str, parse_float=str)).encode(),
        json.dumps(DOCUMENTS, sort_keys=True).encode(),
        FIXTURE.read_text().replace('"gops-record"', '" GOPS-Record"').replace('"carry"', '"Carry "').encode(),
        FIXTURE.read_text().replace('"rules":{', '"Rules ":{"deck":"red",').replace(":6,", ':" 6",').encode(),
        json.dumps(json.loads(json.dumps(DOCUMENTS), parse_int=float)).encode(),
        json.dumps(
            [DOCUMENTS[0] | {"prizes": [4, 2, 3, "6", "a", 5], "scores": None, "note": 1}, DOCUMENTS[1]]
        ).encode(),
    ],
)
def test_a_file_as_other_programs_save_it(tmp_path, data):
    (tmp_path / "saved").write_bytes(data)
    assert read_records(tmp_path / "saved") == read_records(FIXTURE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no game"),
        (changed() + "\n" + changed()[:-5], "line 2: not a game record"),
        ('{"a":' * 100_000, "too deep"),
        ('{"a": 1}', "not a game record"),
        (changed()[:-1] + ', "version": 2}', "two values"),
        (changed()[:-1] + ', "Version": 2}', "two values"),
        (changed(version=5), "version 5.*Upgrade"),
        ('{"format": "gops-record", "version": 5}', "version 5.*Upgrade"),
        (changed(rules={"tie": "carry"}), '"rules" must be'),
        (changed(rules={"cards": 6}), "give the scores"),
        (changed(rules={"cards": 5}), "In round 4, you bids 6 but has only the cards 1 to 5"),
        (changed(rules={"cards": 6, "order": "ascending"}), "round 1 shows the A"),
        (changed(prizes=[4, 4, 3, 6, 1, 5]), "4 comes more than once"),
        (changed(prizes=[4, 2]), "2 prizes but 6 and 6 bids"),
        (changed(prizes=[4, 2, 3, 6, True, 5]), 'line 1: "prizes" must be a list of cards, and cannot hold True'),
        (changed(bids=[[1.5], [1]]), '"bids" must be a list of cards for each player, and cannot hold 1.5. Correct'),
        (changed(rules={"cards": "six"}), "\"cards\" must be a whole number, not 'six'"),
        (changed(rules={"cards": 6, "ties": "keep"}), "'keep' is no choice for ties"),
        ('{"format": "gops-record", "version": 1}', '"rules" is missing. Add it, or save the game again'),
        (changed(version=3, forfeits=["slow"]), "give each player a reason or none"),
        (changed(version=3, forfeits=[1, None]), '"forfeits" must be a list'),
        (changed(players=["one"]), "1 players and 2 lists"),
        (changed(players=["one", 2]), "name must be text"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_record_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_records(text)


def test_a_name_from_a_file_name_that_is_no_unicode_is_kept():
    assert parse_records(changed(players=["caf\udce9.py", " B "]))[0].players == ("caf\udce9.py", " B ")


def test_commands_start_without_the_models_of_json_files():
    code = "import sys, gops_solver.cli.app; print('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(20_000_001)
    with pytest.raises(InputError, match="limit"):
        read_records(tmp_path / "large")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def failing():
        yield Record(Rules(1), ("a", "b"), (1,), ((1,), (1,)))
        raise InputError("stop")

    (path := tmp_path / "games.jsonl").write_text("# old")
    with pytest.raises(InputError, match="stop"):
        write_records(path, failing())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["# old"]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 7) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(["cards", "ties", "x"]), inner),
    max_leaves=8,
)
ANY_FIELD = st.builds(lambda key, value: changed(**{key: value}), st.sampled_from(list(DOCUMENTS[0])), ANY_JSON)
ANY_EDIT = st.builds(lambda at, text: changed()[:at] + text + changed()[at + 1 :], st.integers(0, 260), st.text())


@settings(max_examples=300)
@given(ANY_FIELD | ANY_EDIT)
def test_any_text_is_refused_or_gives_records_that_can_be_saved_again(text):
    with suppress(InputError):
        records = parse_records(text)
        saved = "".join(map(record_line, records))
        assert [json.loads(line)["scores"] for line in saved.splitlines()] == [list(one.scores) for one in records]

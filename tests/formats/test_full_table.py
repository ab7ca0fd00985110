import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gops_solver as gops
from gops_solver import InputError, Position, Rules, written_rules
from gops_solver.cli.output import worded
from gops_solver.formats.full_tables import mixes
from gops_solver.formats.full_tables.sqlite_table import read_only_uri
from gops_solver.formats.full_tables.table import Entry
from gops_solver.formats.table_files import read_table
from gops_solver.frontend import FULL_FORMATS
from gops_solver.game.position import first_position

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1"
RULES = Rules(2)
SUFFIXES = ".csv", ".jsonl", ".sqlite"
ENTRIES = [
    Entry((1, 2), (1, 2), (1, 2), 1, 0, 0, (0.75, 0.25)),
    Entry((1, 2), (1, 2), (1, 2), 2, 0, 0, (0.0, 1.0)),
    Entry((2,), (1,), (2,), 2, 0, 0, (0.0, 1.0)),
]


def written(folder, suffix, entries=ENTRIES):
    (path := folder / f"full{suffix}").unlink(missing_ok=True)
    FULL_FORMATS[suffix].write(path, RULES, entries, {"rules": written_rules(RULES)})
    return path


def mix(path, position=None, rules=RULES):
    weights = read_table(path, rules).checked_weights(position or first_position(rules, 1))
    return {bid: weight for bid, weight in enumerate(weights, 1) if weight}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_table_for_points_serves_any_lead_and_says_which_position_it_lacks(tmp_path, suffix):
    path = written(tmp_path, suffix)
    assert mix(path) == {1: 0.75, 2: 0.25}
    assert mix(path, Position([2], [1], [2], 2, lead=-1)) == {2: 1}
    with pytest.raises(InputError, match="no row for mine A, theirs 2, prizes 2"):
        mix(path, Position([1], [2], [2], 2))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_table_is_used_only_in_the_game_that_it_was_solved_for(tmp_path, suffix):
    path = written(tmp_path, suffix)
    for change in ({"cards": 3}, {"ties": "carry"}, {"order": "ascending"}):
        with pytest.raises(InputError, match="a table for 2 cards for points") as refusal:
            read_table(path, replace(RULES, **change))
        assert worded(refusal.value).endswith("Play with --cards 2.")
    assert mix(path, rules=replace(RULES, ties="discard", objective="win")) == {1: 0.75, 2: 0.25}


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("entries", "complaint"),
    [
        (ENTRIES[1:], "no row for .* A showing"),
        ([ENTRIES[0]._replace(weights=(-1.0, 2.0)), ENTRIES[1]], "row.*column"),
        ([ENTRIES[0]._replace(weights=(float("inf"), 2.0)), ENTRIES[1]], "row.*column"),
        ([ENTRIES[0]._replace(weights=(0.0, 0.0)), ENTRIES[1]], "row.*no weight"),
    ],
)
def test_a_faulty_opening_is_refused_on_loading(tmp_path, suffix, entries, complaint):
    with pytest.raises(InputError, match=complaint):
        read_table(written(tmp_path, suffix, entries), RULES)


@pytest.mark.parametrize("suffix", SUFFIXES[:2])
@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        (ENTRIES[0]._replace(weights=(0.5, 0.5)), "another mix"),
        (ENTRIES[2]._replace(mine=(1,)), "bid 2.*not in the hand"),
        (ENTRIES[2]._replace(theirs=(1, 2)), "equally many"),
        (ENTRIES[2]._replace(lead=1), "has a lead"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, suffix, entry, complaint):
    with pytest.raises(InputError, match=f"row 6.*{complaint}"):
        read_table(written(tmp_path, suffix, [*ENTRIES, ENTRIES[0], entry]), RULES)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"mine":[2]', '"mine":[true]', 'row 4: "mine" must be a list of card numbers, and cannot hold True'),
        ('"mine":[2]', '"mine":2', 'row 4: "mine" must be a list of card numbers, not 2'),
        ('"mine":[2],', "", 'row 4: "mine" is missing. Add it, or export the table again'),
        ('"mine":[2]', '"mine":[2],"mine":[1]', "line 4, 'mine' has two values"),
        ('"showing":1', '"showing":1.5', 'row 2: "showing" must be a whole number, not 1.5'),
        ('"ties":"split",', "", 'row 1: "ties" is missing'),
        ('"version":1,', "", "row 1: the header .* is missing"),
    ],
)
def test_a_faulty_field_of_json_lines_is_named(tmp_path, old, new, complaint):
    path = written(tmp_path, ".jsonl")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=complaint):
        read_table(path, RULES)


def test_a_full_table_that_went_through_a_spreadsheet(tmp_path):
    path = written(tmp_path, ".csv")
    header, *rows = (line.split(",")[::-1] for line in path.read_text().upper().splitlines())
    lines = ["My table", *map(";".join, [header, *rows[::-1], [""] * 11])]
    path.write_bytes("\r\n".join(lines).replace("0.75", "75%").replace(".", ",").encode("utf-16"))
    assert mix(path) == {1: 0.75, 2: 0.25}
    path.write_text("\n".join(lines).replace("0.75", "#DIV/0!"))
    with pytest.raises(InputError, match="row 5, column 2: '#DIV/0!'"):
        read_table(path, RULES)


def test_a_short_row_is_refused(tmp_path):
    path = written(tmp_path, ".csv")
    path.write_text(path.read_text().replace("0.75,", ""))
    with pytest.raises(InputError, match="row 2 ends before column 11"):
        read_table(path, RULES)


def test_a_full_table_is_for_two_players(tmp_path):
    with pytest.raises(InputError, match="use a per-prize table"):
        gops.match(written(tmp_path, ".csv"), "random", RULES, third="random", games=1)


@pytest.mark.parametrize("suffix", [".csv", ".sqlite"])
def test_threads_that_share_a_table_each_get_their_own_row(tmp_path, suffix):
    table = read_table(written(tmp_path, suffix), RULES)

    def answers(entry):
        position = first_position(RULES, entry.showing)
        return {table.checked_weights(position) for _ in range(2000)}

    entries = ENTRIES[:2] * 4
    with ThreadPoolExecutor(len(entries)) as threads:
        assert list(threads.map(answers, entries)) == [{entry.weights} for entry in entries]


def test_sqlite_takes_the_uri_of_a_share(tmp_path):
    assert read_only_uri("file://server/share/a%20b.db") == "file:////server/share/a%20b.db?mode=ro"
    assert read_only_uri("file:///C:/a.db") == "file:///C:/a.db?mode=ro"
    path = Path(shutil.copy(FIXTURES / "export-full.sqlite", tmp_path / "50% #1.db"))
    if path.drive:
        return
    as_share = path.as_uri().replace("file:///", "file://")  # without drives, //tmp/a is /tmp/a
    with closing(sqlite3.connect(read_only_uri(as_share), uri=True)) as database:
        assert database.execute("SELECT count(*) FROM positions").fetchone()[0] > 0


def test_a_later_version_is_refused(tmp_path):
    lines, database = written(tmp_path, ".jsonl"), written(tmp_path, ".sqlite")
    lines.write_text(lines.read_text().replace('"version":1', '"version":2'))
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("UPDATE about SET value = '2' WHERE key = 'version'; DROP TABLE positions")
    for path in (lines, database):
        with pytest.raises(InputError, match=r"version is 2,.*Upgrade"):
            read_table(path, RULES)


def test_a_database_whose_positions_are_computed_is_refused(tmp_path):
    with closing(sqlite3.connect(path := written(tmp_path, ".sqlite"))) as connection:
        connection.executescript("ALTER TABLE positions RENAME TO kept; CREATE VIEW positions AS SELECT * FROM kept")
    with pytest.raises(InputError, match="not a full table"):
        read_table(path, RULES)


def test_input_past_the_limits_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(mixes, "MAX_POSITIONS", 2)
    with pytest.raises(InputError, match="limit of 2 rows"):
        read_table(path := written(tmp_path, ".jsonl"), RULES)
    path.write_text("{" * 20_000_001)
    with pytest.raises(InputError, match="a line that is larger than the limit"):
        read_table(path, RULES)


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(at=st.integers(0, 20_000), cut=st.integers(0, 9), typed=st.binary(max_size=4) | st.just(b'",\n-9'))
def test_a_damaged_file_gives_a_legal_mix_or_one_message(tmp_path_factory, suffix, at, cut, typed):
    data = (path := written(tmp_path_factory.mktemp("full"), suffix)).read_bytes()
    at %= len(data)
    path.write_bytes(data[:at] + typed + data[at + cut :])
    try:
        assert mix(path) and min(mix(path).values()) > 0
    except InputError as error:
        assert path.name in str(error)


@pytest.mark.parametrize(
    "name",
    [
        "opening.csv",
        "opening.tsv",
        "opening.json",
        "opening.md",
        "opening.lisp",
        "full.csv",
        "full.jsonl",
        "full.sqlite",
    ],
)
def test_exports_of_the_first_release_still_play(name):
    rules = Rules(3, ties="carry")
    table = read_table(FIXTURES / f"export-{name}", rules)
    weights = table.as_chances().rows[3] if "opening" in name else table.checked_weights(first_position(rules, 3))
    assert weights == pytest.approx((0.5, 0, 0.5))

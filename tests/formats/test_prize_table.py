import codecs
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gops_solver as gops
from gops_solver import InputError, Rules
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.table_files import MAX_TABLE_BYTES, parse_prize_table, read_table
from gops_solver.frontend import PRIZE_FORMATS
from gops_solver.players.tables import hunneyman_table

THREE = Rules(3)
CLEAN = "prize,1,2,3\n1,1,0,0\n2,0.2,0.5,0.3\n3,0,0,1\n"
ROWS = {1: (1, 0, 0), 2: (0.2, 0.5, 0.3), 3: (0, 0, 1)}
WRITTEN = [suffix for suffix, form in PRIZE_FORMATS.items() if form.write]
EXPORTED = PrizeTable(ROWS, "A title: 3 cards", ("A note.",), {"table": "opening"})


def read(text, suffix=".csv", rules=THREE):
    return parse_prize_table(text if isinstance(text, bytes) else text.encode(), f"table{suffix}", rules)


def mean_margin(folder, text, order):
    """Against a player that bids the prize."""
    (path := folder / "table.csv").write_text(text)
    return gops.exact_match(path, "matching", replace(THREE, order=order)).mean_margin


@pytest.mark.parametrize("row", ["0.2,0.5,0.3", "2,5,3", "6e307,1.5e308,9e307"])
def test_a_table_draws_among_the_cards_in_hand_and_evenly_when_they_have_no_weight(tmp_path, row):
    # The three ties. Then the ace loses 2 and the two wins 1, or the two ties and so does the ace.
    assert mean_margin(tmp_path, CLEAN.replace("0.2,0.5,0.3", row), "descending") == pytest.approx(-2 / 7)
    assert mean_margin(tmp_path, CLEAN.replace("0.2,0.5,0.3", "0,0,1"), "descending") == pytest.approx(-1 / 2)


def test_a_table_plays_in_a_game_of_three(tmp_path):
    (path := tmp_path / "table.csv").write_text("prize,bid\n1,2\n2,3\n3,1")
    played, built_in = (
        gops.match(one, "lowest", THREE, third="highest", games=9, seed=1) for one in (path, "one-above")
    )
    assert played.players[0].margin == built_in.players[0].margin


@pytest.mark.parametrize(
    "text",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        ("Tabelle f\xfcr drei\n" + CLEAN).encode("cp1252"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        'prize,1,2,3\n1,1,0,0\n2,"0,2","0,5","0,3"\n3,0,0,1',
        "prize;1;2;3\n1;100 %;0%;\n2;20,000%;50%;0,3\n3;-;;100%",
        "Prize \\ Bid, a, 2, 3\nA, 1, ,\n2, 1/5, 1/2, 3/10\n3, , , 1",
        "My prize table,,,\nVersion,2,,\n\n,1,2,3\n1,1,0,0\n,,,\n2,.2,.5,.3\n3,0,0,1\nTotal,1.2,.5,1.3\nBy me,,,",
        "3,note,1,PRIZE,2\n1,sure,0,3,0\n0,,1,1,0\n0.3,,0.2,2,0.5",
        "Preis,Bid 1,Bid 2,Bid 3,Summe\n1.0,1,0,0,1\n2.0,2E-1,0.5,0.3,1\n3.0,0,0,1,1",
        ",prize,1,2,3\n0,3,0,0,1\n1,1,1,0,0\n2,2,0.2,0.5,0.3",
        CLEAN + CLEAN,
        '"","prize","X1","X2","X3"\n"1",1,1,0,0\n"2",2,0.2,0.5,0.3\n"3",3,0,0,1',
        CLEAN.replace("prize,1,2,3", '"","V1","V2","V3"'),
        CLEAN.replace("prize,1,2,3", "prize,bid.1,bid.2,bid.3"),
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(text):
    assert read(text).rows == ROWS


def test_court_cards_in_any_case():
    names = ["a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "Q", "k"]
    lines = [["prize", *names]] + [[name.swapcase(), *("1" * (bid == name) for bid in names)] for name in names]
    rows = read("\n".join(map(",".join, lines)), rules=Rules(13)).rows
    assert {prize: row.index(1) + 1 for prize, row in rows.items()} == {card: card for card in range(1, 14)}


@pytest.mark.parametrize(
    ("cell", "weight"), [('"1,234.5"', 1234.5), ("1.234", 1.234), ("1 234", 1234), ('"1,234,567"', 1234567)]
)
def test_thousands_marks_that_can_be_nothing_else(cell, weight):
    assert read(CLEAN.replace("0.5", cell).replace("3,0,0,1", "3,0,1,2")).rows[2][1] == weight


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (CLEAN.replace("2,0.2,0.5,0.3\n", ""), "no row for prize 2"),
        (CLEAN + "2,0.2,0.4,0.3", "row 3 and row 5 are both for card 2, and differ"),
        (CLEAN.replace("0.5", "-0.5"), "row 3, column 3: '-0.5' is negative"),
        *[(CLEAN.replace("0.5", bad), "row 3.*column 3.*not a finite") for bad in ("nan", "inf", "1e999", "#REF!")],
        (CLEAN.replace("0.5", '"1,200"'), "row 3.*column 3.*decimal mark or a thousands mark"),
        ("prize;1;2;3\n1;1;0;0\n2;1.200;5;3\n3;0;0;1", "row 3.*column 2.*thousands"),
        (CLEAN.replace("0.2,0.5,0.3", "20%,50,30"), "row 3.*column 3.*no percent sign"),
        (CLEAN.replace(".", ","), "row 3, column 5.*under no heading"),
        ("prize,1,2\n1,1,0\n2,0,1", "no column for bid 3.*cards=2"),
        ("prize,1,2,3,4\n1,1,0,0,0", "column 5 is for bid 4.*cards=4"),
        (CLEAN + "4,0,0,1", "row 5 is for prize 4"),
        (CLEAN + "x,0,0,1", "row 5, column 1: 'x' is not a card"),
        (CLEAN.replace("prize,1,2,3", "prize,1,2,3,A"), "columns 2 and 5 are both for card 1"),
        (("表、です\n" + CLEAN).encode("shift_jis"), "not text in an encoding"),
        (("表、です\n" + CLEAN + "\n").encode("shift_jis"), "not text in an encoding"),
        (CLEAN.partition("\n")[2], "no header row"),
        ("\n", "is empty"),
        (CLEAN + "1,1,0,0\n" * 2000, "past the limit"),
        (CLEAN + "\n" * MAX_TABLE_BYTES, "larger than the limit"),
        (b"PK\3\4\0\0\0\xff\xfe\x81", "not text in an encoding"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_faulty_sheet_is_refused_by_row_and_column(text, complaint):
    with pytest.raises(InputError, match=f"table.csv.*{complaint}"):
        read(text)


def test_one_row_is_a_whole_table_only_in_the_order_that_shows_its_prize_first(tmp_path):
    text = "prize,1,2,3\n3,0,0,1"
    assert mean_margin(tmp_path, text, "descending") == pytest.approx(-1 / 2)
    for order in ("random", "ascending"):
        with pytest.raises(InputError, match=r"no row for prize 1.*order='descending'"):
            read(text, rules=replace(THREE, order=order))


@pytest.mark.parametrize(
    "text",
    ['{"A": {"1": 1}, "2": ["20%", 0.5, 0.3], "3": [null, 0, 1]}', "[[1, 0, 0], [0.2, 0.5, 0.3], [0, 0, 1]]"],
)
def test_json_written_by_hand(text):
    assert read(text, ".json").rows == ROWS


@pytest.mark.parametrize(
    ("suffix", "text", "complaint"),
    [
        (".json", '{"1": [1, 0, 0], "1": [0, 1, 0]}', "'1' has two values"),
        (".json", '{"1": [1, 0, 0], "A": [0, 1, 0]}', "row 1 and row 2 are both for card 1"),
        (".json", '{"1": {"1": 1, "A": 3}}', "'a' stands twice"),
        (".json", '{"1": [1, NaN, 0]}', "row 1.*bid 2.*not a finite"),
        (".json", '{"1": [1, true, 0]}', "row 1.*bid 2.*not a finite"),
        (".json", '{"1": [1, 0]}', "row 1 has 2 weights, but the game has 3"),
        (".json", '{"1": [1, 0, 0]\n]', "line 2, column 1"),
        pytest.param(".json", "[" * 100_000, "nested too deeply", id="nested"),
        (".lisp", "(set-card-list '1 '(1 50 40))", "row 1.*bid 3.*never fall"),
        (".lisp", "#|\n|#\n(set-card-list '1\n'(1 5 9))\n(set-card-list '2 '(1 5 200))", "row 5.*bid 3.*to 131"),
        (".lisp", "(set-card-list '1 '(1 -5 40))", "row 1.*bid 2.*negative"),
        (".lisp", "(print 1)", "row 1: cannot read"),
        (".xls", CLEAN, "Save it as one of: .csv"),
        (".xlsx", CLEAN, "cannot be read as a spreadsheet"),
    ],
)
def test_other_formats_are_refused_by_place(suffix, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text, suffix)


@pytest.mark.parametrize("suffix", [".json", ".md", ".lisp"])
def test_a_later_version_is_refused(suffix):
    text = PRIZE_FORMATS[suffix].write(EXPORTED).decode().replace("version 1", "version 2").replace('n": 1', 'n": 2')
    with pytest.raises(InputError, match=r"version is '?2.*Upgrade"):
        read(text, suffix)


@pytest.mark.parametrize("suffix", [".sqlite", ".db", ".csv", ".jsonl", ".md", ".xlsx"])
def test_a_missing_file_or_a_folder_is_the_users_mistake(tmp_path, suffix):
    (tmp_path / f"folder{suffix}").mkdir()
    for name in ("absent", "folder"):
        with pytest.raises(InputError, match="Cannot read"):
            read_table(tmp_path / f"{name}{suffix}", THREE)


@st.composite
def tables(draw):
    cards = draw(st.integers(1, 6))
    rows = st.lists(st.floats(0, 1), min_size=cards, max_size=cards).filter(any)
    weights = [draw(rows) for _ in range(cards)]
    return replace(EXPORTED, rows={at + 1: tuple(w / sum(row) for w in row) for at, row in enumerate(weights)})


@given(tables(), st.sampled_from(WRITTEN))
def test_a_table_survives_every_format_to_its_stated_precision(table, suffix):
    back = read(PRIZE_FORMATS[suffix].write(table), suffix, Rules(len(table.rows)))
    scale, tolerance = {".lisp": (130, 1 / 130), ".md": (1, 5.1e-5), ".xlsx": (1, 1e-15)}.get(suffix, (1, 0))
    for prize, row in table.rows.items():
        assert [weight / scale for weight in back.rows[prize]] == pytest.approx(row, abs=tolerance, rel=0)
        assert not any(kept for kept, weight in zip(back.rows[prize], row, strict=True) if not weight)


@pytest.mark.parametrize("suffix", [suffix for suffix in WRITTEN if suffix != ".xlsx"])
@given(
    st.integers(0, 250), st.integers(0, 9), st.text("0123456789.,;%/-eE\"'()[]{}:|#\n\t AKn\u0663\u2212", max_size=8)
)
def test_an_edited_file_gives_a_legal_player_or_one_message(suffix, at, cut, typed):
    text = PRIZE_FORMATS[suffix].write(EXPORTED).decode()
    at %= len(text)
    try:
        table = read(text[:at] + typed + text[at + cut :], suffix)
    except InputError as error:
        assert str(error).startswith(f"table{suffix}")
    else:
        assert [sum(table.as_chances().rows[prize]) for prize in THREE.deck] == pytest.approx([1, 1, 1])


SIX = (5, 10, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80, 100)


def test_hunneyman_bids_the_card_of_the_last_threshold_not_above_the_draw():
    bids = [max([card for card, threshold in enumerate(SIX, 1) if threshold <= draw] or [1]) for draw in range(1, 131)]
    rows = hunneyman_table(Rules()).rows
    assert bids[23 - 1] == 4  # the example in his report
    assert rows[6] == tuple(bids.count(card) for card in range(1, 14))
    assert rows[11] == rows[10] != rows[12]
    with pytest.raises(InputError, match="cards=13"):
        hunneyman_table(THREE)


def test_a_table_with_his_misprints_is_refused_for_the_missing_jack_and_not_for_the_repeats():
    def listing(*prizes):
        return "\n".join(f"( set-card-list '{prize} '( {' '.join(map(str, SIX))} ) )" for prize in prizes)

    printed = 1, 2, 3, 4, 5, 6, 6, 7, 8, 8, 9, 10, 12, 13
    with pytest.raises(InputError, match=r"no row for prize 11 \(J\)\. "):
        read(listing(*printed), ".lisp", Rules())
    assert read(listing(*printed, "J"), ".lisp", Rules()).rows[11] == hunneyman_table(Rules()).rows[6]

"""Tables that run the other way, tables that play with a warning, and spreadsheets."""

import datetime
import io
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from xlsxwriter import Workbook

from gops_solver.formats.full_tables.sqlite_table import read_only_uri
from gops_solver.game.rules import Rules
from gops_solver.players.tables import load_table, parse_table
from gops_solver.support.errors import InputError

FIXTURES = Path(__file__).parents[1] / "fixtures"
THREE = Rules(3)
ROWS = {1: (1, 0, 0), 2: (0.2, 0.5, 0.3), 3: (0.125, 0, 0.875)}
DOWN = "1,1,0,0\n2,0.2,0.5,0.3\n3,0.125,0,0.875\n"
ACROSS = "1,1,0.2,0.125\n2,0,0.5,0\n3,0,0.3,0.875\n"
CELLS = [["prize", 1, 2, 3], *([prize, *weights] for prize, weights in ROWS.items())]


def read(content, suffix=".csv", rules=THREE):
    return (
        parse_table(content if isinstance(content, bytes) else content.encode(), f"table{suffix}", rules).start().table
    )


def labelled(word, body):
    return "".join(word + line for line in body.splitlines(keepends=True))


def mirrored(text):
    return text.replace("prize", "\0").replace("bid", "prize").replace("\0", "bid")


UPRIGHT = [
    "prize,1,2,3\n{}",
    "the prizes,1,2,3\n{}",
    "prize \\ my bid,1,2,3\n{}",
    "prize/bid,1,2,3\n{}",
    "card \\ bid,1,2,3\n{}",
    "bid → / prize ↓,1,2,3\n{}",
    "bid → prize ↓,1,2,3\n{}",
    "↓ prize → bid,1,2,3\n{}",
    '"columns: bid, rows: prize",1,2,3\n{}',
    ",bid 1,bid 2,bid 3\n{}",
    ",bid,,\n,1,2,3\n{}",
    "bid,1,2,3\nprize,,,\n{}",
    "myprizecard,1,2,3\n{}",
    ",bid →,,\n,1,2,3\n{}",
    ",bid ↓,,\n,1,2,3\n{}",
    "bid ->\n,1,2,3\n{}",
    ",bid card (across),,\n,1,2,3\n{}",
    '"My table (rows: prizes, columns: bids)"\n,1,2,3\n{}',
    "Rows are prizes and columns are bids.\n\n,1,2,3\n{}",
    "Ann's table: bids as columns\n,1,2,3\n{}",
    "bids across\n,1,2,3\n{}",
    ",1,2,3\n{}# one row for each prize\n",
]


@pytest.mark.parametrize("layout", UPRIGHT)
def test_a_table_is_read_the_way_that_its_headings_say(layout):
    for text in (layout.format(DOWN), mirrored(layout).format(ACROSS)):
        table = read(text)
        assert (table.rows, table.warnings) == (ROWS, ())


@pytest.mark.parametrize(
    "text",
    [
        ",1,2,3\n" + labelled("Bid ", ACROSS),
        ",Prize A,Prize 2,Prize 3\n" + labelled("Bid ", ACROSS) + "Total,1,1,1\n",
        ",,1,2,3\nMy bid" + labelled(",", ACROSS),
        ",bid,1,2,3\n1,3,0,0.3,0.875\n2,2,0,0.5,0\n3,1,1,0.2,0.125\n",
        "Bid probabilities,1,2,3\n" + labelled("Prize ", DOWN),
        ",1,2,3,bid\n1,1,0,0,1\n2,0.2,0.5,0.3,2\n3,0.125,0,0.875,3\n",
        "Bids\ncard/prize,1,2,3\n" + DOWN,
        ",,1,2,3\nBid ↓" + labelled(",", ACROSS),
        "Bid down\nEach row is a bid distribution\nEach row gives the bids\n,1,2,3\n" + DOWN,
    ],
)
def test_the_rows_labels_count_and_a_title_does_not(text):
    assert read(text).rows == ROWS


@pytest.mark.parametrize(
    "text",
    [
        '{"Bid 1": [1, 0.2, 0.125], "Bid 2": [0, 0.5, 0], "Bid 3": [0, 0.3, 0.875]}',
        '[{"prize A": 1, "prize 2": 0.2, "prize 3": 0.125}, {"prize 2": 0.5}, {"2": 0.3, "3": 0.875}]',
        '{"prize 1": {"bid 1": 1}, "prize 2": [0.2, 0.5, 0.3], "prize 3": [0.125, 0, 0.875]}',
    ],
)
def test_json_is_read_the_way_that_its_keys_say(text):
    assert read(text, ".json").rows == ROWS


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"bid 1": {"bid 1": 1}}', "contradict"),
        ('{"bid 1": [1, 1, 1], "bid 2": [1, 1]}', "'bid 2' is not a list of 3"),
        ('{"bid 1": [1, 1, 1], "bid A": [1, 1, 0]}', "stands twice"),
        ('{"bid 1": {"1": 1, "2": 1}}', "prize 3"),
    ],
)
def test_faults_in_json_whose_rows_are_bids_are_named(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text, ".json")


def test_one_column_is_a_whole_opening_in_a_fixed_order():
    assert read("bid,3\n1,0.125\n2,0\n3,0.875", rules=Rules(3, order="descending")).rows == {3: ROWS[3]}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("prize,Prize 1,Prize 2,Prize 3\n" + DOWN, r"contradict.*'prize' \(row 1, column 1\).*'Prize 1' \(row 1, col"),
        (",Bid 1,Bid 2,Bid 3\n" + labelled("Bid ", DOWN), r"contradict.*row 1, column 2.*row 2, column 1"),
        (",Bid 1,Prize 2,Bid 3\n" + DOWN, "contradict"),
        ("bid \\ prize,1,2,3\n" + labelled("Prize ", DOWN), "contradict"),
        ("bid \\ bid,1,2,3\n" + DOWN, "contradict"),
        ("Rows are bids\nprize,1,2,3\n" + DOWN, "contradict.*'Rows are bids'"),
        ("Bidding,1,2,3\n" + DOWN, "rows may be bids"),
        ("bid,1,2,3\n" + ACROSS.replace("0.3", "-1"), r"column 3 \(prize 2\), row 4 \(bid 3\): '-1' is negative"),
        ("bid,1,2,3\n" + ACROSS.replace("2,0,0.5,0\n", ""), "no row for bid 2"),
        ("bid,1,2,3\n" + ACROSS + "2,1,1,1", "rows 3 and 5 are both for bid 2"),
        ("bid,1,2,3\n" + ACROSS + "4,1,1,1", "row 5 is for bid 4"),
        ("bid,1,2\n1,1,0\n2,0,1\n3,0,0", "no column for prize 3"),
    ],
)
def test_contradictions_and_faults_are_named_where_they_stand(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text)


@pytest.mark.parametrize(
    ("suffix", "text", "second_row", "warning"),
    [
        (".csv", "prize,1,2,3\n1,1,,\n2,5,3\n3,,,1", (5, 3, 0), "row 3 ends 1 cell too early"),
        (".csv", "prize,1,2,3\n1,1,0,0\n2,5,3,\n3,0,0,1", (5, 3, 0), "row 3 ends 1 cell too early"),
        (".csv", "prize,1,2,3,Total\n1,1,0,0,1\n2,5,3,8\n3,0,0,1,1", (5, 3, 8), "row 3 ends 1 cell too early"),
        (".md", "|prize|1|2|3|\n|1|1|||\n|2|5|3|\n|3|||1|", (5, 3, 0), "row 3 ends 1 cell too early"),
        (".csv", "prize,1,2,3\n1,1,0,0\n2,0,0,0\n3,0,0,1", (0, 0, 0), "row 3 (prize 2) has no weight"),
        (".csv", "bid,1,2,3\n1,1,0,0\n2,0,0,0\n3,0,0,1", (0, 0, 0), "column 3 (prize 2) has no weight"),
        (".json", "[[1, 0, 0], {}, [0, 0, 1]]", (0, 0, 0), "row 2 (prize 2) has no weight"),
        (".csv", "prize,1,2,3\n1\n2,,,\n3", (0, 0, 0), "blank: there is no weight in row 2, row 3, row 4"),
        (".csv", "P(bid),1,2,3\n" + DOWN, ROWS[2], "rows may be bids"),
        (".csv", "My card / prize,1,2,3\n" + DOWN, ROWS[2], "rows may be bids"),
        (".csv", ",Prize on the table\n,1,2,3\n" + DOWN, ROWS[2], "(row 1, column 2) the rows may be bids"),
        (".csv", "Bid,,1,2,3\n" + labelled(",", DOWN), ROWS[2], "(row 1, column 1) the rows may be bids"),
    ],
)
def test_a_doubtful_table_plays_with_one_warning(tmp_path, caplog, suffix, text, second_row, warning):
    (path := tmp_path / f"table{suffix}").write_text(text)
    assert load_table(path, THREE).start().table.rows[2] == second_row
    (logged,) = caplog.messages
    assert str(path) in logged and warning in logged


def test_blanks_for_zeros_and_an_empty_note_need_no_warning():
    assert read("prize,1,2,3,note\n1,1,,\n2,1,1,,bold\n3,,,1").warnings == ()


def workbook(*sheets, edit=lambda book: None):
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "default_date_format": "d-mmm"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at + 1, 1, row)
        edit(book)
    return file.getvalue()


@pytest.mark.parametrize("name", ["v1/export-opening.xlsx", "libreoffice/table.xlsx", "libreoffice/table.ods"])
def test_spreadsheets_as_programs_save_them(name):
    table = load_table(FIXTURES / name, THREE).start().table
    expected = load_table(FIXTURES / "v1/export-opening.csv", THREE).start().table.rows if "v1" in name else ROWS
    assert table.rows == {prize: pytest.approx(row, abs=1e-12) for prize, row in expected.items()}
    assert table.warnings == ()


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_an_error_in_a_cell_is_not_a_zero(suffix):
    with pytest.raises(InputError, match=r"row 4 \(prize 2\), column 3 \(bid 2\): '#DIV/0!'"):
        load_table(FIXTURES / f"libreoffice/error{suffix}", THREE)


def test_a_formula_that_was_never_calculated_is_not_a_zero():
    data = workbook(CELLS, edit=lambda book: book.worksheets()[0].write_formula("D4", "=1-C4-E4", None, ""))
    with pytest.raises(InputError, match=r"row 4 \(prize 2\), column 4 \(bid 2\): '=formula'"):
        read(data, ".xlsx")


def test_the_first_visible_sheet_with_a_table_is_played():
    other = [CELLS[0], *([prize, 1, 1, 1] for prize in THREE.deck)]
    table = read(
        workbook([["Prizes", 1, 2]], other, CELLS, other, edit=lambda book: book.worksheets()[1].hide()), ".xlsx"
    )
    assert table.rows == ROWS
    assert "2 sheets hold a table, and 'Sheet3' is played" in table.warnings[0]


def test_a_stored_number_is_never_ambiguous():
    assert read(workbook([CELLS[0], [1, 1.234, "0,5", "1/4"], *CELLS[2:]]), ".xlsx").rows[1] == (1.234, 0.5, 0.25)


def packed(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: workbook([CELLS[0], [1, datetime.date(2024, 1, 4), 0, 0]]), "row 3.*column 3.*the date 2024-01-04"),
        (lambda: workbook(CELLS, [["gops table, format version 2"]]), "Upgrade"),
        (lambda: workbook(CELLS, edit=lambda book: book.worksheets()[0].write("B5000", 1)), "past the limit"),
        (lambda: workbook(CELLS, edit=lambda book: book.worksheets()[0].write("XFD999999", 1)), "limit"),
        (lambda: workbook([]), "no header row"),
        (lambda: workbook(CELLS)[:2000], "cannot be read as a spreadsheet"),
        (lambda: packed("text"), "cannot be read as a spreadsheet"),
        (lambda: packed(" " * 20_000_001), "larger than the limit"),
    ],
)
def test_a_faulty_spreadsheet_is_refused(make, complaint):
    with pytest.raises(InputError, match=f"table.xlsx.*{complaint}"):
        read(make(), ".xlsx")


@pytest.mark.parametrize("suffix", [".sqlite", ".db", ".csv", ".jsonl", ".json", ".xlsx"])
def test_a_folder_is_no_table(tmp_path, suffix):
    (folder := tmp_path / f"d{suffix}").mkdir()
    with pytest.raises(InputError, match="Cannot read"):
        load_table(folder, THREE)


def test_sqlite_takes_the_uri_of_a_share(tmp_path):
    assert read_only_uri("file://server/share/a%20b.db") == "file:////server/share/a%20b.db?mode=ro"
    assert read_only_uri("file:///C:/a.db") == "file:///C:/a.db?mode=ro"
    path = Path(shutil.copy(FIXTURES / "v1/export-full.sqlite", tmp_path / "50% #1.db"))
    if path.drive:
        return
    as_share = path.as_uri().replace("file:///", "file://")  # without drives, //tmp/a is /tmp/a
    with closing(sqlite3.connect(read_only_uri(as_share), uri=True)) as database:
        assert database.execute("SELECT count(*) FROM positions").fetchone()[0] > 0

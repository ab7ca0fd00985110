"""Per-prize tables in workbooks: the right sheet, true results only, and bounded memory."""

import datetime
import io
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from xlsxwriter import Workbook

from gops_solver import InputError, Rules
from gops_solver.formats.table_files import parse_prize_table, read_table

FIXTURES = Path(__file__).parents[1] / "fixtures"
THREE = Rules(3)
ROWS = {1: (1, 0, 0), 2: (0.2, 0.5, 0.3), 3: (0.125, 0, 0.875)}
CELLS = [["prize", 1, 2, 3], *([prize, *weights] for prize, weights in ROWS.items())]
OTHER = [CELLS[0], *([prize, 1, 1, 1] for prize in THREE.deck)]


def read(data, suffix=".xlsx"):
    return parse_prize_table(data, f"table{suffix}", THREE).rows


def workbook(*sheets, edit=lambda book: None):
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "default_date_format": "d-mmm"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at + 1, 1, row)
        edit(book)
    return file.getvalue()


def packed(content, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        archive.writestr("content.xml", content)
    return file.getvalue()


def edited_ods(*replacements):
    with zipfile.ZipFile(FIXTURES / "libreoffice/table.ods") as archive:
        content = archive.read("content.xml").decode()
    for old, new in replacements:
        assert old in content
        content = content.replace(old, new, 1)
    return packed(content)


def ods_with_rows(rows):
    return edited_ods(("</table:table>", f"{rows}</table:table>"))


@pytest.mark.parametrize("name", ["v1/export-opening.xlsx", "libreoffice/table.xlsx", "libreoffice/table.ods"])
def test_spreadsheets_as_programs_save_them(name):
    expected = read_table(FIXTURES / "v1/export-opening.csv", THREE).rows if "v1" in name else ROWS
    rows = read_table(FIXTURES / name, THREE).rows
    assert rows == {prize: pytest.approx(row, abs=1e-12) for prize, row in expected.items()}


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_an_error_in_a_cell_is_not_a_zero(suffix):
    with pytest.raises(InputError, match="row 4, column 3: '#DIV/0!'"):
        read_table(FIXTURES / f"libreoffice/error{suffix}", THREE)


def with_formula(place, result):
    return workbook(CELLS, edit=lambda book: book.worksheets()[0].write_formula(place, "=1-C4-E4", None, result))


def test_a_formula_counts_only_by_a_true_result():
    assert read(with_formula("D4", 0.5)) == read(with_formula("G4", 0)) == ROWS
    result = ' office:value-type="float" office:value="0.5" calcext:value-type="float"><text:p>0.5</text:p>'
    for data in (with_formula("D4", 0), with_formula("D4", ""), edited_ods((result, ">"))):
        with pytest.raises(InputError, match=r"row 4, column \d: its formula was never calculated"):
            read(data)


def test_the_first_visible_sheet_with_a_table_is_played():
    sheets = [["Prizes", 1, 2]], OTHER, CELLS, OTHER
    assert read(workbook(*sheets, edit=lambda book: book.worksheets()[1].hide())) == ROWS


def test_a_hidden_sheet_of_an_ods_is_not_played():
    with pytest.raises(InputError, match="no visible sheet"):
        read(edited_ods(('table:display="true"', 'table:display="false"')), ".ods")


def test_a_long_log_on_an_earlier_sheet_is_passed_over():
    log = [["player", "round", "prize", "bid"], *(["Ann", 1 + row % 3, 2, 3] for row in range(2500))]
    assert read(workbook(log, log[1:], CELLS)) == ROWS


def test_a_stored_number_is_never_ambiguous():
    assert read(workbook([CELLS[0], [1, 1.234, "0,5", "1/4"], *OTHER[2:]]))[1] == (1.234, 0.5, 0.25)


ROW = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
CELL = '<table:table-cell table:number-columns-repeated="{}" office:value-type="float" office:value="1"/>'


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: workbook(CELLS, edit=lambda book: book.worksheets()[0].write("XFD1048576", 1)), None),
        (lambda: workbook(CELLS, edit=lambda book: book.worksheets()[0].write("B5000", 1)), None),
        (lambda: ods_with_rows(ROW.format(10**9, "<table:table-cell/>")), None),
        (lambda: ods_with_rows(ROW.format(10**9, CELL.format(10**9))), "under no heading"),
        (
            lambda: ods_with_rows(ROW.format(2000, f"<table-cell><p>{'x' * 900_000}</p></table-cell>")),
            "text of its cells",
        ),
        (lambda: ods_with_rows(ROW.format(1, f"<table-cell><p>{'x' * 5_000_000}</p></table-cell>")), "one of its rows"),
        (lambda: ods_with_rows(ROW.format("x" * 5_000_000, "")), "one of its rows"),
        (lambda: packed("<a>" * 1_000_000), "no spreadsheet saves"),
        (lambda: packed('<!DOCTYPE a [<!ENTITY b "text">]><a>&b;</a>'), "no spreadsheet saves"),
        (lambda: packed("<a/>", zipfile.ZIP_BZIP2), "compression"),
        (lambda: packed(" " * 20_000_001), "larger than the limit"),
        (lambda: packed("text"), "cannot be read as a spreadsheet"),
        (lambda: workbook(CELLS)[:2000], "cannot be read as a spreadsheet"),
        (lambda: workbook([CELLS[0], [1, datetime.date(2024, 1, 4), 0, 0]]), "row 3, column 3: '2024-01-04'"),
        (lambda: workbook(CELLS, [["gops table, format version 2"]]), "Upgrade"),
        (lambda: workbook([]), "no header row"),
    ],
)
def test_a_workbook_plays_or_is_refused_in_little_memory(make, complaint):
    data = make()
    tracemalloc.start()
    try:
        if complaint:
            with pytest.raises(InputError, match=f"table.xlsx.*{complaint}"):
                read(data)
        else:
            assert read(data) == ROWS
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()

"""Per-prize tables as spreadsheets: `.xlsx` and `.ods` are read, and `.xlsx` is written."""

import datetime
import io
import re
import zipfile
import zlib

from gops_solver.formats.cells import Sheet
from gops_solver.formats.prize_tables.grid import check_size, read_grid
from gops_solver.formats.prize_tables.header import header_score
from gops_solver.formats.prize_tables.reading import Reading
from gops_solver.formats.prize_tables.table import PrizeTable
from gops_solver.formats.versions import STAMP, check_stamp
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located, too_large

MAX_UNPACKED_BYTES = 20_000_000

# Calamine gives an empty cell, which is a weight of zero, for an error such as #DIV/0! and for a formula that was
# never calculated. Marked as text, they are refused like any other word among the weights.
_AS_TEXT = {
    # an error in .xlsx
    rb' t="e"': rb' t="str"',
    # a formula without a result in .xlsx
    rb'(<c r="\w+")(?: [st]="[\dn]+")*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>': rb'\1 t="str"><v>=formula</v></c>',
    # an error in .ods
    rb' office:value-type="\w+" office:[\w-]+="0?" calcext:value-type="error"': rb' office:value-type="string"',
}
_FIXED_DATE = datetime.datetime(2000, 1, 1)  # so that one table gives one file


def write(table: PrizeTable) -> bytes:
    """The bare table on the first sheet, and what a reader should know on the second."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        book.set_properties({"title": table.title, "created": _FIXED_DATE})
        heading = book.add_format({"bold": True, "align": "right"})
        percent = book.add_format({"num_format": "0.00%"})
        sheet = book.add_worksheet("Table")
        sheet.write_row(0, 0, ["prize \\ bid", *table.bids], heading)
        sheet.set_column(0, 0, width=12)
        for row, (prize, weights) in enumerate(table.rows.items(), 1):
            sheet.write(row, 0, prize, heading)
            sheet.write_row(row, 1, weights, percent)
        book.add_worksheet("About").write_column(0, 0, [table.title, *table.notes, STAMP])
    return file.getvalue()


def read(data: bytes, rules: Rules) -> Reading:
    """The table on the sheet whose header is likeliest. Of equally likely sheets it is the first."""
    sheets = _visible_sheets(data)
    check_stamp("\n".join(cell for grid in sheets.values() for cells in grid for cell in cells))
    scores = {name: header_score(grid, rules) for name, grid in sheets.items()}
    with_table = [name for name, score in scores.items() if score.whole_deck]
    chosen = with_table[0] if with_table else max(scores, key=scores.__getitem__)
    with located(f"sheet {quoted(chosen)}"):
        reading = read_grid(sheets[chosen], rules)
    if len(with_table) > 1:
        reading.warnings.append(
            f"{len(with_table)} sheets hold a table, and {quoted(chosen)} is played. "
            "Move another to the front to play it."
        )
    return reading


def _visible_sheets(data: bytes) -> dict[str, Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets: dict[str, Sheet] = {}
    try:
        book = CalamineWorkbook.from_filelike(_with_errors_as_text(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name)
                last_row, last_column = sheet.end or (0, 0)
                with located(f"sheet {quoted(about.name)}"):
                    check_size(last_row + 1, last_column + 1)
                sheets[about.name] = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(
            f"it cannot be read as a spreadsheet ({error}). Save it again as .xlsx or .ods, without a password."
        ) from None
    if not sheets:
        raise InputError("it has no visible sheet. Unhide the one with the table.")
    return sheets


def _with_errors_as_text(data: bytes) -> io.BytesIO:
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as repacked:
        if sum(part.file_size for part in packed.infolist()) > MAX_UNPACKED_BYTES:
            raise too_large("unpacked, it", MAX_UNPACKED_BYTES)
        for name in dict.fromkeys(packed.namelist()):
            content = packed.read(name)
            for pattern, as_text in _AS_TEXT.items():
                content = re.sub(pattern, as_text, content)
            repacked.writestr(name, content)
    copy.seek(0)
    return copy


def _text(value: object) -> str:
    if isinstance(value, float):
        # Stored as a number, 1.234 cannot be a thousand and more. A fourth decimal says so.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value).removesuffix(".0"))
    if isinstance(value, datetime.date):
        return f"the date {value:%Y-%m-%d}"  # what a spreadsheet makes of a typed 1/4
    return str(value)

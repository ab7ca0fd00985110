"""The sheets of an `.xlsx` or `.ods` workbook, as a stream of rows of text.

Both formats are a zip archive of XML, which is read here a row at a time, because no library bounds its memory.
python-calamine holds a sheet as one dense block, and aborts on a file of 3 KB. openpyxl reads no `.ods`, and even in
its read-only mode takes 290 MB for the styles of a file of 8 KB.
"""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, repeat
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, SubElement
from xml.parsers import expat

from gops_solver.support.errors import InputError, printable
from gops_solver.support.inputs import too_large

UNCALCULATED = "=formula never calculated"
"""The text of a formula with no true result. It is no number and no card, so it is refused wherever one is needed."""

MAX_COLUMNS = 256
MAX_UNPACKED_BYTES = 20_000_000
MAX_CHARACTERS = 10_000_000  # in the rows that are read, as CSV would hold them

_CHUNK_BYTES = 16_384
_MAX_ELEMENT_BYTES = 1_000_000
_MAX_DEPTH = 100
_MAX_NAMES = 10_000

_Cells = tuple[str, ...]


class Worksheet(NamedTuple):
    name: str
    rows: Iterator[_Cells]
    """From row 1 on, each without the blanks at its end. They can be read until the next sheet is asked for."""


def worksheets(data: bytes) -> Iterator[Worksheet]:
    """The visible sheets, up to `MAX_COLUMNS` wide. A formula gives its saved result, be that an error such as #N/A."""
    characters = 0

    def within_limit(rows: Iterator[_Cells]) -> Iterator[_Cells]:
        nonlocal characters
        with _as_damage():
            for cells in rows:
                characters += 1 + len(cells) + sum(map(len, cells))
                if characters > MAX_CHARACTERS:
                    raise too_large("the text of its cells", MAX_CHARACTERS)
                yield cells

    with _as_damage():
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_large("unpacked, it", MAX_UNPACKED_BYTES)
        sheets = _ods_sheets(archive) if "content.xml" in archive.namelist() else _xlsx_sheets(archive)
        for name, rows in sheets:
            yield Worksheet(name, within_limit(rows))


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, expat.ExpatError),  # in the archive or the XML
        *(LookupError, ValueError, OverflowError),  # in what the XML says
    ) as error:
        raise InputError(
            f"it cannot be read as a spreadsheet ({printable(str(error)[:100])}). "
            "Save it again as .xlsx or .ods, without a password."
        ) from None


def _elements(archive: zipfile.ZipFile, part: str, whole: Container[str], opening: str = "") -> Iterator[Element]:
    """The elements with a tag in `whole`, and those tagged `opening` without their content. Names lose their prefix."""
    if archive.getinfo(part).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("an unusual compression")  # the others cannot be unpacked a little at a time
    finished: list[Element] = []
    unfinished: list[Element | None] = []  # None for an element that is not wanted

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        element = Element(tag, {key.rpartition(":")[2]: value for key, value in attributes.items()})
        parent = unfinished[-1] if unfinished else None
        if parent is not None:
            parent.append(element)
        elif tag == opening:
            finished.append(element)
        unfinished.append(element if parent is not None or tag in whole else None)

    def text(characters: str) -> None:
        if (parent := unfinished[-1]) is not None:
            SubElement(parent, "").text = characters

    def end(name: str) -> None:
        element = unfinished.pop()
        if element is not None and (not unfinished or unfinished[-1] is None):
            finished.append(element)

    def refuse(*declaration: object) -> NoReturn:
        raise ValueError("XML that no spreadsheet saves")

    names: dict[str, str] = {}
    parser = expat.ParserCreate(intern=names)
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.CharacterDataHandler = text
    parser.EndElementHandler = end
    parser.EntityDeclHandler = refuse
    parser.AttlistDeclHandler = refuse
    bytes_held = 0
    with archive.open(part) as file:
        while chunk := file.read(_CHUNK_BYTES):
            parser.Parse(chunk)
            is_between_elements = not unfinished or unfinished[-1] is None
            has_advanced = parser.CurrentByteIndex > file.tell() - _MAX_ELEMENT_BYTES
            bytes_held = 0 if finished or is_between_elements else bytes_held + len(chunk)
            if bytes_held > _MAX_ELEMENT_BYTES or not has_advanced:
                raise too_large("one of its rows", _MAX_ELEMENT_BYTES)
            if len(unfinished) > _MAX_DEPTH or len(names) > _MAX_NAMES:
                refuse()
            yield from finished
            finished.clear()
    parser.Parse(b"", True)
    yield from finished


def _text_in(elements: Iterable[Element]) -> str:
    return "".join(text for element in elements for text in element.itertext())


def _number_text(stored: str) -> str:
    """Stored as a number, 1.234 cannot be a thousand and more. A fourth decimal says so."""
    return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(float(stored)).removesuffix(".0"))


def _without_blank_end(cells: list[str]) -> _Cells:
    while cells and not cells[-1].strip():
        cells.pop()
    return tuple(cells)


# .xlsx

_DATE_FORMATS = frozenset(map(str, [*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)]))  # built in
_LITERALS_IN_FORMAT = re.compile(r'"[^"]*"|\[[^][]*\]|[\\_*].')
_DAY_ZERO = datetime.datetime(1899, 12, 30)
_DAY_ZERO_OF_OLD_MACS = datetime.datetime(1904, 1, 1)


class _Book(NamedTuple):
    """What the cells of every sheet refer to."""

    strings: Sequence[str]
    date_styles: Container[int]
    day_zero: datetime.datetime
    awaits_calculation: bool
    """XlsxWriter, and so pandas, saves 0 as the result of a formula, and asks for a calculation on opening."""


def _xlsx_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, Iterator[_Cells]]]:
    parts = {}
    strings: list[str] = []
    date_styles: Container[int] = ()
    for link in _elements(archive, "xl/_rels/workbook.xml.rels", {"Relationship"}):
        target = link.attrib["Target"]
        part = target[1:] if target.startswith("/") else f"xl/{target}"
        kind = link.attrib["Type"].rpartition("/")[2]
        if kind == "worksheet":
            parts[link.attrib["Id"]] = part
        elif kind == "sharedStrings" and not strings:
            strings = list(map(_string, _elements(archive, part, {"si"})))
        elif kind == "styles" and not date_styles:
            date_styles = _date_styles(archive, part)

    book = _Book(strings, date_styles, _DAY_ZERO, awaits_calculation=False)
    name_of_part = {}
    for element in _elements(archive, "xl/workbook.xml", {"sheet", "workbookPr", "calcPr"}):
        if element.get("date1904") in ("1", "true"):
            book = book._replace(day_zero=_DAY_ZERO_OF_OLD_MACS)
        if element.get("fullCalcOnLoad") in ("1", "true"):
            book = book._replace(awaits_calculation=True)
        if element.get("id") in parts and element.get("state", "visible") == "visible":
            name_of_part[parts[element.attrib["id"]]] = element.attrib["name"]
    for part, name in name_of_part.items():
        yield name, _xlsx_rows(_elements(archive, part, {"row"}), book)


def _string(element: Element) -> str:
    """Plain or in runs of several fonts, without a guide to its pronunciation."""
    return _text_in(element.findall("t") + element.findall("r/t"))


def _date_styles(archive: zipfile.ZipFile, part: str) -> set[int]:
    """A date is stored as a number, and a typed 1/4 becomes one."""
    date_formats = set(_DATE_FORMATS)
    formats_of_styles: list[bool] = []
    for element in _elements(archive, part, {"numFmt", "xf", "cellStyleXfs", "dxf"}):
        if element.tag == "xf":
            formats_of_styles.append(element.get("numFmtId") in date_formats)
        elif re.search("[dmyhs]", _LITERALS_IN_FORMAT.sub("", element.get("formatCode", "")).lower()):
            date_formats.add(element.attrib["numFmtId"])
    return {style for style, is_date in enumerate(formats_of_styles) if is_date}


def _xlsx_rows(rows: Iterator[Element], book: _Book) -> Iterator[_Cells]:
    """A row or a cell that states no place follows the one before."""
    rows_given = 0
    for row in rows:
        cells = [""] * MAX_COLUMNS
        column = 0
        width = 0
        for cell in row.findall("c"):
            column = _column_number(cell.get("r", "")) or column + 1
            if column <= MAX_COLUMNS:
                cells[column - 1] = _xlsx_text(cell, book)
                width = max(width, column)
        number = int(row.get("r", rows_given + 1))
        yield from repeat((), number - rows_given - 1)
        yield _without_blank_end(cells[:width])
        rows_given = number


def _column_number(place: str) -> int:
    """28 for AB7."""
    number = 0
    for letter in place.rstrip("0123456789")[:3]:
        number = 26 * number + int(letter, 36) - 9
    return number


def _xlsx_text(cell: Element, book: _Book) -> str:
    kind = cell.get("t", "n")
    value = _text_in(cell.findall("v"))
    if kind == "inlineStr":
        return "".join(map(_string, cell.findall("is")))
    if cell.find("f") is not None:
        has_no_result = not value and (kind != "str" or book.awaits_calculation)  # a result may be the empty text
        if has_no_result or (value == "0" and book.awaits_calculation):
            return UNCALCULATED
    if not value or kind not in ("s", "b", "n"):
        return value
    if kind == "s":
        return book.strings[int(value)]
    if kind == "b":
        return "FALSE" if value == "0" else "TRUE"
    if int(cell.get("s", 0)) in book.date_styles:
        moment = book.day_zero + datetime.timedelta(days=float(value))
        return str(moment).removesuffix(" 00:00:00")
    return _number_text(value)


# .ods


def _ods_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, Iterator[_Cells]]]:
    for sheet, rows in groupby(_visible_ods_rows(archive), key=lambda sheet_and_row: sheet_and_row[0]):
        yield sheet, _ods_rows(row for _, row in rows)


def _visible_ods_rows(archive: zipfile.ZipFile) -> Iterator[tuple[str, Element]]:
    """All the sheets stand in one part, after the styles that may hide them."""
    hiding_styles = set()
    sheet = None
    for element in _elements(archive, "content.xml", {"style", "table-row"}, opening="table"):
        if element.tag == "table":
            sheet = None if element.get("style-name") in hiding_styles else element.get("name", "")
        elif element.tag == "table-row" and sheet is not None:
            yield sheet, element
        elif element.find("table-properties[@display='false']") is not None:
            hiding_styles.add(element.attrib["name"])


def _ods_rows(rows: Iterator[Element]) -> Iterator[_Cells]:
    """Blank rows wait for one that is filled, since a sheet often ends in a million of them."""
    blank_rows = 0
    for row in rows:
        cells: list[str] = []
        for cell in row:
            if cell.tag in ("table-cell", "covered-table-cell"):
                count = int(cell.get("number-columns-repeated", 1))
                cells += [_ods_text(cell)] * min(count, MAX_COLUMNS - len(cells))
        count = int(row.get("number-rows-repeated", 1))
        if filled := _without_blank_end(cells):
            yield from repeat((), blank_rows)
            yield from repeat(filled, count)
            blank_rows = 0
        else:
            blank_rows += count


def _ods_text(cell: Element) -> str:
    for space in cell.iter("s"):
        space.text = " "
    shown = "\n".join(_text_in([paragraph]) for paragraph in cell.findall("p"))
    value = cell.get("value")
    if cell.get("value-type") == "error" or shown.startswith(("#", "Err:")):  # an error may be saved with the value 0
        return shown or UNCALCULATED
    if "formula" in cell.attrib and cell.find("p") is None and value in (None, "", "0"):
        return cell.get("string-value", UNCALCULATED)
    if value:
        return _number_text(value)
    return cell.get("date-value") or shown or cell.get("string-value", "")

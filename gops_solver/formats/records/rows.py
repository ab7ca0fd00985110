"""The rows of a log: finding its header, passing over remarks, and gathering the rows of each game."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice

from gops_solver.formats.cells import (
    HEADER_WITHIN,
    MAX_CELL,
    Row,
    card_in,
    csv_header,
    csv_rows,
    is_number,
    prize_in,
    tidy,
)
from gops_solver.formats.records.columns import CARD_ROLES, NAME_ROLES, Columns, likeness_to_header, read_header
from gops_solver.game.cards import MAX_CARDS
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.inputs import located

_LONGEST_LIST = 1000
_BLANK = re.compile(r"[-–:\s]*|n/?a|nan|none|null")
_TOTAL = re.compile(r"(grand |final )?(total|sum|average|mean|score|final)s?:?")
_SUIT = re.compile(r"[♠-♧]\ufe0f?|(?<=[\dajqkt]) ?[shdc]\b|(of )?(spade|heart|diamond|club)s?\b")
_BETWEEN_CARDS = re.compile(r"\b(?:c|array|np\.\w+)\(|[\s,;|/\[\]()'\"]+|(?<=\w)-(?=\w)")  # R writes c(2, 1)


@lru_cache(maxsize=1024)  # a long log repeats a few short texts
def cards_in(cell: str) -> tuple[int | str, ...]:
    """The card or the list of cards in a cell, without suits. 0 passes for a card, and what is none stays text."""
    if len(cell) > _LONGEST_LIST:
        return (cell,)
    text = _SUIT.sub(" ", tidy(cell)).strip()
    if _BLANK.fullmatch(text):
        return ()
    words = filter(None, _BETWEEN_CARDS.split(text)) if prize_in(text) is None else [text]
    return tuple(0 if number_in(word) == 0 else card_in(word) or word for word in words)


@lru_cache(maxsize=1024)
def number_in(cell: str) -> float | None:
    return float(tidy(cell)[:MAX_CELL].removesuffix("%").replace(",", ".")) if is_number(cell) else None


def text_rows(lines: Iterator[str], name: str, given: Mapping[str, str]) -> tuple[Columns, Iterator[Row]]:
    head = list(islice(lines, HEADER_WITHIN))
    header, separator = csv_header(head, lambda cells: likeness_to_header(cells, given))
    if len(header.cells) < 2:
        raise InputError(
            f"{name} is not a game record: it is not JSON, and has no header that names a prize.",
            "Give JSON Lines, or a log with columns such as game, round, player1, player2, prize, bid1, bid2.",
        )
    columns = read_header(header.cells, given, f"{name}, line {header.line}")

    def rows() -> Iterator[Row]:
        with located(name):
            for row in csv_rows(chain(head, lines), separator, header.line):
                if _swallowed_rows(row.cells, separator):
                    raise InputError(f"line {row.line}: a quotation mark is not closed. Close it, or take it out.")
                yield row

    return columns, _without_remarks(rows(), columns, name)


def _swallowed_rows(cells: Sequence[str], separator: str) -> bool:
    """A note may run over several lines, but these lines look like rows of the file."""
    later_lines = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
    return any(sum(map(is_number, line.split(separator))) > 1 or line.count(separator) > 3 for line in later_lines)


def workbook_rows(data: bytes, name: str, given: Mapping[str, str]) -> tuple[Columns, Iterator[Row]]:
    """The log is on the sheet with the clearest header. If two are as clear, the games of one would be lost."""
    from gops_solver.formats.workbooks import worksheets

    headers: dict[str, Row] = {}
    with located(name):
        for sheet in worksheets(data):
            head = [Row(line, list(cells)) for line, cells in enumerate(islice(sheet.rows, HEADER_WITHIN), 1)]
            headers[sheet.name] = max(head, key=lambda row: likeness_to_header(row.cells, given), default=Row(1, []))
    if not headers:
        raise InputError(f"{name} has no visible sheet. Show the one with the log.")

    def clearness(sheet_name: str) -> tuple[bool, int]:
        cells = headers[sheet_name].cells
        named = min(likeness_to_header(cells, given)[0], len(CARD_ROLES))
        try:
            read_header(cells, given, name)
        except InputError:
            return False, named
        return True, named

    sheet_name, *others = sorted(headers, key=clearness, reverse=True)
    header = headers[sheet_name]
    columns = read_header(header.cells, given, f"{name}, sheet {quoted(sheet_name)}, line {header.line}")
    if others and clearness(others[0]) == clearness(sheet_name):
        both = f"{quoted(sheet_name)} and {quoted(others[0])}"
        raise InputError(f"{name} has a log on the sheets {both}. Put the games on one, or hide the other.")

    def rows() -> Iterator[Row]:
        with located(name):
            sheets = worksheets(data)
            sheet = next(sheet for sheet in sheets if sheet.name == sheet_name)
            for line, cells in enumerate(sheet.rows, 1):
                if cells and line > header.line:
                    yield Row(line, list(cells[: len(header.cells)]))  # no stray comma can have moved a cell

    return columns, _without_remarks(rows(), columns, name)


def _without_remarks(rows: Iterable[Row], columns: Columns, name: str) -> Iterator[Row]:
    """Each row has at least as many cells as the header."""
    header = list(map(tidy, columns.headings))
    prizes = columns.cards[0][0]
    for row in rows:
        row.cells.extend([""] * (len(header) - len(row.cells)))
        cells = list(map(tidy, row.cells[: len(header)]))
        if cells[prizes] == header[prizes] and cells != header:
            raise InputError(
                f"{name}, line {row.line}: this header differs from the first, so its games may have other columns.",
                "Save them as a file of their own, or put all games under one header.",
            )
        if cells != header and (number_in(cells[0]) is not None or not _is_remark(cells, columns)):
            yield row


def _is_remark(cells: Sequence[str], columns: Columns) -> bool:
    """Whether a row is the columns' totals, or else has neither a card nor both names."""
    first = next(filter(None, cells), "")
    has_names = all(role in columns.places and cards_in(cells[columns.places[role]]) for role in NAME_ROLES)
    has_cards = any(isinstance(card, int) for place in chain(*columns.cards) for card in cards_in(cells[place])[:1])
    if _TOTAL.fullmatch(first):
        return not (has_names and has_cards)  # a player may be called so
    return not has_cards and (first.startswith("#") or not has_names)


def holds_whole_game(row: Row, columns: Columns) -> bool:
    prizes = columns.cards[0]
    return len(prizes) > 1 or ("round" not in columns.places and len(cards_in(row.cells[prizes[0]])) > 1)


class GamesOnDisk:
    """The rows of each game, in the order in which the games begin. They wait on disk, so a log may have any size.

    Neighbouring rows with one label and the same names stay together. They join the latest game under that label,
    with those names if there is one, unless it has their rounds already.
    """

    def __init__(self, columns: Columns) -> None:
        import sqlite3

        self._columns = columns
        self._database = sqlite3.connect("", check_same_thread=False)  # a temporary file, once memory is too small
        self._database.executescript(
            "CREATE TABLE games (line INTEGER PRIMARY KEY, label, names, rows);"
            "CREATE INDEX by_label ON games (label); CREATE INDEX by_names ON games (label, names);"
        )

    def close(self) -> None:
        self._database.close()

    def __iter__(self) -> Iterator[list[Row]]:
        return (_loaded(rows) for (rows,) in self._database.execute("SELECT rows FROM games ORDER BY line"))

    def gather(self, rows: Iterable[Row]) -> None:
        run: list[Row] = []
        for row in rows:
            if run and not self._continues(run, row):
                self._keep(run)
                run = []
            if len(run) <= MAX_CARDS:  # a game with too many rows stays too long to be legal
                run.append(row)
        if run:
            self._keep(run)

    def _continues(self, run: list[Row], row: Row) -> bool:
        """A label or a name may be left blank after a game's first row."""
        places = self._columns.places
        if holds_whole_game(run[0], self._columns) or holds_whole_game(row, self._columns):
            return False
        if "game" not in places and "round" in places and self._share_a_round(run, [row]):
            return False
        about_game = [places[role] for role in ("game", *NAME_ROLES) if role in places]
        return not any(differs(run[0].cells[place], row.cells[place]) for place in about_game)

    def _share_a_round(self, rows: list[Row], others: list[Row]) -> bool:
        """Where rounds have no numbers, a prize and a bid must both come again: a prize alone may be repeated."""

        def share(place: int, read: Callable[[str], object]) -> bool:
            return not {read(row.cells[place]) for row in rows}.isdisjoint(read(row.cells[place]) for row in others)

        if (place := self._columns.places.get("round")) is not None:
            return share(place, number_in)
        prizes, bids, _ = self._columns.cards
        return share(prizes[0], cards_in) and share(bids[0], cards_in)

    def _keep(self, run: list[Row]) -> None:
        places = self._columns.places
        label = tidy(run[0].cells[places["game"]]) if "game" in places else ""
        names = repr([tidy(run[0].cells[places[role]]) for role in NAME_ROLES if role in places])
        if not holds_whole_game(run[0], self._columns):
            earlier = self._latest("label = ? AND names = ?", label, names) or self._latest("label = ?", label)
            if earlier and not holds_whole_game(earlier[0], self._columns):
                run = run if self._share_a_round(earlier, run) else earlier + run
        stored = run[0].line, label, names, json.dumps(run[: MAX_CARDS + 1])
        self._database.execute("REPLACE INTO games VALUES (?, ?, ?, ?)", stored)

    def _latest(self, condition: str, *values: str) -> list[Row]:
        query = f"SELECT rows FROM games WHERE {condition} ORDER BY line DESC LIMIT 1"
        found = self._database.execute(query, values).fetchone()
        return _loaded(found[0]) if found else []


def _loaded(rows: str) -> list[Row]:
    return list(map(Row._make, json.loads(rows)))


def differs(first: str, later: str) -> bool:
    """Of two cells that are about the whole game. A blank one says nothing."""
    return later != first and tidy(later) not in ("", tidy(first))

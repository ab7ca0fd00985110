"""Games logged as CSV, with a row for each round or for each game.

game,round,player1,player2,prize,bid1,bid2        player1,player2,prizes,bids1,bids2
1,1,Ann,Bob,2,1,2                                 Ann,Bob,2 1,1 2,2 1
1,2,Ann,Bob,1,2,1
"""

import unicodedata
from collections.abc import Iterator, Sequence

from gops_solver.formats.cells import card_in, tidy
from gops_solver.formats.records.csv_cells import number_in, words_in
from gops_solver.formats.records.csv_grouping import holds_whole_game, one_value, rows_by_game
from gops_solver.formats.records.csv_header import Columns, Header
from gops_solver.formats.records.csv_rows import Row, header_and_rows
from gops_solver.formats.records.csv_scores import check_final_scores, check_round_scores
from gops_solver.formats.records.entries import Entry, StatedRules, faulty, record_of_cards
from gops_solver.game.cards import MAX_CARDS, Cards
from gops_solver.game.record import Record
from gops_solver.support.errors import InputError, quoted

_REMEMBERED_GAMES = 10_000
_KEEP_TOGETHER = "Keep the rows of each game together, and tell games apart by a column named game."


def csv_entries(lines: Iterator[str], name: str, stated: StatedRules) -> Iterator[Entry]:
    header, rows = header_and_rows(lines, name)
    broken_off: set[tuple[str, ...]] = set()
    for game_rows in rows_by_game(rows, header):
        first = game_rows[0]
        try:
            record = _record(game_rows, header, stated)
        except InputError as error:
            yield faulty(name, first.line, error)
            continue
        if header.game is not None and header.round is None and not record.finished:
            # With no rounds to count, the parts of a scattered game would each pass for one that was broken off.
            label = (first.cells[header.game], *record.players)
            if label in broken_off:
                raise InputError(f"{name}, line {first.line}: game {quoted(label[0])} began earlier.", _KEEP_TOGETHER)
            if len(broken_off) < _REMEMBERED_GAMES:
                broken_off.add(label)
        yield Entry(first.line, record)


def _record(rows: list[Row], header: Header, stated: StatedRules) -> Record:
    first = rows[0]
    is_whole_game = holds_whole_game(first, header)
    for row in rows:
        if any(cell.strip() for cell in row.cells[len(header.cells) :]):
            raise InputError(f"Line {row.line} has more cells than the header. Put a cell with a comma in quotes.")
        if not is_whole_game and any(len(words_in(row.cells[at])) != 1 for (at,) in (header.prizes, *header.bids)):
            raise InputError(f"Line {row.line} is not one round. Give it one prize, and one bid for each player.")
    if header.game is not None:
        one_value(rows, header, header.game)
    in_order = _in_order(rows, header)
    prizes = _cards(in_order, header.prizes)
    bids = _cards(in_order, header.bids[0]), _cards(in_order, header.bids[1])
    if not is_whole_game and header.game is None and header.round is None and len(set(prizes)) < len(prizes):
        raise InputError("A prize stands twice in this game.", _KEEP_TOGETHER)
    record = record_of_cards({**stated, **_rules(rows, header)}, _players(rows, header), prizes, bids)
    if is_whole_game:
        check_final_scores(record, [first.cells[column] for column in header.scores])
    elif header.scores:
        check_round_scores(record, [[row.cells[column] for column in header.scores] for row in in_order])
    return record


def _in_order(rows: list[Row], header: Header) -> list[Row]:
    if header.round is None or len(header.prizes) > 1:
        return rows
    numbers = [number_in(row.cells[header.round]) for row in rows]
    first = 0 if 0 in numbers else 1
    expected = range(first, first + len(rows))
    if set(numbers) != set(expected):
        listed = quoted(" ".join(row.cells[header.round].strip() or "?" for row in rows))
        raise InputError(f"The game's rounds are {listed}. Number them from 1, with none left out.", _KEEP_TOGETHER)
    return [rows[numbers.index(number)] for number in expected]


def _cards(rows: Sequence[Row], columns: Columns) -> Cards:
    cards = []
    for row in rows:
        cells = [row.cells[column] for column in columns]
        while cells and not words_in(cells[-1]):  # the rounds that were not played
            cells.pop()
        for word in (word for cell in cells for word in words_in(cell) or [cell]):
            if (card := card_in(word)) is None:
                raise InputError(
                    f"{quoted(word)} in line {row.line} is not a card. "
                    f"Use a number from 1 to {MAX_CARDS}, or A, J, Q or K."
                )
            cards.append(card)
    return tuple(cards)


def _players(rows: Sequence[Row], header: Header) -> tuple[str, str]:
    if not header.names:
        return header.players
    first, second = (unicodedata.normalize("NFC", one_value(rows, header, column)) for column in header.names)
    return first or header.players[0], second or header.players[1]


def _rules(rows: Sequence[Row], header: Header) -> StatedRules:
    rules: dict[str, object] = {}
    for rule, column in header.rules.items():
        if value := tidy(one_value(rows, header, column)):
            rules[rule] = (card_in(value) or value) if rule == "cards" else value
    return rules

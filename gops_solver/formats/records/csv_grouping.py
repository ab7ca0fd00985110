"""Which rows of a CSV file belong to one game."""

from collections.abc import Iterable, Iterator, Sequence

from gops_solver.formats.cells import card_in, tidy
from gops_solver.formats.records.csv_cells import number_in, words_in
from gops_solver.formats.records.csv_header import Header
from gops_solver.formats.records.csv_rows import Row
from gops_solver.game.cards import MAX_CARDS
from gops_solver.support.errors import InputError, quoted


def rows_by_game(rows: Iterable[Row], header: Header) -> Iterator[list[Row]]:
    """The rows of each game. One that has too many is cut short, but stays too long to be legal."""
    game: list[Row] = []
    for row in rows:
        if game and not _continues(game, row, header):
            yield game
            game = []
        if len(game) <= MAX_CARDS:
            game.append(row)
    if game:
        yield game


def holds_whole_game(row: Row, header: Header) -> bool:
    if len(header.prizes) > 1:
        return True
    return header.round is None and len(words_in(row.cells[header.prizes[0]])) > 1


def _continues(game: list[Row], row: Row, header: Header) -> bool:
    """A row that plainly goes on with the game belongs to it even under another label, which is then reported."""
    if holds_whole_game(game[0], header) or holds_whole_game(row, header):
        return False
    has_new_label = header.game is not None and _differs(game[0], row, header.game)
    has_new_names = any(_differs(game[0], row, column) for column in header.names)
    if header.round is None:
        (prize,) = header.prizes
        if has_new_names and not has_new_label:
            return card_in(row.cells[prize]) not in [card_in(one.cells[prize]) for one in game]
        return not has_new_label

    before = number_in(game[-1].cells[header.round])
    now = number_in(row.cells[header.round])
    if has_new_label or has_new_names:
        rounds = [number_in(one.cells[header.round]) for one in game]
        return before is not None and now == before + 1 and now not in rounds
    return header.game is not None or before is None or now is None or now > before


def _differs(first: Row, row: Row, column: int) -> bool:
    """What is about the whole game may be left blank after its first row."""
    cell = row.cells[column]
    return cell != first.cells[column] and tidy(cell) not in ("", tidy(first.cells[column]))


def one_value(rows: Sequence[Row], header: Header, column: int) -> str:
    """What a game's rows say in a column that is about the whole game."""
    filled = [row for row in rows if row.cells[column].strip()]
    if not filled:
        return ""
    value = filled[0].cells[column].strip()
    for row in filled:
        if _differs(filled[0], row, column):
            raise InputError(
                f"The game has {quoted(value)} for {quoted(header.cells[column])}, but line {row.line} has "
                f"{quoted(row.cells[column])}. Make them equal."
            )
    return value

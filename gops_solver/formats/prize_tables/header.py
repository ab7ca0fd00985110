"""Finding the header of a per-prize table in a grid of cells, and the columns that it names."""

from collections.abc import Sequence
from typing import NamedTuple

from gops_solver.formats.cells import Sheet, card_in, is_number, tidy
from gops_solver.formats.prize_tables.orientation import axis_name
from gops_solver.formats.prize_tables.reading import card_label
from gops_solver.game.rules import Rules
from gops_solver.support.errors import InputError, quoted
from gops_solver.support.remedies import Phrase, RuleOption

MAX_COLUMNS = 100
_HEADER_WITHIN = 100  # rows


class HeaderScore(NamedTuple):
    """How much a row looks like a header. The earlier fields count for more."""

    says_prize: bool = False
    whole_deck: bool = False
    cards: int = 0


def header_score(grid: Sheet, rules: Rules) -> HeaderScore:
    """That of the grid's likeliest header."""
    return max(_row_scores(grid, rules), default=HeaderScore())


def find_header(grid: Sheet, rules: Rules) -> int:
    """The index of the likeliest header. Of equally likely rows it is the first."""
    best = header_score(grid, rules)
    if not best.cards:
        raise InputError(f"no header row was found. Begin the table with: prize,{','.join(map(str, rules.deck))}")
    return _row_scores(grid, rules).index(best)


def _row_scores(grid: Sheet, rules: Rules) -> list[HeaderScore]:
    return [_row_score(cells[:MAX_COLUMNS], rules) for cells in grid[:_HEADER_WITHIN]]


def _row_score(cells: Sequence[str], rules: Rules) -> HeaderScore:
    cards = {card_in(cell) for cell in cells} - {None}
    labels = [tidy(cell) for cell in cells if not card_in(cell) and not is_number(cell)]
    if not cards or not labels:
        return HeaderScore()
    several_cards = len(cards) >= min(2, rules.cards)  # a title may have the word and one number
    return HeaderScore(
        says_prize=several_cards and any("prize" in label for label in labels),
        whole_deck=cards == set(rules.deck),
        cards=len(cards),
    )


def card_columns(header: Sequence[str]) -> list[int]:
    return [column for column, heading in enumerate(header) if card_in(heading)]


def find_label_column(header: Sequence[str], body: Sheet) -> int:
    """The column with the rows' cards: the one headed `prize`, or failing that the one that holds the most cards."""

    def different_cards(column: int) -> int:
        return len({card_in(cells[column]) for cells in body} - {None})

    others = [column for column, heading in enumerate(header) if not card_in(heading)]
    headed_prize = [column for column in others if "prize" in tidy(header[column])]
    # Before the weights, a column of bids goes ahead of an index. After them it is a remark, such as the best bid.
    first_weight = card_columns(header)[0]
    headed_bid = [column for column in others if column < first_weight and axis_name(header[column]) == "bid"]
    return max(headed_prize or headed_bid + others, key=different_cards)


def bid_columns(header: Sequence[str], rules: Rules) -> list[int]:
    """Where each bid's column stands, the ace's first."""
    column_of: dict[int, int] = {}
    for column, bid in enumerate(map(card_in, header)):
        if not bid:
            continue
        if bid in column_of:
            raise InputError(
                f"columns {column_of[bid] + 1} and {column + 1} are both for bid {card_label(bid)}. Keep one of them."
            )
        column_of[bid] = column
    if set(column_of) != set(rules.deck):
        raise InputError(_wrong_bids_cause(header, column_of, rules), _wrong_bids_remedy(column_of, rules))
    return [column_of[bid] for bid in rules.deck]


def _wrong_bids_cause(header: Sequence[str], column_of: dict[int, int], rules: Rules) -> str:
    deck_size = f"the game has {rules.cards} cards"
    missing = [card_label(bid) for bid in rules.deck if bid not in column_of]
    if not missing:
        highest = max(column_of)
        return f"column {column_of[highest] + 1} is for bid {card_label(highest)}, but {deck_size}."
    strays = [cell for cell in header[1:] if cell.strip() and not card_in(cell) and "prize" not in tidy(cell)]
    hint = f"; the heading {quoted(strays[0])} is not a card" if strays else ""
    return f"there is no column for bid {', '.join(missing)}, and {deck_size}{hint}."


def _wrong_bids_remedy(column_of: dict[int, int], rules: Rules) -> str:
    advice = f"Give a column for each bid from 1 to {rules.cards}"
    is_another_deck = max(column_of) == len(column_of)
    if is_another_deck:
        return Phrase("{}, or use {}.", advice, RuleOption("cards", len(column_of)))
    return f"{advice}."

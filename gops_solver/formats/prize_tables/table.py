"""A per-prize table, and the checks that the rows of a file pass, whatever its format, to become one."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, get_args

from gops_solver.formats.cells import tidy
from gops_solver.formats.json_text import VERSION, check_version
from gops_solver.formats.prize_tables import sums
from gops_solver.formats.weights import Weights
from gops_solver.game.cards import card_name
from gops_solver.game.rules import Order, Rules, can_show, prize_names
from gops_solver.support.errors import InputError
from gops_solver.support.remedies import Phrase, RuleOption

STAMP = f"gops table, format version {VERSION}"

Axis = Literal["prize", "bid"]
OTHER_AXIS: dict[Axis, Axis] = {"prize": "bid", "bid": "prize"}

_ROUNDING = 1e-12  # a row whose sum is this near to 1 keeps its digits


@dataclass(frozen=True)
class PrizeTable:
    """For each prize, a weight for each bid.

    An export has a `title` and `notes` for people, and `facts` that say the same to programs.
    """

    rows: Mapping[int, Weights]
    title: str = ""
    notes: tuple[str, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)

    @property
    def bids(self) -> range:
        return range(1, 1 + max(map(len, self.rows.values())))

    def as_chances(self) -> "PrizeTable":
        """The table that plays the same, with rows that sum to 1."""
        return replace(self, rows={prize: _chances(weights) for prize, weights in self.rows.items()})


def _chances(weights: Weights) -> Weights:
    exact = [Fraction(weight) for weight in weights]  # so that no sum overflows
    total = sum(exact, Fraction())
    if -_ROUNDING < total - 1 < _ROUNDING:
        return weights
    return tuple(float(weight / total) for weight in exact)


def check_stamp(text: str) -> None:
    """Check the version in a comment. A file written by hand has none."""
    if stamp := re.search(r"gops table, format version (\d+)", text):
        check_version(stamp[1])


class Line(NamedTuple):
    """A row or a column of a file. `where` is its place, such as `row 7`, and `card` its heading."""

    where: str
    card: int
    weights: Weights


class Reading(NamedTuple):
    """A table as it stands in a file, whichever way it runs."""

    rows: Sequence[Line]
    columns: Mapping[int, str]
    """The place of each column, by its card, from the lowest card up. Each row has its weights in that order."""
    headings: Mapping[Axis, str]
    """For `prize` and for `bid`, a heading that says that the rows are such, if there is one."""
    how_to_say: str = ""
    """The edit that says which way the table runs."""


def deck_columns(rules: Rules) -> dict[int, str]:
    """For a format in which a weight's place in its row gives its card."""
    return {card: f"column {card}" for card in rules.deck}


def axis_before(card_heading: str) -> Axis | None:
    """`bid` for `Bid 3`, and nothing for `3`."""
    return next((axis for axis in OTHER_AXIS if tidy(card_heading).startswith(axis)), None)


def checked_table(reading: Reading, rules: Rules) -> PrizeTable:
    rows = _distinct_rows(reading, rules)
    columns = [
        Line(where, card, tuple(row.weights[index] for row in rows))
        for index, (card, where) in enumerate(reading.columns.items())
    ]
    rows_are = _by_prize_deck(reading, rules) or _what_rows_are(
        reading, [row.weights for row in rows], [column.weights for column in columns]
    )
    if rows_are == "prize":
        _check_bids(columns, "column", rules)
        _check_prizes(rows, "row", rules)
    else:
        _check_bids(rows, "row", rules)
        _check_prizes(columns, "column", rules)
    prizes = rows if rows_are == "prize" else columns
    sums.check({f"{prize.where} (prize {prize.card})": prize.weights for prize in prizes})
    return PrizeTable({prize.card: prize.weights for prize in prizes})


def _distinct_rows(reading: Reading, rules: Rules) -> list[Line]:
    """From the lowest card up. A row may stand twice if it says the same."""
    by_card: dict[int, Line] = {}
    for row in reading.rows:
        if len(row.weights) != len(reading.columns):
            raise InputError(
                f"{row.where} has {len(row.weights)} weights, but the game has {rules.cards} cards.",
                Phrase("Give a weight for each card, or change {}.", RuleOption("cards")),
            )
        first = by_card.setdefault(row.card, row)
        if first.weights != row.weights:
            raise InputError(
                f"{first.where} and {row.where} are both for card {_label(row.card)}, and differ. Keep one."
            )
    return [by_card[card] for card in sorted(by_card)]


def _by_prize_deck(reading: Reading, rules: Rules) -> Axis | None:
    """Prizes that are not the cards of a hand show by themselves which way a table runs."""
    if reading.headings or rules.prizes == rules.deck:
        return None
    return "prize" if tuple(reading.columns) == rules.deck else "bid"


def _what_rows_are(reading: Reading, rows: Sequence[Weights], columns: Sequence[Weights]) -> Axis:
    """By its headings, which its sums must not contradict, or else by its sums."""
    if len(reading.headings) > 1:
        raise InputError(
            f"its headings contradict each other: by {reading.headings['prize']} the rows are prizes, "
            f"and by {reading.headings['bid']} they are bids. Correct one of them."
        )
    stated = next(iter(reading.headings), None)
    if len(rows) != len(columns) or rows == columns:
        return stated or "prize"  # it fits the game one way at most, or is the same both ways

    by_sums: Axis | None = None
    if sums.are_alike(rows) != sums.are_alike(columns):
        by_sums = "prize" if sums.are_alike(rows) else "bid"
    if stated and by_sums == OTHER_AXIS[stated]:
        alike, unlike = ("rows", "columns") if by_sums == "prize" else ("columns", "rows")
        raise InputError(
            f"by {reading.headings[stated]} the rows are {stated}s, "
            f"but the {alike} add up alike and the {unlike} do not.",
            f"{reading.how_to_say} If it does run as it says, make each prize's weights add up to 1.",
        )
    if stated:
        return stated
    if by_sums == "prize" or (by_sums == "bid" and sums.are_chances(columns)):
        return by_sums
    raise InputError("it does not say whether its rows are prizes or bids, nor do its sums.", reading.how_to_say)


def _check_bids(bids: Sequence[Line], line: str, rules: Rules) -> None:
    cards = [bid.card for bid in bids]
    if cards == list(rules.deck):
        return
    if missing := _missing(cards, rules.deck):
        cause = f"there is no {line} for bid {missing}, and the game has {rules.cards} cards."
    else:
        cause = f"{bids[-1].where} is for bid {_label(cards[-1])}, but the game has {rules.cards} cards."
    advice = f"Give a {line} for each bid from 1 to {rules.cards}"
    is_another_deck = cards and cards[-1] == len(cards)
    if is_another_deck:
        raise InputError(cause, Phrase("{}, or use {}.", advice, RuleOption("cards", len(cards))))
    raise InputError(cause, f"{advice}.")


def _check_prizes(prizes: Sequence[Line], line: str, rules: Rules) -> None:
    """In a fixed order only one prize can show first, so that its weights are a whole opening table."""
    for prize in prizes:
        if rules.prize_deck and prize.card not in rules.prizes:
            cause = f"{prize.where} is for prize {prize.card}, but the game has {prize_names(rules, rules.prizes)}."
            raise InputError(cause, Phrase("Remove the {}, or change {}.", line, RuleOption("prize_deck")))
        if prize.card not in rules.prizes:
            raise InputError(
                f"{prize.where} is for prize {_label(prize.card)}, but the game has {rules.cards} cards.",
                Phrase("Remove the {}, or change {} or {}.", line, RuleOption("cards"), RuleOption("prize_deck")),
            )
    cards = tuple(prize.card for prize in prizes)
    if set(cards) in (set(rules.prizes), set(can_show(rules, rules.prizes))):
        return
    cause = f"there is no {line} for prize {_missing(cards, rules.prizes)}."
    advice = f"Add a {line} for each prize"
    for order in get_args(Order):
        if cards == can_show(replace(rules, order=order), rules.prizes):
            remedy = Phrase("{}, or use {} if this is the opening for that order.", advice, RuleOption("order", order))
            raise InputError(cause, remedy)
    raise InputError(cause, f"{advice}.")


def _missing(cards: Collection[int], wanted: Collection[int]) -> str:
    return ", ".join(_label(card) for card in sorted(set(wanted) - set(cards)))


def _label(card: int) -> str:
    """A card for a message, both ways that a file may spell it."""
    return str(card) if card_name(card) == str(card) else f"{card} ({card_name(card)})"

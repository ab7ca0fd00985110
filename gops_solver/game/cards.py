"""Cards as numbers, as people type them, and as bit masks (bit 0 is the ace)."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from gops_solver.support.errors import InputError, quoted
from gops_solver.support.quantities import whole_number

MAX_CARDS = 16

Cards = tuple[int, ...]

_ALL_CARDS = frozenset(range(1, MAX_CARDS + 1))
_FACES = {1: "A", 11: "J", 12: "Q", 13: "K"}
_BY_NAME = {name: card for card, name in _FACES.items()} | {"ACE": 1, "JACK": 11, "QUEEN": 12, "KING": 13, "T": 10}
MAX_TEXT = 1000


def card_name(card: int) -> str:
    return _FACES.get(card, str(card))


def card_names(cards: Iterable[int]) -> str:
    return " ".join(map(card_name, cards))


def parse_card(text: str) -> int:
    """One card, typed as a number or as A, J, Q or K in any case."""
    word = unicodedata.normalize("NFKC", text[:MAX_TEXT]).strip().upper()
    card = int(word) if re.fullmatch("[0-9]{1,3}", word) else _BY_NAME.get(word, 0)
    if not 1 <= card <= MAX_CARDS:
        raise InputError(f"{quoted(text)} is not a card. Use a number from 1 to {MAX_CARDS}, or A, J, Q or K.")
    return card


def parse_cards(text: str) -> Cards:
    """Cards typed as `1,5,13`, `A,5,K`, `a 5 k` or `2-7`, in the order given and with any repeats."""
    if len(text) > MAX_TEXT:
        raise InputError(f"A list of cards can be {MAX_TEXT} characters long at most. Type it like 1,5,13 or 2-7.")
    plain = re.sub("[–−]", "-", unicodedata.normalize("NFKC", text))
    plain = re.sub(r"\s*-\s+", "-", plain)  # "3 - 4" is a range, but the dash in "3 -4" is a minus
    cards: list[int] = []
    for word in re.findall(r"[^\s,;]+", plain):
        cards += _card_or_range(word)
    return tuple(cards)


def _card_or_range(word: str) -> Iterable[int]:
    first, _, last = word.partition("-")
    if last and not first:
        raise InputError(f"{quoted(word)} is not a card: none is negative. Write a range without spaces, as in 3-4.")
    if not last:
        return [parse_card(word)]
    start = parse_card(first)
    end = parse_card(last)
    step = 1 if start <= end else -1
    return range(start, end + step, step)


def as_whole_numbers(cards: Iterable[int], what: str) -> tuple[int, ...]:
    if type(cards) is not tuple and (isinstance(cards, str | bytes) or not isinstance(cards, Iterable)):
        raise InputError(f"{what} must be a list of card numbers, such as [2, 4], not {quoted(cards)}.")
    return tuple([card if type(card) is int else whole_number(card, f"A card in {what}") for card in cards])


def as_distinct_cards(cards: Iterable[int], what: str) -> Cards:
    """A caller's cards, checked, in the order given. `what` names them in an error."""
    given = as_whole_numbers(cards, what)
    distinct = set(given)
    if not distinct <= _ALL_CARDS:
        wrong = min(given) if min(given) < 1 else max(given)
        raise InputError(f"{what} holds {wrong}, which is not a card. Cards run from 1 to {MAX_CARDS}.")
    if len(distinct) < len(given):
        repeated = min(card for card in distinct if given.count(card) > 1)
        raise InputError(f"{what} holds the {card_name(repeated)} more than once. List each card once.")
    return given


def as_hand(cards: Iterable[int], what: str) -> Cards:
    """Distinct cards in rising order."""
    return tuple(sorted(as_distinct_cards(cards, what)))


def without(cards: Cards, card: int) -> Cards:
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


def to_mask(cards: Iterable[int]) -> int:
    return sum([1 << (card - 1) for card in cards])


@cache
def from_mask(mask: int) -> Cards:
    return tuple(card for card in range(1, mask.bit_length() + 1) if mask >> (card - 1) & 1)

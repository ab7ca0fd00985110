"""Prizes as whole numbers, which may be negative, zero or repeated: as people type them, and as callers give them."""

import re
import unicodedata
from collections.abc import Iterable

from gops_solver.game.cards import MAX_CARDS, MAX_TEXT, as_whole_numbers, parse_card
from gops_solver.support.errors import InputError, quoted

MAX_PRIZE = 1000  # so that all prizes and a pot together fit a lead of 16 bits

Prizes = tuple[int, ...]

_ONE_PRIZE = r"[+-]?\w+"
_RANGE = re.compile(rf"({_ONE_PRIZE})(?:-|\.\.)({_ONE_PRIZE})")


def as_prizes(prizes: Iterable[int], what: str) -> Prizes:
    """A caller's prizes, checked, in the order given. `what` names them in an error."""
    given = as_whole_numbers(prizes, what)
    if len(given) > MAX_CARDS:
        raise InputError(f"{what} holds {len(given)} prizes. A deck has {MAX_CARDS} at most.")
    if (largest := max(given, key=abs, default=0)) not in range(-MAX_PRIZE, MAX_PRIZE + 1):
        raise _past_the_limit(largest)
    return given


def _past_the_limit(prize: object) -> InputError:
    return InputError(
        f"A prize of {quoted(prize)} is past the limit. Prizes run from -{MAX_PRIZE} to {MAX_PRIZE}. "
        "Dividing them all by one number leaves the same game."
    )


def _plain(text: str) -> str:
    return re.sub("[–−]", "-", unicodedata.normalize("NFKC", text))


def parse_prize(text: str) -> int:
    """One prize, typed as a whole number or as a card."""
    word = _plain(text[:MAX_TEXT]).strip()
    if re.fullmatch("[+-]?[0-9]+", word):
        if abs(int(word)) > MAX_PRIZE:
            raise _past_the_limit(word)
        return int(word)
    try:
        return parse_card(word)
    except InputError:
        raise InputError(f"{quoted(text)} is not a prize. Use a whole number, such as 5 or -2.") from None


def parse_prizes(text: str) -> Prizes:
    """Prizes typed as `-2,-1,3,3`, `-2 -1 3` or `-5..-1,1-10`, in the order given."""
    if len(text) > MAX_TEXT:
        raise InputError(f"A list of prizes can be {MAX_TEXT} characters long at most. Type it like -2,-1,1-4.")
    if re.search(r"-\s", _plain(text)):
        raise InputError(f"In {quoted(text)}, a dash may be a minus or a range. Leave out the spaces: -4, or 3-4.")
    prizes: list[int] = []
    for word in re.findall(r"[^\s,;\[\]()]+", _plain(text)):
        ends = _RANGE.fullmatch(word)
        first, last = map(parse_prize, ends.groups() if ends else (word, word))
        step = 1 if first <= last else -1
        prizes += range(first, last + step, step)
    return as_prizes(prizes, quoted(text))


def not_among(prizes: Iterable[int], deck: Iterable[int]) -> list[int]:
    """Those that the deck lacks, or has fewer of."""
    extra = list(prizes)
    for prize in deck:
        if prize in extra:
            extra.remove(prize)
    return extra

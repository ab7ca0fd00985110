"""The line that answers: `4`, a mix such as `2:0.25 4:0.75`, or `error MESSAGE`."""

from collections.abc import Mapping
from functools import lru_cache

from gops_solver.game.cards import parse_card
from gops_solver.game.view import Bid
from gops_solver.support.errors import GopsError, InputError, printable, quoted
from gops_solver.support.remedies import Phrase

_ERROR = "error"
_LONGEST_MESSAGE = 500

_card_in = lru_cache(maxsize=2**6)(parse_card)


def answer_of(mix: Mapping[int, float]) -> str:
    """The weights have all their digits, so that the reader gets the very same numbers."""
    if len(mix) == 1:
        return str(*mix)
    return " ".join([f"{card}:{float(weight)!r}" for card, weight in mix.items()])


def refusal_of(error: GopsError) -> str:
    """A phrase, for a front end to word, unless the message must be escaped to stay one line."""
    line = Phrase("{} {}", _ERROR, error)
    return line if line.isprintable() else printable(line)


def read_answer(line: str) -> Bid:
    """A card or weights, which the caller has yet to check against the hand."""
    if len(line) <= 2 and line.isdecimal():  # as most answers are
        return int(line)
    text = line.lstrip("\N{BYTE ORDER MARK}").strip()
    words = text.split()
    if words[:1] == [_ERROR]:
        raise InputError(f"It answered: {printable(text[:_LONGEST_MESSAGE])}")
    try:
        return parse_card(text) if ":" not in text else _weights(words)
    except ValueError:
        raise InputError(
            f"It answered {quoted(text)}, which is no bid. Answer with a card, such as 4, or with a mix that names "
            "each card once, such as 2:0.25 4:0.75. Write all else to stderr."
        ) from None


def _weights(words: list[str]) -> dict[int, float]:
    weights = {}
    for word in words:
        card, weight = word.split(":")
        weights[_card_in(card)] = float(weight)
    if len(weights) < len(words):
        raise ValueError("a card is named twice")
    return weights

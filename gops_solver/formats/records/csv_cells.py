"""The cells of a CSV file of games. A long file repeats a few short texts, so what they mean is remembered."""

import re
from functools import lru_cache

from gops_solver.formats.cells import MAX_CELL, card_in, is_number, tidy

_BLANK = re.compile(r"[-–:\s]*|n/?a|nan|none|null")
_BETWEEN_CARDS = re.compile(r"[\s,;|/\[\]()'\"♠♥♦♣]+|(?<=\w)-(?=\w)")
_LONGEST_LIST = 1000


def is_blank(cell: str) -> bool:
    """Whether a cell for cards or for a number holds none."""
    return bool(_BLANK.fullmatch(tidy(cell)))


@lru_cache(maxsize=256)
def words_in(cell: str) -> tuple[str, ...]:
    """What should each be a card."""
    if is_blank(cell):
        return ()
    if card_in(cell) or len(cell) > _LONGEST_LIST:
        return (cell,)
    return tuple(word for word in _BETWEEN_CARDS.split(tidy(cell)) if word)


@lru_cache(maxsize=256)
def number_in(cell: str) -> float | None:
    return float(tidy(cell)[:MAX_CELL].removesuffix("%").replace(",", ".")) if is_number(cell) else None
